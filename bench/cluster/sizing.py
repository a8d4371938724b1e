"""The CPU, memory and disk of one shard as its repositories grow tenfold."""

import argparse
import subprocess
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", help="sources, each added many times")
    parser.add_argument("--first", type=int, default=20, help="the smaller number of repositories")


def run(arguments: argparse.Namespace) -> int:
    script = Path(__file__).with_suffix(".ts")
    folders = [str(folder.resolve()) for folder in arguments.folders]
    command = ["node", str(script), str(arguments.first), *folders]
    return subprocess.run(command, check=False).returncode
