"""Asks clang about C and C++, with the folder's compile_commands.json or compile_flags.txt.

A site is a call that the text spells out: of a function, of an overloaded operator, or of a
constructor by a variable, a member initializer, `new` or the type's name. So is the
`operator*` of a range-for. Implicit conversions, copies and destructors are none.
A call in a macro's body counts once, where it is written.

Calls that depend on a template's parameters, and lines that the preprocessor skips, are not judged.
A file that does not compile is left out, with a warning.
"""

import contextlib
import json
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bench.accuracy.oracle import CallSite, Declaration
from bench.accuracy.oracles._libclang import Cursor, Kind, Position, TranslationUnit, parse

SOURCE_ENDINGS = {".c", ".cc", ".cpp", ".cxx"}
METHODS = {Kind.METHOD, Kind.DESTRUCTOR, Kind.CONVERSION}
FUNCTIONS = METHODS | {Kind.FUNCTION, Kind.CONSTRUCTOR, Kind.FUNCTION_TEMPLATE}
VARIABLES = {Kind.VARIABLE, Kind.FIELD, Kind.PARAMETER}
WRAPPERS = {Kind.IMPLICIT_EXPRESSION, Kind.PARENTHESES, Kind.UNARY_OPERATOR}
WORD = re.compile(rb"\w*")


@dataclass(frozen=True)
class Call:
    """A site, and the USRs of what it calls, which other files may declare too."""

    site: CallSite
    usrs: tuple[str, ...] = ()


def commands(root: Path) -> Iterator[tuple[Path, Path, list[str]]]:
    """Each source file, with the folder and the arguments that it is compiled with."""
    database, flags = root / "compile_commands.json", root / "compile_flags.txt"
    if database.exists():
        for entry in json.loads(database.read_text()):
            folder = root / entry["directory"]
            arguments = entry.get("arguments") or shlex.split(entry["command"])
            yield folder / entry["file"], folder, arguments[1:]
    elif flags.exists():
        for source in sorted(path for path in root.rglob("*") if path.suffix in SOURCE_ENDINGS):
            yield source, root, [*flags.read_text().split(), str(source)]
    else:
        raise SystemExit(f"{root} needs a compile_commands.json or a compile_flags.txt")


@cache
def contents(path: Path) -> bytes:
    return path.read_bytes()


def plain_name(declaration: Cursor) -> str:
    name = declaration.name()
    return name if name.startswith("operator") else name.partition("<")[0]


def unwrapped(expression: Cursor) -> Cursor:
    while expression.kind in WRAPPERS and len(inner := expression.children()) == 1:
        expression = inner[0]
    return expression


def is_local(variable: Cursor) -> bool:
    owner = variable.owner()
    return variable.kind == Kind.PARAMETER or (owner is not None and owner.kind in FUNCTIONS)


def is_generated(member: Cursor) -> bool:
    """Whether the compiler wrote it, which puts it where its class is."""
    owner = member.owner()
    return owner is not None and owner.position() == member.position()


