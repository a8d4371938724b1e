"""Replays real commits, compares with a fresh index on the way, and weighs their history."""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from bench.folders import disk_bytes
from bench.git import git
from bench.processes import timed, wait_until_idle
from bench.report import duration, megabytes, print_table
from bench.tools.codelore import Codelore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a git clone; it is not changed")
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--every", type=int, default=10, help="compare after this many commits")


def equals_fresh_index(updated: Codelore, scratch: Path) -> bool:
    scratch.mkdir()
    with Codelore(updated.root, scratch) as fresh:
        expected = fresh.export()
    shutil.rmtree(scratch)
    actual = updated.export()
    return all(actual[part] == expected[part] for part in ("nodes", "edges"))


def disk_after(root: Path, scratch: Path, *arguments: str) -> int:
    scratch.mkdir()
    with Codelore(root, scratch) as codelore:
        codelore.run("index", *arguments)
        wait_until_idle()
    return disk_bytes(codelore.data_folder())


def run(arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        root = scratch / "clone"
        git(scratch, "clone", "--quiet", arguments.folder.resolve(), root)
        one = disk_after(root, scratch / "one")
        history = disk_after(root, scratch / "history", "--history", str(arguments.commits))

        listing = git(root, "rev-list", "--first-parent", f"-{arguments.commits + 1}", "HEAD")
        commits = listing.split()[::-1]
        updates, compared, differing = [], 0, []
        with Codelore(root, scratch) as codelore:
            for number, commit in enumerate(commits):
                git(root, "checkout", "--quiet", "--detach", commit)
                updates.append(timed(codelore.index))
                if number > 0 and (number % arguments.every == 0 or commit == commits[-1]):
                    compared += 1
                    if not equals_fresh_index(codelore, scratch / "fresh"):
                        differing.append(commit)

    print_table(
        ["Commits", "Compared", "Different", "Update, median", "Disk, one", "Disk, history"],
        [
            (
                len(commits) - 1,
                compared,
                " ".join(differing) or "none",
                duration(statistics.median(updates[1:])),
                megabytes(one),
                f"{megabytes(history)} ({history / one:.2f}×)",
            )
        ],
    )
    return 1 if differing else 0
