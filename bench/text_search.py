"""Times warm text search beside ripgrep, on the same files and with the same lines found."""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from bench.folders import PROJECT, copy_sources
from bench.processes import timed
from bench.report import duration, print_table
from bench.tools.codelore import Codelore
from bench.tools.mcp import McpClient, Question

PATTERNS_OF_A_KIND = 6
ROWS_AT_ONCE = 5_000
TRIES = 60
HEADER = ["Pattern", "Lines, median", "Codelore", "ripgrep", "Times faster"]

# No index of substrings can help with these.
SHAPES = [
    r"\d{4}-\d{2}-\d{2}",
    r"\b[0-9a-f]{32}\b",
    r"\d+\.\d+\.\d+\.\d+",
    r"[A-Z]{4,}_[A-Z]{4,}_\d",
    r"[a-z]+@[a-z]+\.[a-z]{2,3}\b",
    r"[a-z]{24,}",
    r"\$\d+\.\d\d",
    r"\d{1,2}:\d\d:\d\d",
]


@dataclass
class Timing:
    lines: int
    codelore: float
    ripgrep: float


@dataclass
class TextSearchTimes:
    """Seconds. `first` is the search that builds the index; the others are medians."""

    first: float
    codelore: float
    ripgrep: float
    rows: list[list[str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)


class Patterns:
    """Draws patterns from seeded lines of source, so a word comes as often as it is written."""

    def __init__(self, sources: list[Path]) -> None:
        self.sources = sources
        self.random = random.Random(0)

    def draw(self, pattern: str) -> re.Match[str]:
        while True:
            text = self.random.choice(self.sources).read_text("ascii", "replace")
            if found := list(re.finditer(pattern, text, re.ASCII)):
                return self.random.choice(found)

    def name(self) -> str:
        return self.draw(r"\b[A-Za-z]+(?:_[a-z]|[a-z][A-Z])\w{3,30}\b")[0]

    def word(self) -> str:
        return self.draw(r"\b[a-z]{4,12}\b")[0]

    def kinds(self) -> dict[str, tuple[str, Callable[[], str]]]:
        """Each kind's mode, and what makes its next pattern."""
        two_words = r"\b([A-Za-z]{3,})\b[ -~]{1,40}?\b([A-Za-z]{4,})\b"
        return {
            "Name": ("literal", self.name),
            "Word, any case": ("literal", self.word),
            "Part of a line": ("literal", lambda: self.draw(r"\b\w[ -~]{12,28}\w")[0]),
            "Absent name": ("literal", lambda: f"{self.name()}_{self.word()}"),
            r"`\bword\w*\(`": ("regex", lambda: rf"\b{self.word()}\w*\("),
            "`one.*other`": ("regex", lambda: ".*".join(self.draw(two_words).groups())),
            "Three names as alternatives": ("regex", lambda: "|".join(self.name() for _ in "abc")),
            "Character classes only": ("regex", partial(next, iter(SHAPES), "")),
        }


def indexed_files(tool: Codelore) -> Iterator[tuple[str, bool]]:
    """Each path that Codelore searches, and whether it is parsed."""
    for skip in range(0, 1_000_000, ROWS_AT_ONCE):
        page = f"SKIP {skip} LIMIT {ROWS_AT_ONCE}"
        cypher = f"MATCH (f:File) RETURN f.path, f.language {page}"
        rows = json.loads(tool.run("query", cypher, "--json")).get("rows", [])
        yield from ((path, bool(language)) for path, language in rows)
        if len(rows) < ROWS_AT_ONCE:
            return


class Ripgrep:
    """Searches a tree that has only the indexed files, so it needs to read no ignore rules."""

    def __init__(self, root: Path, paths: list[str], tree: Path) -> None:
        self.tree = tree
        for path in paths:
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_bytes((root / path).read_bytes())
        os.sync()
        install = 'root=$0; source "$root/tools/environment.sh"; conda_environment ripgrep'
        prefix = subprocess.check_output(["bash", "-c", install, PROJECT], text=True).strip()
        self.command = [f"{prefix}/bin/rg", "--no-config", "--no-ignore", "--hidden", "--text"]
        # As in RE2, \w and \b then know only ASCII, which is also quicker.
        self.command += ["--no-unicode", "--smart-case", "--line-number", "--null"]

    def reads_alike(self, place: str) -> bool:
        """Codelore also decodes UTF-16 that has no byte-order mark, which ripgrep does not."""
        return b"\0" not in (self.tree / place.rpartition(":")[0]).read_bytes()

    def search(self, mode: str, pattern: str) -> tuple[float, set[str]]:
        """The time, and each line as path:number."""
        literal = ["--fixed-strings"] if mode == "literal" else []
        command = [*self.command, *literal, "--regexp", pattern]
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.tree, stdin=subprocess.DEVNULL, capture_output=True)
        seconds = time.perf_counter() - start
        if done.returncode > 1:
            raise RuntimeError(f"ripgrep failed on {pattern}: {done.stderr.decode()}")
        places = re.findall(r"(?m)^([^\0\n]+)\0(\d+):", done.stdout.decode(errors="replace"))
        return seconds, {f"{path}:{number}" for path, number in places}


