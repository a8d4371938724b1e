"""Whether a cluster keeps every write and serves reads while pods, brokers and links fail."""

import argparse
import os
import subprocess
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=int, default=15, help="how long each fault lasts")


def run(arguments: argparse.Namespace) -> int:
    """Fails if the history breaks a promise. All traffic stays in network namespaces of its own."""
    as_root = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
    script = Path(__file__).with_suffix(".ts")
    command = ["unshare", *as_root, "--net", "node", str(script), str(arguments.seconds)]
    return subprocess.run(command, check=False).returncode
