"""The size of the answers of the tool sets codelens and search_code."""

import argparse
import itertools
import json
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from bench.report import print_table
from bench.tools.codelore import Codelore

Node = dict[str, Any]


def place(node: Node) -> str:
    return f"{node['filePath']}:{node['qualifiedName']}"


def task(node: Node) -> str:
    return str(node.get("docstring") or f"Fix a bug in {node['name']}").splitlines()[0]


def in_scope(scope: str) -> Callable[[Node], dict[str, Any]]:
    return lambda node: {"query": node["qualifiedName"], "file": node["filePath"], "scope": scope}


# The tool, what tells the row from others of that tool, and its arguments for a symbol.
QUESTIONS: list[tuple[str, str, Callable[[Node], dict[str, Any]]]] = [
    ("codelens_triage", "", lambda node: {"task": task(node)}),
    ("codelens_search", "", lambda node: {"query": node["name"]}),
    ("codelens_context", "short", lambda node: {"task": task(node)}),
    ("codelens_impact", "", lambda node: {"symbol": place(node)}),
    ("codelens_relations", "", lambda node: {"symbol": place(node)}),
    ("codelens_node", "", lambda node: {"symbol": place(node)}),
    ("codelens_text_search", "", lambda node: {"query": node["name"]}),
    ("codelens_files", "", lambda _: {}),
    ("search_code", "symbol", lambda node: {"query": node["name"]}),
    ("search_code", "callers", in_scope("callers")),
    ("search_code", "callees", in_scope("callees")),
    ("search_code", "references", in_scope("references")),
    ("search_code", "definition", lambda node: {"file": node["filePath"], "line": node["endLine"]}),
    ("search_code", "file", lambda node: {"file": node["filePath"]}),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a repository; it is not changed")
    parser.add_argument("--symbols", type=int, default=50)


def count_tokens(texts: list[str]) -> list[int]:
    counter = Path(__file__).with_name("count_tokens.ts")
    counts: list[int] = json.loads(
        subprocess.check_output(["node", counter], input=json.dumps(texts), text=True)
    )
    return counts


def run(arguments: argparse.Namespace) -> int:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Codelore(arguments.folder.resolve(), Path(scratch)) as codelore,
    ):
        symbols = [
            node
            for node in codelore.export()["nodes"]
            if node["kind"] in ("Function", "Class") and not node.get("isTest")
        ]
        sample = random.Random(1).sample(symbols, min(arguments.symbols, len(symbols)))
        with closing(codelore.connect()) as client:
            answers = [
                client.ask((tool, arguments_for(node)))
                for tool, _, arguments_for in QUESTIONS
                for node in sample
            ]
    sizes_by_question = itertools.batched(count_tokens(answers), len(sample))
    rows = [
        [f"`{tool}` {form}", round(statistics.median(sizes)), round(statistics.mean(sizes))]
        for (tool, form, _), sizes in zip(QUESTIONS, sizes_by_question, strict=True)
    ]
    print_table(["Tool", "Tokens, median", "Tokens, mean"], rows)
    return 0
