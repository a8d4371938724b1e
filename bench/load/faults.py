"""Kills each service under writes and a push, and fills a disk."""

import contextlib
import json
import os
import re
import secrets
import signal
import threading
import time
from pathlib import Path

from bench.load.connection import Reply, send_once, tool_call
from bench.load.repositories import Repository
from bench.load.server import SERVICES, Server, wait_until
from bench.report import duration, print_table
from bench.tools.mcp import Question

SMALL_DISK = 'mount -t tmpfs -o size=32m small "$0" && exec "$@"'


class Faults:
    def __init__(self, server: Server, repository: Repository) -> None:
        self.server = server
        self.repository = repository
        self.name = repository.functions[0]["name"]

    def ask(self, question: Question) -> Reply:
        tool, arguments = question
        request = tool_call(
            self.server.admin_token, (tool, arguments | {"repo": self.repository.name})
        )
        return send_once(self.server.http_port, request)

    def search(self) -> Reply:
        return self.ask(("search", {"action": "find", "query": self.name}))

    def write(self, acknowledged: list[str]) -> Reply:
        word = f"w{secrets.token_hex(6)}"
        reply = self.ask(self.repository.note(f"The batch {word} was checked by {self.name}."))
        acknowledged += [word] if reply.answered else []
        return reply

    def lost(self, words: list[str]) -> int:
        recalled = (self.ask(("knowledge", {"action": "recall", "text": word})) for word in words)
        return sum(
            not (reply.answered and f"batch {word}".encode() in reply.body)
            for word, reply in zip(words, recalled, strict=True)
        )

    def wait_for_last_push(self, seconds: float) -> None:
        commit = self.repository.commits[self.repository.pushed][:7].encode()
        wait_until("a push", lambda: (r := self.search()).answered and commit in r.body, seconds)

    def without_knowledge(self) -> bool:
        self.server.kill("knowledge")
        reply = self.search()
        self.server.launch("knowledge")
        self.server.wait_until_connected()
        text = json.loads(reply.body)["result"]["content"][0]["text"] if reply.answered else ""
        missing = re.search(r".*knowledge service.*", text)
        print(f"With knowledge down, a search says: {missing[0] if missing else reply.body!r}\n")
        return missing is not None

    def kill(self, service: str) -> tuple[float, int, int]:
        """Gives the time until a push shows in answers, the notes written, and those lost."""
        words: list[str] = []
        done = threading.Event()

        def keep_writing() -> None:
            while not done.wait(0.01):
                self.write(words)

        writer = threading.Thread(target=keep_writing)
        writer.start()
        try:
            wait_until("writes", lambda: len(words) >= 20, 60)
            send_once(self.server.http_port, self.repository.push(self.server.webhook_secret))
            self.server.kill(service)
            start = time.monotonic()
            self.server.launch(service)
            self.wait_for_last_push(seconds=120)
            self.server.wait_until_connected()
            back = time.monotonic() - start
        finally:
            done.set()
            writer.join()
        return back, len(words), self.lost(words)

    def kill_each(self) -> bool:
        results = {service: self.kill(service) for service in SERVICES}
        print_table(
            ["Killed", "Whole again after", "Acknowledged notes", "Lost"],
            [
                [name, duration(back), writes, lost]
                for name, (back, writes, lost) in results.items()
            ],
        )
        return not any(lost for _, _, lost in results.values())

    def full_disk(self) -> bool:
        """Restarts knowledge on a small, empty volume of its own, so it comes last."""
        folder = self.server.data_folder("knowledge")
        self.server.kill("knowledge", signal.SIGTERM)
        self.server.launch("knowledge", ["unshare", "-rm", "sh", "-c", SMALL_DISK, folder])
        self.server.wait_until_connected()
        words: list[str] = []
        self.write(words)
        ballast = Path(f"/proc/{self.server.processes['knowledge'].pid}/root{folder}/ballast")
        with contextlib.suppress(OSError), ballast.open("wb", buffering=0) as file:
            while file.write(bytes(1 << 16)):
                continue
        wait_until("a refusal", lambda: b"disk" in self.write(words).body, 60)
        reads = self.search().answered and self.lost(words) == 0
        os.remove(ballast)
        start = time.monotonic()
        wait_until("a write", lambda: self.write(words).answered, 60)
        back = time.monotonic() - start
        self.server.run("backup", "backup")
        self.server.run("restore", "--check", "backup")
        lost = self.lost(words)
        print_table(
            ["Full disk", "Reads go on", "Writes again after", "Lost", "Databases"],
            [["writes refused", "yes" if reads else "no", duration(back), lost, "verified"]],
        )
        return reads and lost == 0
