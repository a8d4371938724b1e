"""The oracle for TypeScript and JavaScript: typescript_calls.ts asks the TypeScript checker."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench.accuracy.oracle import CallSite, Declaration
from bench.folders import PROJECT

HELPER = Path(__file__).with_name("typescript_calls.ts")


def call_sites(root: Path) -> Iterator[CallSite]:
    if not shutil.which("node") or not (PROJECT / "node_modules/typescript").exists():
        raise SystemExit("The TypeScript oracle needs Node.js 22 and `npm ci`; run ./dev bench.")
    command = ["node", "--max-old-space-size=4096", str(HELPER), str(root)]
    for line in subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines():
        site = json.loads(line)
        yield CallSite(
            site["path"],
            site["line"],
            site["name"],
            tuple(Declaration(**found) for found in site["declarations"]),
            site["isMethod"],
            site["isJudged"],
        )