def question(mode: str, pattern: str, **more: int | str) -> Question:
    return "search", {"action": "text", "mode": mode, "query": pattern, **more}


def every_line(client: McpClient, mode: str, pattern: str) -> set[str] | None:
    """Each as path:number. None if the search stopped at its limit."""
    answer = client.ask(question(mode, pattern, max_tokens=1_000_000))
    if answer.startswith("stopped at the limit"):
        return None
    page = answer
    while cut := re.search(r'(?m)^cut: .* cursor="(.*)"$', page):
        page = client.ask(question(mode, pattern, max_tokens=1_000_000, cursor=cut[1]))
        answer += "\n" + page
    return set(re.findall(r"(?m)^([^:\n]+:\d+)[ :]", answer))


def time_kind(
    client: McpClient, ripgrep: Ripgrep, mode: str, draw: Callable[[], str]
) -> Iterator[Timing]:
    """Codelore is timed the first time that it gets a pattern. Then it is asked for every line."""
    for pattern in filter(None, dict.fromkeys(draw() for _ in range(TRIES))):
        ours = timed(partial(client.ask, question(mode, pattern)))
        found = every_line(client, mode, pattern)
        # ripgrep has no limit, so it would do more work.
        if found is None:
            continue
        theirs, lines = ripgrep.search(mode, pattern)
        if disputed := sorted(filter(ripgrep.reads_alike, found ^ lines)):
            print(f"NOT TIMED: only one tool finds {pattern} at {disputed[:5]}\n")
            continue
        yield Timing(len(lines), ours, theirs)


def summarize(name: str, timings: list[Timing]) -> list[str]:
    ours = statistics.median(timing.codelore for timing in timings)
    theirs = statistics.median(timing.ripgrep for timing in timings)
    lines = statistics.median_low(timing.lines for timing in timings)
    return [name, f"{lines:,}", duration(ours), duration(theirs), f"{theirs / ours:.1f}"]


def time_text_search(tool: Codelore) -> TextSearchTimes:
    """`tool` has indexed its repository."""
    files = list(indexed_files(tool))
    patterns = Patterns([tool.root / path for path, is_parsed in files if is_parsed])
    timings: list[Timing] = []
    rows = []
    with tempfile.TemporaryDirectory() as tree:
        ripgrep = Ripgrep(tool.root, [path for path, _ in files], Path(tree))
        client = tool.connect()
        client.ask(tool.search("main"))
        first = timed(partial(client.ask, question("literal", "a string to warm up with")))
        ripgrep.search("literal", "a string to warm up with")
        for kind, (mode, draw) in patterns.kinds().items():
            found = list(islice(time_kind(client, ripgrep, mode, draw), PATTERNS_OF_A_KIND))
            timings += found
            rows += [summarize(kind, found)] if found else []
        client.close()
    return TextSearchTimes(
        first,
        statistics.median(timing.codelore for timing in timings),
        statistics.median(timing.ripgrep for timing in timings),
        [*rows, summarize(f"All {len(timings)}", timings)],
    )


def run(arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with Codelore(copy_sources(arguments.folder, scratch / "codelore"), scratch) as tool:
            tool.index()
            times = time_text_search(tool)
    print_table(HEADER, [*times.rows, ["The first search", "", duration(times.first), "", ""]])
    return 0
