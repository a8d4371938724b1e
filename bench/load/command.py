"""Loads a team server of four processes with agents, pushes, overload and faults."""

import argparse
import asyncio
import gc
import math
import resource
import statistics
import tempfile
from pathlib import Path

from bench.load import first_answer
from bench.load.connection import send_once, tool_call
from bench.load.faults import Faults
from bench.load.repositories import Repository
from bench.load.server import SERVICES, Server
from bench.load.traffic import Phase, Traffic, percentile
from bench.report import duration, megabytes, print_table

PARTS = ["steady", "first-answer", "overload", "faults"]
NOTES_A_REPOSITORY = 20
WARM_UP_SECONDS = 10
# Of the last fifth of the run over the second.
FLAT_GROWTH = 1.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="holds repositories, bare or not")
    parser.add_argument("--agents", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=600, help="with pushes")
    parser.add_argument("--quiet-seconds", type=int, default=120, help="without, before them")
    parser.add_argument("--push-interval", type=float, default=2, help="in seconds")
    parser.add_argument("--overload-callers", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a new folder for logs and data, left afterwards")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)


def prepare(server: Server, repositories: list[Repository], agents: int) -> Traffic:
    for repository in repositories:
        server.run("repo", "add", repository.url, "--name", repository.name, "--wait")
        repository.choose_functions(server)
        for function in repository.functions[:NOTES_A_REPOSITORY]:
            note = repository.note(f"`{function['name']}` must stay compatible with old clients.")
            assert send_once(server.http_port, tool_call(server.admin_token, note)).answered
    print(", ".join(f"{each.name} ({each.files} files)" for each in repositories), end="\n\n")
    create = ("token", "create", "--grant", "read", "--")
    tokens = [server.run(*create, f"agent-{number}").split()[0] for number in range(agents)]
    return Traffic(server, repositories, tokens)


def print_latencies(title: str, phases: dict[str, Phase], kinds: bool = True) -> None:
    rows = []
    for name, phase in phases.items():
        groups = [(name, phase.all_seconds, sum(phase.errors.values()))]
        groups += [
            (f"… {kind}", values, 0) for kind, values in sorted(phase.seconds.items()) if kinds
        ]
        for label, values, errors in groups:
            times = [duration(percentile(values, share)) for share in (0.5, 0.99, 1)]
            rows.append([label, len(values), *times, errors if label == name else ""])
    print_table([title, "Calls", "p50", "p99", "Slowest", "Errors"], rows)
    for phase in phases.values():
        for error, count in phase.errors.most_common(5):
            print(f"{count} times: {error}\n")


def fifths(samples: list[int]) -> list[float]:
    ends = [len(samples) * i // 5 for i in range(6)]
    return [statistics.median(samples[ends[i] : max(ends[i + 1], ends[i] + 1)]) for i in range(5)]


def catches_up(server: Server, repository: Repository) -> bool:
    faults = Faults(server, repository)
    try:
        faults.wait_for_last_push(seconds=30)
    except TimeoutError:
        commit = repository.commits[repository.pushed]
        print(f"{repository.name} is at {commit}, and answers {faults.search().body!r}\n")
        return False
    return True


def steady(traffic: Traffic, arguments: argparse.Namespace) -> dict[str, bool]:
    warm_up = asyncio.run(traffic.steady(WARM_UP_SECONDS))
    quiet = asyncio.run(traffic.steady(arguments.quiet_seconds))
    busy = asyncio.run(traffic.steady(arguments.seconds, arguments.push_interval))
    print_latencies("First questions", {"warm-up": warm_up}, kinds=False)
    print_latencies(
        f"{arguments.agents} agents", {"no indexing": quiet, f"{busy.pushes} pushes": busy}
    )
    print("p99 in each tenth of the run:", ", ".join(map(duration, busy.p99_in_parts(10))), "\n")
    memory = {service: fifths(busy.memory[service]) for service in SERVICES}
    print_table(
        ["Service", "Cores, no indexing", "Cores, pushes", "Memory in each fifth of the run"],
        [
            [
                name,
                f"{quiet.cores[name]:.2f}",
                f"{busy.cores[name]:.2f}",
                ", ".join(map(megabytes, memory.get(name, []))),
            ]
            for name in busy.cores
        ],
    )
    behind = [each.name for each in traffic.repositories if not catches_up(traffic.server, each)]
    ratio = percentile(busy.all_seconds, 0.99) / percentile(quiet.all_seconds, 0.99)
    growth = sum(sizes[4] for sizes in memory.values()) / sum(sizes[1] for sizes in memory.values())
    return {
        "No errors": not (warm_up.errors or quiet.errors or busy.errors),
        ", but ".join(["Every push is in the answers", *behind]): not behind,
        f"Memory flat: {growth - 1:+.1%} from the second fifth to the last": growth <= FLAT_GROWTH,
        f"p99 within 5x of p99 with no indexing: {ratio:.2f}x": ratio <= 5,
    }


def overload(traffic: Traffic, callers: int) -> dict[str, bool]:
    burst = asyncio.run(traffic.overload(callers, seconds=10))
    after = asyncio.run(traffic.steady(5))
    print_latencies(f"{callers} callers at once", {"overload": burst})
    print_latencies("Straight afterwards", {"agents": after}, kinds=False)
    refused = burst.seconds["refused"]
    quick = bool(refused) and not burst.errors and percentile(refused, 0.99) < 1
    return {
        "Overload is refused quickly, as retryable": quick,
        "Service recovers": not after.errors,
    }


def measure(traffic: Traffic, arguments: argparse.Namespace) -> dict[str, bool]:
    targets: dict[str, bool] = {}
    largest = max(traffic.repositories, key=lambda each: each.files)
    if "steady" in arguments.parts:
        targets |= steady(traffic, arguments)
    if "first-answer" in arguments.parts:
        factor = first_answer.compare(traffic.server, largest)
        targets[f"A new clone's first answer 5x sooner: {factor:.1f}x"] = factor >= 5
    if "overload" in arguments.parts:
        targets |= overload(traffic, arguments.overload_callers)
    if "faults" in arguments.parts:
        faults = Faults(traffic.server, largest)
        targets["Code answers go on without knowledge, and say so"] = faults.without_knowledge()
        targets["Any killed service recovers with nothing lost"] = faults.kill_each()
        targets["A full disk refuses writes and corrupts nothing"] = faults.full_disk()
    return targets


def run(arguments: argparse.Namespace) -> int:
    sources = sorted(path.absolute() for path in arguments.folder.iterdir() if path.is_dir())
    pushes = math.ceil(arguments.seconds / arguments.push_interval / len(sources)) + len(SERVICES)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as scratch:
        origins = Path(arguments.keep or scratch).resolve() / "origins"
        origins.mkdir(parents=True)
        repositories = [Repository(source, origins, pushes) for source in sources]
        server = Server(origins.parent, origins)
        try:
            server.start()
            traffic = prepare(server, repositories, arguments.agents)
            gc.freeze()  # A long collection here would count as the server's time.
            targets = measure(traffic, arguments)
        finally:
            server.stop()
    print_table(
        ["Target", "Met"], [[name, "yes" if met else "NO"] for name, met in targets.items()]
    )
    return 0 if all(targets.values()) else 1
