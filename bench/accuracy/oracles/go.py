"""Go's own type checker, go/types, on every module of a repository with its tests.

It sees the files that Go builds on this machine without cgo and without build tags.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from bench.accuracy.oracle import CallSite, Declaration

HELPER = Path(__file__).with_name("go_calls.go")


def check_module(module: Path) -> list[bytes]:
    environment = os.environ | {"CGO_ENABLED": "0"}
    listing = ["go", "list", "-e", "-json", "-deps", "-test", "./..."]
    packages = subprocess.check_output(listing, cwd=module, env=environment)
    return subprocess.check_output(["go", "run", HELPER], input=packages).splitlines()


def call_sites(root: Path) -> Iterable[CallSite]:
    if shutil.which("go") is None:
        raise SystemExit("The Go oracle needs Go 1.23 or later on the PATH: https://go.dev/dl")
    # A package is checked once alone and once with its tests.
    sites: dict[tuple[Path, int], CallSite] = {}
    for manifest in sorted(root.rglob("go.mod")):
        for call in map(json.loads, check_module(manifest.parent)):
            path, target = Path(call["Path"]), Path(call["TargetPath"])
            if not path.is_file() or not path.is_relative_to(root):
                continue
            declarations: tuple[Declaration, ...] = ()
            if target.is_relative_to(root):
                relative = target.relative_to(root).as_posix()
                declarations = (Declaration(relative, call["TargetLine"], call["Name"]),)
            sites[path, call["Offset"]] = CallSite(
                path.relative_to(root).as_posix(),
                call["Line"],
                call["Name"],
                declarations,
                call["IsMethod"],
                call["IsJudged"],
            )
    return sites.values()
