"""Python's oracle: the `ast` module finds the calls, and Pyright says what each callee is."""

import ast
import json
import random
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from bench.accuracy.oracle import CallSite, Declaration
from bench.folders import PROJECT

# Pyright takes some 10 ms a call, so a large repository is judged by a seeded sample of its files.
MOST_FILES = 150

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Pyright:
    """A language server client that asks one thing at a time."""

    def __init__(self, root: Path) -> None:
        server = PROJECT / "node_modules/pyright/langserver.index.js"
        self.process = subprocess.Popen(
            ["node", server, "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        # Pulled diagnostics are never asked for, so Pyright checks nothing on its own.
        capabilities = {"textDocument": {"diagnostic": {"dynamicRegistration": True}}}
        folders = [{"uri": root.as_uri(), "name": root.name}]
        self.ask("initialize", {"capabilities": capabilities, "workspaceFolders": folders})
        self.send({"method": "initialized", "params": {}})
        self.send({"method": "workspace/didChangeConfiguration", "params": {"settings": {}}})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        assert self.process.stdout
        self.send({"id": "question", "method": method, "params": params})
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
            if "method" not in message:
                return message.get("result")
            if "id" in message:
                self.send({"id": message["id"], "result": None})
        raise RuntimeError("Pyright ended early")


def callees(tree: ast.AST) -> Iterator[ast.Name | ast.Attribute]:
    """The names that are called, bare decorators included."""
    for node in ast.walk(tree):
        called = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        for callee in called:
            if isinstance(callee, ast.Name | ast.Attribute):
                yield callee


@cache
def lines_of(file: Path) -> list[str]:
    return file.read_text(errors="replace").split("\n")


@cache
def parse(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return ast.Module([], [])


@cache
def declared_names(file: Path) -> set[tuple[int, str]]:
    """The line and name of each function, class, field and variable outside a function."""
    names = set()

    def visit(node: ast.AST, in_function: bool) -> None:
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            names.add((node.lineno, node.name))
            in_function = not isinstance(node, ast.ClassDef)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            names.add((node.lineno, node.attr))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and not in_function:
            names.add((node.lineno, node.id))
        for child in ast.iter_child_nodes(node):
            visit(child, in_function)

    visit(parse(file), False)
    return names


def judge(root: Path, site: CallSite, locations: list[dict[str, Any]]) -> CallSite:
    declarations = []
    is_judged = bool(locations)
    for location in locations:
        file = Path(unquote(urlparse(location["uri"]).path))
        if not file.is_relative_to(root):
            continue
        start, end = location["range"]["start"], location["range"]["end"]
        line = lines_of(file)[start["line"]]
        name = line[start["character"] : end["character"]]
        is_judged &= (start["line"] + 1, name) in declared_names(file)
        declarations.append(Declaration(str(file.relative_to(root)), start["line"] + 1, name))
    return CallSite(site.path, site.line, site.name, tuple(declarations), site.is_method, is_judged)


def call_sites(root: Path) -> Iterator[CallSite]:
    pyright = Pyright(root)
    files = sorted(file for file in root.rglob("*.py") if "/." not in f"/{file.relative_to(root)}")
    files = sorted(random.Random(0).sample(files, min(len(files), MOST_FILES)))
    # Opening a file discards what Pyright has inferred, so all are opened before any question.
    for file in files:
        text = "\n".join(lines_of(file))
        opened = {"uri": file.as_uri(), "languageId": "python", "version": 1, "text": text}
        pyright.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
    for file in files:
        path = file.relative_to(root)
        lines = lines_of(file)
        document = {"uri": file.as_uri()}
        for callee in callees(parse(file)):
            line = callee.end_lineno or callee.lineno
            before = lines[line - 1].encode()[: callee.end_col_offset].decode(errors="replace")
            position = {"line": line - 1, "character": len(before.encode("utf-16-le")) // 2 - 1}
            question = {"textDocument": document, "position": position}
            name = callee.id if isinstance(callee, ast.Name) else callee.attr
            site = CallSite(str(path), line, name, is_method=isinstance(callee, ast.Attribute))
            yield judge(root, site, pyright.ask("textDocument/definition", question) or [])
    pyright.process.kill()
    pyright.process.wait()
