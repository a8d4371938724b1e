"""Times a cold index and warm questions, beside bare parsing and the rivals."""

import argparse
import os
import random
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from bench.folders import copy_sources, disk_bytes
from bench.processes import Usage, measure, timed, wait_until_idle
from bench.report import duration, megabytes, print_table
from bench.tools.codelore import Codelore
from bench.tools.mcp import McpClient, Question
from bench.tools.rivals import RIVALS
from bench.tools.tool import Tool

SYMBOLS = 100
TASKS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--no-rivals", action="store_true")


def sample_functions(graph: dict[str, Any]) -> list[dict[str, Any]]:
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


def parse_only(root: Path, graph: dict[str, Any]) -> Usage:
    """Parses the files that Codelore parsed, on one core, and does nothing else."""
    files = [node for node in graph["nodes"] if node["kind"] == "File" and node.get("language")]
    listing = "".join(f"{node['language']} {root / node['filePath']}\n" for node in files)
    program = os.environ["CODELORE_BARE_PARSE"]
    return measure(lambda: subprocess.run(program, input=listing, text=True, check=True))


def median_latency(client: McpClient, questions: Sequence[Question]) -> float:
    """Each question is timed the first time that it is asked, after others have warmed up."""
    warm_up, timed_questions = questions[:3], questions[3:]
    for question in warm_up:
        client.ask(question)
    return statistics.median(timed(partial(client.ask, question)) for question in timed_questions)


def ask_questions(tool: Tool, functions: list[dict[str, Any]]) -> list[str]:
    names = [function["name"] for function in functions]
    tasks = [task for function in functions[:TASKS] if (task := tool.context(task_about(function)))]
    client = tool.connect()
    client.ask(tool.search(names[0]))
    wait_until_idle()
    cells = [
        duration(median_latency(client, [tool.callers(name) for name in names])),
        duration(median_latency(client, [tool.search(name) for name in names])),
        "none",
    ]
    if tasks:
        latency = median_latency(client, tasks)
        size = statistics.median(len(client.ask(task).encode()) for task in tasks)
        cells[-1] = f"{duration(latency)}, {size / 1000:.1f} KB"
    client.close()
    return cells


def run(arguments: argparse.Namespace) -> int:
    rows: list[list[str]] = []
    functions: list[dict[str, Any]] = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        kinds: list[type[Tool]] = [Codelore, *([] if arguments.no_rivals else RIVALS)]
        for kind in kinds:
            root = copy_sources(arguments.folder, scratch / kind.__name__)
            with kind(root, scratch) as tool:
                os.sync()  # Or writing the copy out would compete with the tool.
                cold = measure(tool.index)
                disk = disk_bytes(tool.data_folder())
                if isinstance(tool, Codelore):
                    graph = tool.export()
                    functions = sample_functions(graph)
                    bare = parse_only(root, graph)
                    rows.append(
                        ["Bare parsing", duration(bare.cpu), duration(bare.wall)] + [""] * 5
                    )
                costs = [duration(cold.cpu), duration(cold.wall), megabytes(cold.peak_memory)]
                rows.append([tool.name, *costs, megabytes(disk), *ask_questions(tool, functions)])
    print_table(
        ["", "Index, CPU", "Index, wall", "Peak memory", "Disk", "Callers", "Search", "Context"],
        rows,
    )
    return 0
