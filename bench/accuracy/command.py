"""Scores resolved call edges against a compiler's view of the same repository."""

import argparse
import linecache
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from bench.accuracy import oracle
from bench.accuracy.score import Edge, Score, is_cross_file, score_coarse, score_exact
from bench.folders import copy_sources
from bench.report import print_table
from bench.tools.codelore import Codelore
from bench.tools.rivals import RIVALS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("language", choices=oracle.languages())
    parser.add_argument("folder", type=Path)
    parser.add_argument("--under", default="", help="score only callers under this path")
    parser.add_argument("--misses", type=int, default=0, metavar="N", help="show N of each kind")
    parser.add_argument("--rivals", action="store_true", help="score the rivals too")
    parser.add_argument("--refresh", action="store_true", help="run the oracle again")
    parser.add_argument("--linker", type=Path, help="ask this link_folder, not codelore export")


def exported_edges(root: Path, scratch: Path) -> list[Edge]:
    with Codelore(root, scratch) as codelore:
        graph = codelore.export()
    nodes = {node["id"]: node for node in graph["nodes"]}
    return [
        Edge(
            nodes[edge["from"]]["filePath"],
            edge["line"],
            edge["certainty"] == "resolved",
            target["filePath"],
            target["name"],
            range(target["startLine"], target["endLine"] + 1),
        )
        for edge in graph["edges"]
        if edge["kind"] == "CALLS" and (target := nodes[edge["to"]])
    ]


def linker_edges(root: Path, linker: Path) -> list[Edge]:
    output = subprocess.run([linker, root], stdout=subprocess.PIPE, check=True).stdout
    edges = []
    for line in output.decode(errors="replace").split("\n"):
        fields = line.split("\t")
        if len(fields) == 4:
            path, number, _ = fields[0].rsplit(":", 2)
            target_path, lines = fields[3].rsplit(":", 1)
            start, end = map(int, lines.split("-"))
            is_resolved = fields[1] == "resolved"
            span = range(start, end + 1)
            edges.append(Edge(path, int(number), is_resolved, target_path, fields[2], span))
    return edges


def print_misses(root: Path, score: Score, limit: int) -> None:
    """Lists the misses by kind, each with a seeded sample."""
    misses = [
        (f"wrong: {kind}", e.path, e.line, f"{e.target_name} {e.target_path}:{e.target_lines[0]}")
        for kind, e in score.wrong
    ] + [
        (f"missed: {kind}", s.path, s.line, f"{s.name} {found.path}:{found.line}")
        for kind, s in score.missed
        for found in s.declarations[:1]
    ]
    for kind, count in Counter(miss[0] for miss in misses).most_common():
        of_kind = [miss for miss in misses if miss[0] == kind]
        names = Counter(miss[3].split()[0] for miss in of_kind).most_common(8)
        print(f"{count} {kind}: " + ", ".join(f"{name} {times}" for name, times in names))
        for _, path, line, target in sorted(random.Random(0).sample(of_kind, min(limit, count))):
            code = linecache.getline(str(root / path), line).strip()[:110]
            print(f"    {path}:{line} `{code}` -> {target}")


def run(arguments: argparse.Namespace) -> int:
    root = arguments.folder.resolve()
    sites = oracle.ask(arguments.language, root, arguments.refresh)
    sites = [site for site in sites if site.path.startswith(arguments.under)]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if arguments.linker:
            edges = linker_edges(root, arguments.linker)
        else:
            edges = exported_edges(root, scratch)
        coarse = {
            "Codelore": {(e.path, e.target_path, e.target_name) for e in edges if e.is_resolved}
        }
        for number, rival in enumerate(RIVALS if arguments.rivals else []):
            with rival(copy_sources(root, scratch / f"rival-{number}"), scratch) as tool:
                tool.index()
                coarse[tool.name] = tool.call_edges()

    scores = {
        "All": score_exact(sites, edges),
        "Cross-file": score_exact(
            sites, edges, is_cross_file, lambda e, _: e.path != e.target_path
        ),
        "Methods": score_exact(
            sites, edges, lambda s: s.is_method, lambda _, near: any(s.is_method for s in near)
        ),
    }
    print_table(
        ["Calls", "Sites", "Precision", "Recall", "Edges not judged"],
        [
            (name, s.sites, f"{s.precision:.3f}", f"{s.recall:.3f}", s.unjudged)
            for name, s in scores.items()
        ],
    )
    print_table(
        ["By file and name", "Precision", "Recall"],
        [
            (name, *(f"{x:.3f}" for x in score_coarse(sites, found)))
            for name, found in coarse.items()
        ],
    )
    print_misses(root, scores["All"], arguments.misses)
    return 0
