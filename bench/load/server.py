"""A team server in four processes on loopback."""

import contextlib
import os
import secrets
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Sequence
from pathlib import Path

SERVICES = ["knowledge", "graph", "ingest", "mcp"]
# The agents are one thread. Among the server's many it would wait for a core, which callers on
# other machines do not, and that wait would count as the server's. Indexing can still be 10 nicer.
AFTER_THE_AGENTS = ["nice", "-n", "9"]


def free_ports(count: int) -> list[int]:
    """Below the range in which the system picks ports, so that each stays free over a restart."""
    ports: list[int] = []
    while len(ports) < count:
        port = 10_000 + secrets.randbelow(22_000)
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            ports += [port] if port not in ports else []
    return ports


def wait_until(what: str, condition: Callable[[], object], seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if condition():
                return
        time.sleep(0.02)
    raise TimeoutError(f"timed out waiting for {what}")


class Server:
    def __init__(self, scratch: Path, origins: Path) -> None:
        self.scratch = scratch
        self.binary = os.environ["CODELORE_BINARY"]
        self.admin_token = secrets.token_hex(16)
        self.webhook_secret = secrets.token_hex(16)
        self.http_port, grpc_port, *ports = free_ports(2 + 2 * len(SERVICES))
        self.inner_ports = dict(zip(SERVICES, ports[::2], strict=True))
        self.status_ports = dict(zip(SERVICES, ports[1::2], strict=True))
        self.url = f"http://127.0.0.1:{self.http_port}"
        self.home = {"PATH": os.environ["PATH"], "HOME": str(scratch)}
        self.settings = {
            "CODELORE_HTTP_ADDRESS": str(self.http_port),
            "CODELORE_GRPC_ADDRESS": str(grpc_port),
            "CODELORE_ADMIN_TOKEN": self.admin_token,
            "CODELORE_INNER_SECRET": secrets.token_hex(16),
            "CODELORE_WEBHOOK_SECRET": self.webhook_secret,
            "CODELORE_ALLOWED_GIT_FOLDERS": str(origins),
        } | {
            f"CODELORE_{name.upper()}_ADDRESS": f"127.0.0.1:{port}"
            for name, port in self.inner_ports.items()
        }
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def data_folder(self, service: str) -> Path:
        return self.scratch / f"data-{service}"

    def launch(self, service: str, wrapper: Sequence[str | Path] = ()) -> None:
        own = {
            "CODELORE_DATA_DIR": str(self.data_folder(service)),
            "CODELORE_INNER_ADDRESS": str(self.inner_ports[service]),
            "CODELORE_STATUS_ADDRESS": str(self.status_ports[service]),
        }
        with (self.scratch / f"{service}.log").open("ab") as log:
            command = [*AFTER_THE_AGENTS, *wrapper, self.binary, "serve", "--service", service]
            env = self.home | self.settings | own
            self.processes[service] = subprocess.Popen(command, env=env, stderr=log)

    def start(self) -> None:
        for service in SERVICES:
            self.launch(service)
        self.wait_until_connected()

    def wait_until_connected(self) -> None:
        def connected(service: str) -> bool:
            series = self.metrics(service)
            needed = ("codelore_ready", "codelore_peer_up")
            return all(value == 1 for name, value in series.items() if name.startswith(needed))

        wait_until("the services", lambda: all(map(connected, SERVICES)), 60)

    def kill(self, service: str, how: signal.Signals = signal.SIGKILL) -> None:
        process = self.processes.pop(service)
        process.send_signal(how)
        process.wait()

    def stop(self) -> None:
        for service in list(self.processes):
            self.kill(service)

    def metrics(self, service: str) -> dict[str, float]:
        url = f"http://127.0.0.1:{self.status_ports[service]}/metrics"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
            lines = response.read().decode().splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if line and not line.startswith("#"))
        return {name: float(value) for name, value in pairs}

    def own_bytes(self, service: str) -> int:
        """Resident, less the pages of files, whose eviction would hide growth."""
        pages = Path(f"/proc/{self.processes[service].pid}/statm").read_text().split()
        return (int(pages[1]) - int(pages[2])) * os.sysconf("SC_PAGESIZE")

    def cpu_seconds(self, service: str) -> float:
        """With the child processes that have ended, such as git."""
        fields = Path(f"/proc/{self.processes[service].pid}/stat").read_text().rsplit(")", 1)[1]
        return sum(map(int, fields.split()[11:15])) / os.sysconf("SC_CLK_TCK")

    def client_env(self) -> dict[str, str]:
        return self.home | {"CODELORE_SERVER": self.url, "CODELORE_TOKEN": self.admin_token}

    def run(self, *arguments: str | Path) -> str:
        """An admin's command."""
        command = [self.binary, *arguments]
        env = self.client_env()
        done = subprocess.run(command, cwd=self.scratch, env=env, capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(f"codelore {arguments[0]}: {done.stderr}")
        return done.stdout
