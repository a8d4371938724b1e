"""What a process holds, read from /proc, and whether that stays flat."""

import os
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

PARTS = 6


@dataclass(frozen=True)
class Gauge:
    name: str
    # Growth is a fault only past both.
    share: float
    amount: float


GAUGES = [
    Gauge("Memory, MB", share=0.10, amount=5),
    Gauge("File handles", share=0.10, amount=12),
    Gauge("Threads", share=0.10, amount=4),
    Gauge("Watched folders", share=0.01, amount=20),
]


def read_gauges(pid: int) -> list[float]:
    process = Path(f"/proc/{pid}")
    # Pages of files are left out: the system takes them back at will, which would hide growth.
    resident, of_files = map(int, (process / "statm").read_text().split()[1:3])
    handles = list((process / "fdinfo").iterdir())
    watches = 0
    for handle in handles:
        try:
            watches += handle.read_text().count("inotify wd:")
        except OSError:
            continue
    threads = len(os.listdir(process / "task"))
    return [(resident - of_files) * os.sysconf("SC_PAGESIZE") / 1e6, len(handles), threads, watches]


def cpu_seconds_of(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def medians_by_part(values: Sequence[float]) -> list[float]:
    size = len(values) / PARTS
    return [statistics.median(values[int(n * size) : int((n + 1) * size)]) for n in range(PARTS)]


def is_flat(gauge: Gauge, medians: Sequence[float]) -> bool:
    """Compares the last part with the second, since caches fill during the first."""
    return medians[-1] - medians[1] <= max(gauge.share * medians[1], gauge.amount)
