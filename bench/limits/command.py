"""Goes to and past each limit of docs/limits.md, under a cap on memory and time."""

import argparse
import os
import subprocess
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pattern", nargs="?", default="", help="only the rows that match this")


def run(arguments: argparse.Namespace) -> int:
    script = Path(__file__).with_suffix(".ts")
    command = ["node", "--test-reporter=spec", str(script), arguments.pattern]
    environment = os.environ | {"CODELORE_ADOPTER": str(os.getpid())}
    return subprocess.run(command, env=environment, check=False).returncode
