"""Edits and asks for half an hour, on Python sources, and fails if the background process grows."""

import argparse
import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bench.folders import copy_sources, disk_bytes
from bench.git import commit_everything
from bench.report import megabytes, print_table
from bench.soak.editor import Editor
from bench.soak.gauges import GAUGES, PARTS, cpu_seconds_of, is_flat, medians_by_part, read_gauges
from bench.soak.questions import Questions
from bench.tools.codelore import Codelore

AGENTS = 3
ROUNDS_BETWEEN_CLIENTS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--pause", type=float, default=1, help="seconds between rounds")
    parser.add_argument("--seed", type=int, default=0)


class Workload:
    def __init__(self, codelore: Codelore, editor: Editor, chance: random.Random) -> None:
        self.codelore = codelore
        self.editor = editor
        self.chance = chance
        self.questions = Questions(codelore, chance)
        self.agents = [codelore.connect() for _ in range(AGENTS)]
        self.counts: Counter[str] = Counter()
        self.faults: list[str] = []

    def round(self) -> None:
        """One change, a check that it shows, and one question."""
        name = self.editor.change()
        self.counts["changes"] += 1
        agent = self.chance.choice(self.agents)
        try:
            if name and f"marker_of_{name}" not in agent.ask(self.codelore.search(name)):
                raise RuntimeError(f"{name} was saved, but not found")
            agent.ask(self.questions.next())
            self.counts["questions"] += 2 if name else 1
            if self.counts["changes"] % ROUNDS_BETWEEN_CLIENTS == 0:
                self.come_and_go()
        except RuntimeError as fault:
            self.faults.append(str(fault))
            print(fault, file=sys.stderr)

    def come_and_go(self) -> None:
        """A command runs, or an agent gives way to another: politely, or killed in a call."""
        self.counts["clients"] += 1
        way = self.counts["clients"] % 3
        if way == 0:
            self.codelore.run("search", "main")
            return
        leaving = self.agents.pop(0)
        if way == 1:
            call = {"name": "explore", "arguments": {"task": "how are errors handled"}}
            leaving.send({"id": "last", "method": "tools/call", "params": call})
            time.sleep(self.chance.uniform(0, 0.02))
            leaving.process.kill()
        leaving.close()
        self.agents.append(self.codelore.connect())

    def close(self) -> None:
        for agent in self.agents:
            agent.close()


def report(samples: list[list[float]], minutes: float) -> bool:
    rows = []
    for number, gauge in enumerate(GAUGES):
        values = [sample[number] for sample in samples]
        medians = medians_by_part(values)
        verdict = "flat" if is_flat(gauge, medians) else "GROWS"
        rows.append([gauge.name, *(f"{value:.0f}" for value in [*medians, max(values)]), verdict])
    ends = [f"{minutes * (part + 1) / PARTS:g} min" for part in range(PARTS)]
    print_table(["Median up to", *ends, "Peak", ""], rows)
    return all(row[-1] == "flat" for row in rows)


def run(arguments: argparse.Namespace) -> int:
    chance = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        root = copy_sources(arguments.folder, Path(folder) / "project")
        commit_everything(root)
        editor = Editor(root, chance)
        with Codelore(root, Path(folder)) as codelore:
            pid = json.loads(codelore.run("status", "--json"))["pid"]
            workload = Workload(codelore, editor, chance)
            disk, cpu = disk_bytes(codelore.data_folder()), cpu_seconds_of(pid)
            samples: list[list[float]] = []
            end = time.monotonic() + 60 * arguments.minutes
            while time.monotonic() < end or len(samples) < PARTS:
                workload.round()
                time.sleep(arguments.pause)
                samples.append(read_gauges(pid))
                if len(samples) % 60 == 0:
                    print(len(samples), "rounds:", *map(round, samples[-1]), file=sys.stderr)
            workload.close()
            flat = report(samples, arguments.minutes)
            print(
                ", ".join(f"{count} {what}" for what, count in workload.counts.items()),
                f"and {len(workload.faults)} faults, in {cpu_seconds_of(pid) - cpu:.0f} s of CPU.",
                f"The data grew from {megabytes(disk)}",
                f"to {megabytes(disk_bytes(codelore.data_folder()))}.",
            )
    return 0 if flat and not workload.faults else 1
