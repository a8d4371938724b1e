"""Times a cold index and warm questions, beside bare parsing and the rivals."""

import argparse
import contextlib
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from bench.folders import copy_sources, disk_bytes
from bench.freshness import save_to_answer
from bench.processes import Usage, measure, resident_bytes, time_limit, timed, wait_until_idle
from bench.speed_report import Figures, FolderFigures, print_folder, print_targets
from bench.text_search import time_text_search
from bench.tools.codelore import Codelore
from bench.tools.mcp import McpClient, Question
from bench.tools.rivals import RIVALS
from bench.tools.tool import Tool

SYMBOLS = 100
TASKS = 20
# A cold start that takes less than this is measured three times.
WORTH_REPEATING_SECONDS = 20
# The languages that bare_parse.cc has a grammar for.
PARSED = {"c", "cpp", "csharp", "go", "java", "javascript", "kotlin", "php", "python", "ruby"}
PARSED |= {"rust", "tsx", "typescript"}

Functions = list[dict[str, Any]]


class Unfinished(Exception):
    """A rival gave no index. The figures say why, and what it had used."""

    def __init__(self, figures: Figures) -> None:
        self.figures = figures


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", type=Path, nargs="+", help="the smallest first; the others are compared with it"
    )
    parser.add_argument("--no-rivals", action="store_true")
    parser.add_argument(
        "--limit", type=float, default=300, help="seconds that a rival has to index, and to answer"
    )
    parser.add_argument(
        "--budget",
        type=int,
        default=1024,
        help="a memory budget, in MiB, to try on the last folder",
    )


def sample_functions(graph: dict[str, Any]) -> Functions:
    """A seeded sample of called functions outside tests that have no namesake."""
    namesakes = Counter(node["name"] for node in graph["nodes"])
    called = {edge["to"] for edge in graph["edges"] if edge["kind"] == "CALLS"}
    functions = [
        node
        for node in graph["nodes"]
        if node["kind"] == "Function"
        and node["id"] in called
        and namesakes[node["name"]] == 1
        and not node.get("isTest")
    ]
    return random.Random(0).sample(functions, min(SYMBOLS, len(functions)))


def task_about(function: dict[str, Any]) -> str:
    words = re.findall(r"[A-Z]?[a-z]+", f"{Path(function['filePath']).stem} {function['name']}")
    return f"how does {' '.join(words).lower()} work"


def median_latency(client: McpClient, questions: Sequence[Question]) -> float:
    """Each question is timed the first time that it is asked, after others have warmed up."""
    warm_up, timed_questions = questions[:3], questions[3:]
    for question in warm_up:
        client.ask(question)
    return statistics.median(timed(partial(client.ask, question)) for question in timed_questions)


def median_usage(measure_once: Callable[[], Usage]) -> Usage:
    usages = [measure_once()]
    if usages[0].wall < WORTH_REPEATING_SECONDS:
        usages += [measure_once(), measure_once()]
    return Usage(
        wall=statistics.median(usage.wall for usage in usages),
        cpu=statistics.median(usage.cpu for usage in usages),
        peak_memory=statistics.median_low(usage.peak_memory for usage in usages),
    )


def parse_only(root: Path, files: list[dict[str, Any]]) -> Usage:
    """Parses the files with tree-sitter, on one core, and does nothing else."""
    listing = "".join(f"{node['language']} {root / node['filePath']}\n" for node in files)
    program = os.environ["CODELORE_BARE_PARSE"]
    return measure(lambda: subprocess.run(program, input=listing, text=True, check=True))


def index_afresh(tool: Tool, limit: float | None = None) -> Usage:
    """Raises Unfinished if the tool fails, or is still at work after `limit` seconds."""
    tool.stop()
    shutil.rmtree(tool.data_folder(), ignore_errors=True)
    os.sync()  # Or writing the copy out would compete with the tool.
    if limit is None:
        return measure(tool.index)
    failures = []

    def index() -> None:
        with time_limit(limit) as is_up:
            try:
                tool.index()
            except RuntimeError as error:
                print(str(error)[-1000:], file=sys.stderr)
                failures.append(f"not finished in {limit:.0f} s" if is_up.is_set() else "failed")

    usage = measure(index)
    if failures:
        raise Unfinished(Figures(tool.name, usage, trouble=failures[0]))
    return usage


def ask_questions(tool: Tool, functions: Functions, figures: Figures) -> None:
    names = [function["name"] for function in functions]
    tasks = [task for function in functions[:TASKS] if (task := tool.context(task_about(function)))]
    with contextlib.closing(tool.connect()) as client:
        client.ask(tool.search(names[0]))
        wait_until_idle()
        figures.callers = median_latency(client, [tool.callers(name) for name in names])
        figures.search = median_latency(client, [tool.search(name) for name in names])
        if tasks:
            figures.context = median_latency(client, tasks)
            figures.context_bytes = statistics.median(len(client.ask(t).encode()) for t in tasks)


@contextlib.contextmanager
def copy_of(folder: Path) -> Iterator[tuple[Path, Path]]:
    """A copy of the sources, and a scratch folder."""
    with tempfile.TemporaryDirectory() as scratch:
        yield copy_sources(folder, Path(scratch) / "sources"), Path(scratch)


def measure_codelore(folder: Path) -> tuple[FolderFigures, Functions]:
    with copy_of(folder) as (root, scratch), Codelore(root, scratch) as tool:
        figures = Figures(tool.name, median_usage(partial(index_afresh, tool)))
        figures.disk = disk_bytes(tool.data_folder())
        graph = tool.outline()
        functions = sample_functions(graph)
        files = [n for n in graph["nodes"] if n["kind"] == "File" and n.get("language") in PARSED]
        del graph
        bare = median_usage(partial(parse_only, root, files))
        ask_questions(tool, functions, figures)
        measured = FolderFigures(
            name=folder.resolve().name,
            files=len(files),
            lines=sum(file["loc"] for file in files),
            bare=bare,
            codelore=figures,
            text_search=time_text_search(tool),
            save_to_answer=save_to_answer(tool),
        )
    return measured, functions


def measure_rival(kind: type[Tool], folder: Path, functions: Functions, limit: float) -> Figures:
    with copy_of(folder) as (root, scratch), kind(root, scratch) as tool:
        try:
            figures = Figures(tool.name, median_usage(partial(index_afresh, tool, limit)))
        except Unfinished as unfinished:
            return unfinished.figures
        figures.disk = disk_bytes(tool.data_folder())
        with time_limit(limit):
            try:
                ask_questions(tool, functions, figures)
            except (RuntimeError, BrokenPipeError) as error:
                print(f"{tool.name}: {error}", file=sys.stderr)
    return figures


def peak_under_budget(folder: Path, functions: Functions, budget: int) -> int:
    """The background process's peak over a cold index and every kind of question."""
    with copy_of(folder) as (root, scratch), Codelore(root, scratch) as tool:
        tool.env["CODELORE_MEMORY_BUDGET"] = str(budget)
        ask_questions(tool, functions, Figures(tool.name, measure(tool.index)))
        time_text_search(tool)
        save_to_answer(tool)
        return resident_bytes("VmHWM:")


def run(arguments: argparse.Namespace) -> int:
    results = []
    for folder in arguments.folders:
        measured, functions = measure_codelore(folder)
        for kind in [] if arguments.no_rivals else RIVALS:
            measured.rivals.append(measure_rival(kind, folder, functions, arguments.limit))
        print_folder(measured)
        results.append(measured)
    budget = arguments.budget << 20
    print_targets(results, budget, peak_under_budget(folder, functions, budget))
    return 0
