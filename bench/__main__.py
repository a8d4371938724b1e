"""The benchmarks of `./dev bench`. Each takes a folder that holds a repository."""

import argparse
import sys

from bench import freshness, replay, speed, text_search, tool_sizes
from bench.accuracy import command as accuracy
from bench.affected import command as affected
from bench.cluster import faults, sizing
from bench.cypher import command as cypher
from bench.dashboard import command as dashboard
from bench.knowledge import command as knowledge
from bench.limits import command as limits
from bench.load import command as load
from bench.models import command as models
from bench.processes import adopt_orphans
from bench.retrieval import command as retrieval
from bench.soak import command as soak

BENCHMARKS = {
    "speed": speed,
    "freshness": freshness,
    "text-search": text_search,
    "replay": replay,
    "soak": soak,
    "limits": limits,
    "accuracy": accuracy,
    "affected": affected,
    "retrieval": retrieval,
    "models": models,
    "knowledge": knowledge,
    "cypher": cypher,
    "dashboard": dashboard,
    "load": load,
    "faults": faults,
    "sizing": sizing,
    "tool-sizes": tool_sizes,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    commands = parser.add_subparsers(dest="benchmark", required=True)
    for name, module in BENCHMARKS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__))
    arguments = parser.parse_args()
    adopt_orphans()
    status: int = BENCHMARKS[arguments.benchmark].run(arguments)
    return status


sys.exit(main())
