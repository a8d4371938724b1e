"""Times a new clone's first answer, by indexing locally and by asking the server."""

import statistics
import subprocess
import tempfile
from pathlib import Path

from bench.git import git
from bench.load.repositories import Repository
from bench.load.server import Server
from bench.processes import timed
from bench.report import duration, print_table

RUNS = 3


def time_clone(server: Server, repository: Repository, remote: bool, edited: bool) -> float:
    function = repository.functions[0]
    with tempfile.TemporaryDirectory(dir=server.scratch) as scratch:
        clone = Path(scratch) / "clone"
        git(server.scratch, "clone", "--quiet", repository.url, clone)
        if edited:
            file = clone / function["filePath"]
            # A new text each time, so that the server has no layer for it yet.
            file.write_bytes(file.read_bytes() + b"\n" + b" " * (hash(scratch) % 9973) + b"\n")
        env = (server.client_env() if remote else server.home) | {
            "CODELORE_DATA_DIR": f"{scratch}/data"
        }

        def run(*arguments: str) -> None:
            command = [server.binary, *arguments]
            subprocess.run(command, cwd=clone, env=env, stdout=subprocess.DEVNULL, check=True)

        seconds = timed(lambda: run("relations", f"{function['filePath']}:{function['name']}"))
        run("stop")
        return seconds


def compare(server: Server, repository: Repository) -> float:
    """Gives the least factor by which the server is sooner."""

    def median(remote: bool, edited: bool) -> float:
        return statistics.median(
            time_clone(server, repository, remote, edited) for _ in range(RUNS)
        )

    local = median(remote=False, edited=False)
    asked = {"clean": median(True, False), "with an edit": median(True, True)}
    print_table(
        [f"First answer in a new clone of {repository.name}", "Time", "Sooner by"],
        [["indexing locally", duration(local), ""]]
        + [
            [f"server, {how}", duration(time), f"{local / time:.1f}x"]
            for how, time in asked.items()
        ],
    )
    return local / max(asked.values())