class Reader:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._paths: dict[tuple[Path, str], str | None] = {}
        self._folder = root
        self._read_files: set[str] = set()
        self._calls: dict[tuple[str, int, str], Call] = {}
        self._skipped_lines: set[tuple[str, int]] = set()
        self._declarations: defaultdict[str, set[Declaration]] = defaultdict(set)

    def read(self, unit: TranslationUnit, folder: Path) -> None:
        """A header counts as the first file that includes it sees it."""
        self._folder = folder
        files = set()
        for item in unit.root().children():
            path = self._relative(item.position())
            if path is not None and path not in self._read_files:
                files.add(path)
                self._walk(item)
        for start, end in unit.skipped():
            if (path := self._relative(start)) in files and path is not None:
                self._skipped_lines |= {(path, line) for line in range(start.line, end.line)}
        self._read_files |= files

    def sites(self) -> Iterator[CallSite]:
        for call in self._calls.values():
            found = set(call.site.declarations).union(*(self._declarations[u] for u in call.usrs))
            ordered = tuple(sorted(found, key=lambda each: (each.path, each.line)))
            yield replace(call.site, declarations=ordered)
        for path, line in sorted(self._skipped_lines):
            yield CallSite(path, line, "", is_judged=False)

    def _relative(self, position: Position) -> str | None:
        key = (self._folder, position.path)
        if key not in self._paths:
            path = (self._folder / position.path).resolve()
            is_inside = path.is_file() and path.is_relative_to(self._root)
            self._paths[key] = str(path.relative_to(self._root)) if is_inside else None
        return self._paths[key]

    def _text_at(self, position: Position) -> bytes:
        path = self._relative(position)
        return contents(self._root / path)[position.offset : position.offset + 200] if path else b""

    def _declaration(self, cursor: Cursor) -> list[Declaration]:
        position = cursor.position()
        path = self._relative(position)
        return [Declaration(path, position.line, plain_name(cursor))] if path else []

    def _walk(self, top: Cursor) -> None:
        pending = [(top, top)]
        while pending:
            cursor, parent = pending.pop()
            children = cursor.children()
            if cursor.kind in FUNCTIONS:
                self._declarations[cursor.usr()].update(self._declaration(cursor))
            elif cursor.kind == Kind.CALL:
                self._read_call(cursor, parent, children)
            around = parent if cursor.kind == Kind.IMPLICIT_EXPRESSION else cursor
            pending.extend((child, around) for child in children)

    def _read_call(self, call: Cursor, parent: Cursor, children: list[Cursor]) -> None:
        callee = call.referenced()
        if callee is not None and callee.kind == Kind.CONSTRUCTOR:
            self._read_construction(call, parent, children, callee)
            return
        parts = [unwrapped(child) for child in children[:2]]
        if not parts:
            return
        if callee is None:
            self._add(parts[0], [], is_judged=False)
            return
        # An operator's name comes after its first operand.
        named = next((p for p in parts if p.kind != Kind.CALL and p.name() == callee.name()), None)
        if callee.kind == Kind.CONVERSION or named is None:
            return
        variable = parts[0].referenced() if callee.name() == "operator()" else callee
        if variable is None or variable.kind not in VARIABLES:
            self._add(named, [] if is_generated(callee) else [callee])
        elif not is_local(variable):
            self._add(parts[0], [variable, callee])
        else:
            is_lambda = variable.kind == Kind.VARIABLE and any(
                unwrapped(value).kind == Kind.LAMBDA for value in variable.children()
            )
            self._add(parts[0], [variable], is_judged=is_lambda)

    def _read_construction(
        self, call: Cursor, parent: Cursor, children: list[Cursor], constructor: Cursor
    ) -> None:
        names_type = parent.kind == Kind.FUNCTIONAL_CAST or any(
            child.kind in (Kind.TYPE_REFERENCE, Kind.TEMPLATE_REFERENCE) for child in children
        )
        initializes = parent.kind in (Kind.VARIABLE, Kind.FIELD) and (
            call.position() == parent.position() or self._text_at(call.position()).startswith(b"{")
        )
        if not (names_type or initializes or parent.kind in (Kind.NEW, Kind.CONSTRUCTOR)):
            return
        owner = constructor.owner()
        if not is_generated(constructor):
            self._add(call, [constructor])
        else:
            is_like_call = names_type and re.match(rb"[\w:]+\(", self._text_at(call.position()))
            self._add(call, [owner] if owner is not None and is_like_call else [])

    def _add(self, name: Cursor, targets: list[Cursor], is_judged: bool = True) -> None:
        position = name.written_at()
        path = self._relative(position)
        if path is None:
            return
        word = WORD.match(self._text_at(position))
        written = word.group().decode() if word else ""
        targets = targets + [pattern for each in targets if (pattern := each.template())]
        site = CallSite(
            path,
            position.line,
            plain_name(targets[0]) if targets else written,
            tuple(found for each in targets for found in self._declaration(each) if is_judged),
            is_method=any(each.kind in METHODS for each in targets),
            is_judged=is_judged,
        )
        usrs = tuple(each.usr() for each in targets if each.kind in FUNCTIONS)
        self._calls[path, position.offset, site.name] = Call(site, usrs)


def call_sites(root: Path) -> Iterable[CallSite]:
    reader = Reader(root)
    for source, folder, arguments in commands(root):
        with contextlib.chdir(folder), parse(arguments) as unit:
            errors = unit.errors() if unit else ["clang refuses its arguments"]
            if unit is None or errors:
                print(f"left out {source}: {errors[0]}", file=sys.stderr)
            else:
                reader.read(unit, folder)
    return reader.sites()
