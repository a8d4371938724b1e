"""rust-analyzer's index of a Cargo workspace, with its default features.

A call site is the name of a function before its arguments, or that of a macro before `!`. Building
a tuple struct or a variant is no call. Code that is configured out, and calls of what a derive
generates, are not judged.
"""

import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlparse

from bench.accuracy.oracle import CallSite, Declaration

TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | [bc]?r(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.[^']*|[^'\\])'
    | (?:r\#|[$'])?\w+ | :: | -> | \S""",
    re.VERBOSE | re.DOTALL,
)
# A variable that holds a function has "fn" only after its colon.
CALLABLE = re.compile(
    r"^(pub\(.*?\))?[^:=\n]*\b(fn|macro_rules!|macro|proc_macro) \w", re.MULTILINE
)
KEYWORDS = {"as", "else", "fn", "for", "if", "in", "let", "match", "mut", "pub", "return", "while"}


class Place(NamedTuple):
    """The line counts from 0, and the column in UTF-16 units."""

    path: Path
    line: int
    column: int


class Index:
    """The part of an LSIF dump that leads from a name to its definitions."""

    def __init__(self, dump: Iterable[str]) -> None:
        self.vertices: dict[int, dict[str, Any]] = {}
        self.edges: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
        for entry in map(json.loads, dump):
            if entry["type"] == "vertex":
                self.vertices[entry["id"]] = entry
            else:
                targets = self.edges[entry["label"]].setdefault(entry["outV"], [])
                targets += entry.get("inVs") or [entry["inV"]]
        self.places: dict[int, Place] = {}
        self.symbols: dict[Place, int] = {}
        for document, spans in self.edges["contains"].items():
            path = Path(unquote(urlparse(self.vertices[document]["uri"]).path))
            for span in spans:
                start = self.vertices[span]["start"]
                self.places[span] = Place(path, start["line"], start["character"])
                for symbol in self.edges["next"].get(span, []):
                    self.symbols[self.places[span]] = symbol

    def definitions(self, symbol: int) -> list[Place]:
        results = self.edges["textDocument/definition"].get(symbol, [])
        return [self.places[span] for result in results for span in self.edges["item"][result]]

    def is_callable(self, symbol: int) -> bool:
        """Whether its declaration, as shown on hover, is that of a function or macro."""
        for result in self.edges["textDocument/hover"].get(symbol, []):
            header = self.vertices[result]["result"]["contents"]["value"].split("---")[0]
            if CALLABLE.search(header):
                return True
        return False


@cache
def lines_of(path: Path) -> list[str]:
    return path.read_text(errors="replace").split("\n")


def name_at(place: Place) -> str:
    line = lines_of(place.path)[place.line].encode("utf-16-le")
    found = re.match(r"(r#)?\w+", line[2 * place.column :].decode("utf-16-le"))
    return found[0] if found else ""


def after_brackets(tokens: list[str], start: int, opening: str, closing: str) -> int:
    depth = 0
    for at in range(start, len(tokens)):
        depth += (tokens[at] == opening) - (tokens[at] == closing)
        if depth == 0:
            return at + 1
    return start


def called_names(path: Path) -> Iterator[tuple[Place, bool]]:
    """Where a name is called, and whether it follows a dot."""
    text = "\n".join(lines_of(path))
    matches = [found for found in TOKEN.finditer(text) if found[0][:2] not in ("//", "/*")]
    tokens = [found[0] for found in matches] + ["", ""]
    attribute_end = 0
    for at, match in enumerate(matches):
        if tokens[at] == "[" and "#" in tokens[max(at - 2, 0) : at]:
            attribute_end = after_brackets(tokens, at, "[", "]")
        is_name = re.fullmatch(r"(r#)?[^\W\d]\w*", tokens[at]) and tokens[at] not in KEYWORDS
        if not is_name or at < attribute_end or tokens[at - 1] == "fn":
            continue
        after = at + 1
        if tokens[after : after + 2] == ["::", "<"]:
            after = after_brackets(tokens, after + 1, "<", ">")
        if tokens[after] == "(" or (tokens[after] == "!" and tokens[after + 1] in ("(", "[", "{")):
            before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
            line = text.count("\n", 0, match.start())
            yield Place(path, line, len(before.encode("utf-16-le")) // 2), tokens[at - 1] == "."


def index_of(root: Path) -> Index:
    probe = subprocess.run("rust-analyzer --version", shell=True, capture_output=True)
    if probe.returncode != 0:
        raise SystemExit("The Rust oracle needs: rustup component add rust-analyzer rust-src")
    with tempfile.TemporaryDirectory() as target:
        dump = subprocess.run(
            ["rust-analyzer", "lsif", root],
            env=os.environ | {"CARGO_TARGET_DIR": target},
            capture_output=True,
            encoding="utf-8",
        )
    if dump.returncode != 0:
        raise SystemExit(f"rust-analyzer failed on {root}:\n{dump.stderr[-2000:]}")
    return Index(dump.stdout.rstrip().split("\n"))


def call_sites(root: Path) -> Iterator[CallSite]:
    index = index_of(root)
    for path in sorted({place.path for place in index.symbols if place.path.is_relative_to(root)}):
        for place, is_method in called_names(path):
            name = name_at(place)
            symbol = index.symbols.get(place)
            is_callable = symbol is not None and index.is_callable(symbol)
            if name[0].isupper() and not is_callable:
                continue
            definitions = index.definitions(symbol) if symbol is not None and is_callable else []
            own = [found for found in definitions if found.path.is_relative_to(root)]
            # A derived function is placed at the attribute, or at the trait named in it.
            is_derived = any(re.fullmatch(r"derive|[A-Z].*|", name_at(found)) for found in own)
            declarations = tuple(
                Declaration(found.path.relative_to(root).as_posix(), found.line + 1, name_at(found))
                for found in own
            )
            yield CallSite(
                path.relative_to(root).as_posix(),
                place.line + 1,
                name,
                declarations,
                is_method,
                is_callable and not is_derived,
            )
