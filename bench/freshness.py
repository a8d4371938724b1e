"""Times a save until it can be found, a second worktree, and a restart, on Python sources."""

import argparse
import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.folders import copy_sources, disk_bytes
from bench.git import commit_everything, git
from bench.processes import resident_bytes, timed, wait_until_idle
from bench.report import duration, megabytes, print_table
from bench.tools.codelore import Codelore
from bench.tools.mcp import McpClient
from bench.tools.rivals import ColbyMcHenry
from bench.tools.tool import Tool

SAVES = 15
WORKTREE_EDITS = 10
RESTARTS = 5
PATIENCE_SECONDS = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="index this many copies as one")
    parser.add_argument("--no-rivals", action="store_true")


def make_repository(source: Path, root: Path, copies: int) -> Path:
    for number in range(copies):
        copy_sources(source, root / f"copy{number}" if number else root)
    commit_everything(root)
    return root


def files_to_edit(source: Path, count: int) -> list[Path]:
    """A seeded sample of Python files that define something."""
    files = [file for file in sorted(source.rglob("*.py")) if b"\ndef " in file.read_bytes()]
    return [file.relative_to(source) for file in random.Random(0).sample(files, count)]


def add_function(file: Path, name: str) -> None:
    with file.open("a") as text:
        text.write(f"\n\ndef {name}(marker_of_{name}):\n    return 1\n")


def save_and_find(tool: Tool, client: McpClient, file: Path, name: str) -> None:
    add_function(tool.root / file, name)
    deadline = time.monotonic() + PATIENCE_SECONDS
    # An answer may echo the question, but only a hit has the parameter.
    while f"marker_of_{name}" not in client.ask(tool.search(name)):
        if time.monotonic() > deadline:
            raise RuntimeError(f"{tool.name} never found {name} in {file}")
        time.sleep(0.01)


def save_times(tool: Tool, files: list[Path]) -> list[float]:
    client = tool.connect()
    client.ask(tool.search("main"))
    wait_until_idle()
    times = []
    for number, file in enumerate(files):
        times.append(timed(partial(save_and_find, tool, client, file, f"just_saved_{number}")))
        time.sleep(0.5)
    client.close()
    return times


def save_to_answer(tool: Tool) -> float:
    """The median, for a tool that has indexed its repository. It edits files there."""
    return statistics.median(save_times(tool, files_to_edit(tool.root, SAVES)))


def time_saves(tool: Tool, files: list[Path]) -> str:
    times = save_times(tool, files)
    return f"{duration(statistics.median(times))} (slowest {duration(max(times))})"


def second_worktree(codelore: Codelore, files: list[Path]) -> str:
    worktree = codelore.root.with_name("worktree")
    git(codelore.root, "worktree", "add", "--quiet", "--detach", worktree)
    for number, file in enumerate(files):
        add_function(worktree / file, f"in_worktree_{number}")
    codelore.run("search", "main")
    wait_until_idle()
    disk, memory = disk_bytes(codelore.data_folder()), resident_bytes()
    if "marker_of_in_worktree_0" not in codelore.run("-C", worktree, "search", "in_worktree_0"):
        raise RuntimeError("the second worktree's edit was not found")
    wait_until_idle()
    more_disk = disk_bytes(codelore.data_folder()) / disk - 1
    more_memory = resident_bytes() / memory - 1
    on_disk = f"{more_disk:+.1%} of {megabytes(disk)} disk"
    return f"{on_disk}, {more_memory:+.1%} of {megabytes(memory)} memory"


def time_restart(codelore: Codelore) -> float:
    codelore.stop()
    return timed(lambda: codelore.run("search", "main"))


def run(arguments: argparse.Namespace) -> int:
    files = files_to_edit(arguments.folder, SAVES)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        root = make_repository(arguments.folder, scratch / "codelore", arguments.copies)
        with Codelore(root, scratch) as codelore:
            cold = timed(codelore.index)
            rows = [
                ("Cold index, wall", duration(cold)),
                ("Second worktree", second_worktree(codelore, files[:WORKTREE_EDITS])),
                ("Save to answer", time_saves(codelore, files)),
            ]
            restart = statistics.median(time_restart(codelore) for _ in range(RESTARTS))
            rows.append(
                ("Restart to answer", f"{duration(restart)} ({restart / cold:.1%} of cold)")
            )
        if not arguments.no_rivals:
            root = make_repository(arguments.folder, scratch / "rival", arguments.copies)
            with ColbyMcHenry(root, scratch) as rival:
                rival.index()
                rows.append((f"Save to answer, {rival.name}", time_saves(rival, files)))
    print_table(["", "Measured"], rows)
    return 0
