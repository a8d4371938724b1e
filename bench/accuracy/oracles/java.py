"""Java call sites as javac resolves them. Needs a JDK, version 17 or later.

All sources are compiled together. Put the repository's dependencies in CLASSPATH: a call that
javac cannot resolve without them is not judged. A declaration's line is that of its first token.
"""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from bench.accuracy.oracle import CallSite, Declaration

HELPER = Path(__file__).with_name("JavaCallSites.java")


def call_sites(root: Path) -> Iterable[CallSite]:
    if shutil.which("javac") is None:
        raise SystemExit("the Java oracle needs a JDK: install one, such as openjdk-17-jdk")
    sources = sorted(
        str(file.relative_to(root))
        for file in root.rglob("*.java")
        if file.name != "module-info.java" and "target" not in file.relative_to(root).parts
    )
    output = subprocess.run(
        ["java", "-XX:TieredStopAtLevel=1", HELPER.resolve()],
        cwd=root,
        input="\n".join(sources),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    for row in output.splitlines():
        path, line, name, kind, *target = row.split("\t")
        declarations = (Declaration(target[0], int(target[1]), target[2]),) if target else ()
        yield CallSite(path, int(line), name, declarations, kind == "method", kind != "error")
