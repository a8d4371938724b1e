"""Compares a tool's resolved call edges with an oracle's call sites."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from bench.accuracy.oracle import CallSite

# (caller's file, target's file, target's name)
CoarseEdge = tuple[str, str, str]


@dataclass(frozen=True)
class Edge:
    path: str
    line: int
    is_resolved: bool
    target_path: str
    target_name: str
    target_lines: range

    def reaches(self, site: CallSite) -> bool:
        return any(
            (found.path, found.name) == (self.target_path, self.target_name)
            and found.line in self.target_lines
            for found in site.declarations
        )


@dataclass
class Score:
    right: int = 0
    unjudged: int = 0
    found: int = 0
    wrong: list[tuple[str, Edge]] = field(default_factory=list)
    missed: list[tuple[str, CallSite]] = field(default_factory=list)

    @property
    def sites(self) -> int:
        return self.found + len(self.missed)

    @property
    def precision(self) -> float:
        return self.right / max(self.right + len(self.wrong), 1)

    @property
    def recall(self) -> float:
        return self.found / max(self.sites, 1)


def is_cross_file(site: CallSite) -> bool:
    return all(found.path != site.path for found in site.declarations)


def kind_of_miss(site: CallSite, edges: list[Edge]) -> str:
    if any(edge.reaches(site) for edge in edges):
        cause = "only possible"
    elif any(edge.is_resolved and edge.target_name == site.name for edge in edges):
        cause = "another target"
    else:
        cause = "no edge"
    return f"{'method' if site.is_method else 'plain'} call, {cause}"


def score_exact(
    sites: list[CallSite],
    edges: list[Edge],
    counts_site: Callable[[CallSite], bool] = lambda _: True,
    counts_edge: Callable[[Edge, list[CallSite]], bool] = lambda _, __: True,
) -> Score:
    """Call site to exact declaration, in the files that the oracle saw.

    A resolved edge is right if a call on its line names its target. It is not judged if it may
    belong to a call that the oracle cannot judge. Any other is wrong, also on a line with no call.
    """
    files = {site.path for site in sites}
    sites_at: defaultdict[tuple[str, int], list[CallSite]] = defaultdict(list)
    edges_at: defaultdict[tuple[str, int], list[Edge]] = defaultdict(list)
    for site in sites:
        sites_at[site.path, site.line].append(site)
    score = Score()
    for edge in edges:
        edges_at[edge.path, edge.line].append(edge)
        on_line = sites_at[edge.path, edge.line]
        suspects = [site for site in on_line if site.name == edge.target_name] or on_line
        if not edge.is_resolved or edge.path not in files or not counts_edge(edge, suspects):
            continue
        if any(edge.reaches(site) for site in on_line):
            score.right += 1
        elif any(not site.is_judged for site in suspects):
            score.unjudged += 1
        elif not suspects:
            score.wrong.append(("no call on the line", edge))
        else:
            inside = any(site.declarations for site in suspects)
            score.wrong.append(("another declaration" if inside else "external call", edge))
    for site in sites:
        if not site.is_judged or not site.declarations or not counts_site(site):
            continue
        on_line_edges = edges_at[site.path, site.line]
        if any(edge.is_resolved and edge.reaches(site) for edge in on_line_edges):
            score.found += 1
        else:
            score.missed.append((kind_of_miss(site, on_line_edges), site))
    return score


def score_coarse(sites: list[CallSite], edges: Iterable[CoarseEdge]) -> tuple[float, float]:
    """Precision and recall over distinct (caller's file, target's file, target's name)."""
    files = {site.path for site in sites}
    unjudged = {(site.path, site.name) for site in sites if not site.is_judged}
    # Any declaration of what is called will do.
    wanted = {
        frozenset((site.path, found.path, found.name) for found in site.declarations)
        for site in sites
        if site.is_judged and site.declarations
    }
    acceptable = set().union(*wanted)
    given = {
        edge
        for edge in edges
        if edge[0] in files and (edge in acceptable or (edge[0], edge[2]) not in unjudged)
    }
    found = sum(1 for alternatives in wanted if alternatives & given)
    return len(given & acceptable) / max(len(given), 1), found / max(len(wanted), 1)
