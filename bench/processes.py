"""Measures every process that a tool starts, those that detach themselves too."""

import contextlib
import ctypes
import os
import resource
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
SAMPLE_SECONDS = 0.1
QUIET_SECONDS = 1.5


def adopt_orphans() -> None:
    """Makes background processes stay this one's descendants."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def descendants(pid: int = os.getpid()) -> Iterator[int]:
    with contextlib.suppress(OSError):
        for task in os.listdir(f"/proc/{pid}/task"):
            with contextlib.suppress(OSError):
                for child in Path(f"/proc/{pid}/task/{task}/children").read_text().split():
                    yield int(child)
                    yield from descendants(int(child))


def stat_fields() -> Iterator[list[str]]:
    """/proc/PID/stat of each descendant, from its third field on."""
    for pid in descendants():
        with contextlib.suppress(OSError):
            yield Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()


def resident_bytes(field: str = "VmRSS:") -> int:
    total = 0
    for pid in descendants():
        with contextlib.suppress(OSError, IndexError):
            status = Path(f"/proc/{pid}/status").read_text()
            total += 1024 * int(status.split(field)[1].split()[0])
    return total


def cpu_seconds() -> float:
    """Of all descendants so far, living or ended."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    ticks = sum(int(value) for fields in stat_fields() for value in fields[11:15])
    return ended.ru_utime + ended.ru_stime + ticks / os.sysconf("SC_CLK_TCK")


def wait_until_idle() -> None:
    while True:
        before = cpu_seconds()
        time.sleep(QUIET_SECONDS)
        if cpu_seconds() - before < 0.03:
            return


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[threading.Event]:
    """Kills all descendants once the time is up, and sets the event that it yields."""
    is_up = threading.Event()

    def end_all() -> None:
        is_up.set()
        for pid in list(descendants()):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    timer = threading.Timer(seconds, end_all)
    timer.start()
    try:
        yield is_up
    finally:
        timer.cancel()


@dataclass
class Usage:
    wall: float
    cpu: float
    peak_memory: int


def measure(work: Callable[[], object]) -> Usage:
    """CPU and memory count until everything is idle; wall time, until `work` returns."""
    samples = [0]
    done = threading.Event()

    def sample() -> None:
        while not done.wait(SAMPLE_SECONDS):
            # The kernel keeps each process's peak, so rare samples miss nothing that lives on.
            samples.append(resident_bytes("VmHWM:"))

    sampler = threading.Thread(target=sample)
    cpu_before = cpu_seconds()
    sampler.start()
    try:
        wall = timed(work)
        wait_until_idle()
    finally:
        done.set()
        sampler.join()
    return Usage(wall, cpu_seconds() - cpu_before, max(samples))


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
