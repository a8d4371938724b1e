"""Agents that ask on a fixed schedule, pushes beside them, and a burst past the server's limits."""

import asyncio
import itertools
import os
import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bench.load.connection import Connection, Reply, tool_call
from bench.load.repositories import Repository
from bench.load.server import SERVICES, Server

SAMPLE_SECONDS = 2


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))] if values else 0


def cpu_seconds(server: Server) -> dict[str, float]:
    """Where the machine's time went. A virtual machine's host steals what it gives to others."""
    ticks = Path("/proc/stat").read_text().split(maxsplit=9)
    return {service: server.cpu_seconds(service) for service in SERVICES} | {
        "(the agents)": time.process_time(),
        "(idle)": (int(ticks[4]) + int(ticks[5])) / os.sysconf("SC_CLK_TCK"),
        "(stolen)": int(ticks[8]) / os.sysconf("SC_CLK_TCK"),
    }


@dataclass
class Phase:
    # By the kind of question, and by the second in which it was due.
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    timeline: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    memory: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    cores: dict[str, float] = field(default_factory=dict)
    pushes: int = 0

    @property
    def all_seconds(self) -> list[float]:
        return list(itertools.chain(*self.seconds.values()))

    def p99_in_parts(self, count: int) -> list[float]:
        parts: dict[int, list[float]] = defaultdict(list)
        for second, values in sorted(self.timeline.items()):
            parts[second * count // len(self.timeline)] += values
        return [percentile(values, 0.99) for values in parts.values()]

    def note_error(self, reply: Reply) -> None:
        self.errors[f"{reply.status} {reply.body[:200].decode(errors='replace')}"] += 1


class Traffic:
    """Each agent has its own token and connection, and works on one repository."""

    def __init__(self, server: Server, repositories: list[Repository], tokens: list[str]) -> None:
        self.server = server
        self.repositories = repositories
        self.tokens = tokens
        self.chance = random.Random(0)

    async def ask(self, agent: int, start: float, seconds: int, phase: Phase) -> None:
        """Time counts from when a question was due, so a stall is charged to all that it delays."""
        questions = self.repositories[agent % len(self.repositories)].questions(self.chance)
        connection = Connection(self.server.http_port)
        first = start + self.chance.random()
        for second, question in zip(range(seconds), questions, strict=False):
            await asyncio.sleep(first + second - time.monotonic())
            reply = await connection.send(tool_call(self.tokens[agent], question))
            waited = time.monotonic() - first - second
            phase.seconds[question[0]].append(waited)
            phase.timeline[second].append(waited)
            if not reply.answered:
                phase.note_error(reply)
        connection.close()

    async def push(self, start: float, seconds: int, interval: float, phase: Phase) -> None:
        connection = Connection(self.server.http_port)
        turns = zip(range(int(seconds / interval)), itertools.cycle(self.repositories))
        for turn, repository in turns:
            await asyncio.sleep(start + turn * interval - time.monotonic())
            webhook = await asyncio.to_thread(repository.push, self.server.webhook_secret)
            reply = await connection.send(webhook)
            phase.pushes += 1
            if reply.status // 100 != 2:
                phase.note_error(reply)
        connection.close()

    async def sample_memory(self, seconds: int, phase: Phase) -> None:
        for _ in range(max(1, seconds // SAMPLE_SECONDS)):
            await asyncio.sleep(SAMPLE_SECONDS)
            for service in SERVICES:
                phase.memory[service].append(self.server.own_bytes(service))

    async def steady(self, seconds: int, push_interval: float = 0) -> Phase:
        phase = Phase()
        before = cpu_seconds(self.server)
        start = time.monotonic()
        work = [self.ask(agent, start, seconds, phase) for agent in range(len(self.tokens))]
        work.append(self.sample_memory(seconds, phase))
        if push_interval:
            work.append(self.push(start, seconds, push_interval, phase))
        await asyncio.gather(*work)
        for name, used in cpu_seconds(self.server).items():
            phase.cores[name] = (used - before[name]) / (time.monotonic() - start)
        return phase

    async def overload(self, callers: int, seconds: int) -> Phase:
        """Each caller asks again at once, or a second after a refusal, as Retry-After says."""
        phase = Phase()
        repository = max(self.repositories, key=lambda each: each.files)
        questions = repository.questions(self.chance)
        connections = [Connection(self.server.http_port) for _ in range(callers)]
        for connection in connections:
            await connection.open()
        end = time.monotonic() + seconds

        async def call(connection: Connection, token: str) -> None:
            await asyncio.sleep(self.chance.random())
            while (start := time.monotonic()) < end:
                reply = await connection.send(tool_call(token, next(questions)))
                outcome = "refused" if reply.retryable else "answered"
                phase.seconds[outcome].append(time.monotonic() - start)
                if not reply.answered and not reply.retryable:
                    phase.note_error(reply)
                await asyncio.sleep(0 if reply.answered else 1)
            connection.close()

        await asyncio.gather(*map(call, connections, itertools.cycle(self.tokens)))
        return phase
