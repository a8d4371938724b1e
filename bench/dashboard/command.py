"""How long the dashboard's explorer takes to draw each level of a repository, in Chromium."""

import argparse
import subprocess
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a repository; it is not changed")


def run(arguments: argparse.Namespace) -> int:
    script = Path(__file__).with_name("drill_down.ts")
    return subprocess.run(["node", script, arguments.folder.resolve()], check=False).returncode
