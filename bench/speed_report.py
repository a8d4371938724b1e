"""The figures of the speed benchmark, and how they stand against the project's targets."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bench.processes import Usage
from bench.report import duration, megabytes, print_table
from bench.text_search import HEADER, TextSearchTimes


@dataclass
class Figures:
    """One tool on one folder. Times are in seconds, and None where it gave no answer."""

    name: str
    cold: Usage
    # Why the index was not finished. `cold` is then what the tool had used so far.
    trouble: str = ""
    disk: int | None = None
    callers: float | None = None
    search: float | None = None
    context: float | None = None
    context_bytes: float = 0


@dataclass
class FolderFigures:
    name: str
    # Of the code that is parsed.
    files: int
    lines: int
    bare: Usage
    codelore: Figures
    text_search: TextSearchTimes
    save_to_answer: float
    rivals: list[Figures] = field(default_factory=list)


def row_of(tool: Figures) -> list[str]:
    cpu, peak = duration(tool.cold.cpu), megabytes(tool.cold.peak_memory)
    if tool.trouble:
        return [tool.name, f"over {cpu}", tool.trouble, f"over {peak}", "", "", "", ""]
    times = [
        duration(time) if time else "none" for time in (tool.callers, tool.search, tool.context)
    ]
    if tool.context:
        times[-1] += f", {tool.context_bytes / 1000:.1f} KB"
    return [tool.name, cpu, duration(tool.cold.wall), peak, megabytes(tool.disk or 0), *times]


def print_folder(folder: FolderFigures) -> None:
    print(f"{folder.name}: {folder.lines:,} lines of code in {folder.files:,} files\n")
    bare = ["Bare parsing", duration(folder.bare.cpu), duration(folder.bare.wall)] + [""] * 5
    print_table(
        ["", "Index, CPU", "Index, wall", "Peak memory", "Disk", "Callers", "Search", "Context"],
        [bare, *map(row_of, [folder.codelore, *folder.rivals])],
    )
    text = folder.text_search
    print_table(HEADER, [*text.rows, ["The first search", "", duration(text.first), "", ""]])
    print(f"Save to answer: {duration(folder.save_to_answer)}\n", flush=True)


def at_most(what: str, measured: float, target: float, is_bound: bool = False) -> list[str]:
    """With `is_bound`, the true figure is below the one measured."""
    met = "yes" if measured <= target else "unknown" if is_bound else "no"
    return [what, f"at most {target:g}", f"{'under ' if is_bound else ''}{measured:.2f}", met]


def targets_within(folder: FolderFigures, is_smallest: bool) -> Iterator[list[str]]:
    ours, name = folder.codelore.cold, folder.name
    yield at_most(f"{name}: index CPU / bare parsing", ours.cpu / folder.bare.cpu, 2)
    if rivals := [rival for rival in folder.rivals if rival.trouble != "failed"]:
        fastest = min(rivals, key=lambda rival: rival.cold.cpu)
        ratio = ours.cpu / fastest.cold.cpu
        yield at_most(f"{name}: index CPU / {fastest.name}", ratio, 0.2, bool(fastest.trouble))
        if is_smallest:
            lean = min(rivals, key=lambda rival: rival.cold.peak_memory)
            ratio = ours.peak_memory / lean.cold.peak_memory
            yield at_most(f"{name}: peak memory / {lean.name}", ratio, 0.5, bool(lean.trouble))
    text = folder.text_search
    yield at_most(f"{name}: text search / ripgrep", text.codelore / text.ripgrep, 0.1)


def targets_between(small: FolderFigures, large: FolderFigures) -> Iterator[list[str]]:
    """Costs are scaled to ten times the lines. The times of questions are compared as they are."""
    size = large.lines / small.lines
    before, after = small.codelore, large.codelore
    for what, ratio, target in [
        ("index CPU", after.cold.cpu / before.cold.cpu, 12),
        ("index wall time", after.cold.wall / before.cold.wall, 12),
        ("peak memory", after.cold.peak_memory / before.cold.peak_memory, 10),
    ]:
        yield at_most(f"{large.name}: {what} for ten times the lines", ratio * 10 / size, target)
    for what, first, second in [
        ("callers", before.callers, after.callers),
        ("search", before.search, after.search),
        ("save to answer", small.save_to_answer, large.save_to_answer),
    ]:
        assert first and second
        yield at_most(f"{large.name}: {what} at {size:.1f} times the lines", second / first, 2)


def print_targets(folders: list[FolderFigures], budget: int, peak_under_budget: int) -> None:
    rows = [row for folder in folders for row in targets_within(folder, folder is folders[0])]
    rows += [row for folder in folders[1:] for row in targets_between(folders[0], folder)]
    peak = f"peak memory of {megabytes(peak_under_budget)} / a budget of {megabytes(budget)}"
    rows.append(at_most(f"{folders[-1].name}: {peak}", peak_under_budget / budget, 1))
    print_table(["Ratio", "Target", "Measured", "Met"], rows)
