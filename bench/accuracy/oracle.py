"""What an oracle says of a repository: every call site, and what a compiler makes of it.

An oracle is a module `bench/accuracy/oracles/LANGUAGE.py` with one function,
`call_sites(root: Path) -> Iterable[CallSite]`. It shares no code with Codelore.
"""

import hashlib
import importlib
import pickle
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bench.folders import cache_folder

ORACLES = Path(__file__).parent / "oracles"


@dataclass(frozen=True)
class Declaration:
    """`path` is relative to the repository, and `line` is that of the name, from 1."""

    path: str
    line: int
    name: str


@dataclass(frozen=True)
class CallSite:
    """One call, on the line of the callee's name.

    `declarations` are those in the repository that declare the one thing called: a prototype and
    its definition, overload signatures and their implementation, or a constructor and its class.
    They are empty for a call into a dependency or the standard library.

    `is_judged` is false where the compiler has no answer, or names a parameter or local variable,
    which no graph has a node for. Such a site counts towards neither precision nor recall.
    """

    path: str
    line: int
    name: str
    declarations: tuple[Declaration, ...] = ()
    is_method: bool = False
    is_judged: bool = True


def languages() -> list[str]:
    return sorted(file.stem for file in ORACLES.glob("[a-z]*.py"))


def ask(language: str, root: Path, refresh: bool) -> list[CallSite]:
    """Runs the oracle, or recalls its answer for this folder and commit."""
    head = subprocess.run(["git", "-C", root, "rev-parse", "HEAD"], capture_output=True).stdout
    key = hashlib.sha256(bytes(root) + head).hexdigest()[:16]
    cached = cache_folder("oracles") / f"{language}-{root.name}-{key}.pickle"
    if refresh or not cached.exists():
        oracle = importlib.import_module(f"bench.accuracy.oracles.{language}")
        cached.write_bytes(pickle.dumps(list(oracle.call_sites(root))))
    sites: list[CallSite] = pickle.loads(cached.read_bytes())
    return sites
