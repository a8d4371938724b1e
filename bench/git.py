"""Git, for the copies that benchmarks make."""

import subprocess
from pathlib import Path

SETTINGS = ["user.name=Bench", "user.email=bench@example.invalid", "gc.auto=0"]


def git(folder: Path, *arguments: str | Path) -> str:
    options = [part for setting in SETTINGS for part in ("-c", setting)]
    command = ["git", "-C", folder, *options, *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, errors="surrogateescape", check=True)
    return done.stdout


def commit_everything(folder: Path) -> None:
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Everything")
