"""Smatch (Cai and Knight, 2013): the F-score of triples under the best mapping of variables.

Finding that mapping is a `Problem`, which `solve` answers quickly and `solve_exactly` with proof.

>>> smatch("(s / see-01 :ARG0 (b / boy))", "(x / boy :ARG0-of (y / see-01))", root=False).f1
1.0
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import GraphError
from ..runtime.loading import imported
from .triples import ROOT, GraphLike, Triples, triples_of

MAX_EDGE_PAIRS = 500_000
MAX_EXACT_NODES = 100
EXACT_SECONDS = 60

_STEPS, _PATIENCE = 60, 6
_REMEDY = "Use the default mode, or compare the graphs sentence by sentence."

Solution = tuple[int, np.ndarray]  # This holds the number of triples matched, and the chosen cells.


def _grouped(items: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, value in items:
        groups[key].append(value)
    return groups


def check_limits(first: Triples, second: Triples, exact: bool) -> None:
    """Raise a GraphError if the graphs are too large to compare."""
    if exact and max(len(first.variables), len(second.variables)) > MAX_EXACT_NODES:
        raise GraphError(f"Exact Smatch takes up to {MAX_EXACT_NODES} nodes a graph. {_REMEDY}")
    roles = Counter(role for _, role, _ in second.edges)
    if sum(roles[role] for _, role, _ in first.edges) > MAX_EDGE_PAIRS:
        raise GraphError(
            f"The graphs have more than {MAX_EDGE_PAIRS:,} pairs of edges with the same role. "
            "Compare them sentence by sentence."
        )


class Problem(NamedTuple):
    """The search for a mapping. A cell maps one node to another, and earns `gains[cell]` alone.

    Each row of `pairs` is an edge of either graph with the same role: the cell of their sources,
    the cell of their targets, and the two edges' indices. It earns 1 if both cells are chosen.
    """

    gains: np.ndarray
    pairs: np.ndarray

    @classmethod
    def of(cls, first: Triples, second: Triples) -> "Problem":
        """Return the problem of mapping the first graph's nodes to the second's."""
        width = len(second.variables)
        gains = np.zeros((len(first.variables), width))
        holders = _grouped(((role, value), j) for j, role, value in second.attributes)
        for i, role, value in first.attributes:
            for j in holders.get((role, value), ()):
                gains[i, j] += 1
        alike = _grouped(((r, j == m), (f, j, m)) for f, (j, r, m) in enumerate(second.edges))
        pairs = [
            (i * width + j, k * width + m, e, f)
            for e, (i, role, k) in enumerate(first.edges)
            for f, j, m in alike[role, i == k]
        ]
        return cls(gains, np.array(pairs, dtype=int).reshape(-1, 4))

    def matched(self, chosen: np.ndarray) -> int:
        """Return the number of triples that match when the cells marked 1 are chosen."""
        both = chosen[self.pairs[:, 0]] @ chosen[self.pairs[:, 1]]
        return round(self.gains.ravel() @ chosen + both)


def solve(problem: Problem) -> Solution:
    """Solve by Lagrangian relaxation, which needs no restarts and mostly proves its answer best.

    Each edge pair's reward is split between its two cells. That leaves a linear assignment, whose
    value is an upper bound. The split then shifts away from cells that were chosen without their
    partners, until the bound meets the best mapping seen.
    """
    shape, gains = problem.gains.shape, problem.gains.ravel()
    cells, partners = problem.pairs[:, :2].ravel(), problem.pairs[:, 1::-1].ravel()

    def assign(rewards: np.ndarray) -> tuple[float, np.ndarray]:
        weights = gains + np.bincount(cells, rewards, gains.size)
        rows, columns = imported("scipy.optimize").linear_sum_assignment(
            weights.reshape(shape), maximize=True
        )
        chosen = np.zeros(gains.size)
        chosen[rows * shape[1] + columns] = 1
        return weights @ chosen, chosen

    shares = 0.5 + 0.5 * np.sign(gains[cells] - gains[partners])
    best: Solution = -1, gains
    bound, pace, stalled = np.inf, 1.5, 0
    for _ in range(_STEPS):
        value, chosen = assign(shares)
        # A second try also rewards the cells whose partners are already chosen.
        for tried in (chosen, assign((shares + chosen[partners]) / 2)[1]):
            if (matched := problem.matched(tried)) > best[0]:
                best = matched, tried
        stalled = 0 if value < bound - 0.01 else stalled + 1
        bound = min(bound, value)
        if bound < best[0] + 1 - 1e-6:
            break
        slope = chosen[cells] - chosen[partners]
        slope *= np.where(slope > 0, shares > 0, shares < 1)
        if not slope.any():
            break
        if stalled == _PATIENCE:
            pace, stalled = pace / 2, 0
        shares = (shares - 2 * pace * (value - best[0]) / (slope @ slope) * slope).clip(0, 1)
    return best


def solve_exactly(problem: Problem) -> Solution:
    """Solve the integer program, with a variable for each cell and one for each edge pair."""
    sparse, optimize = imported("scipy.sparse"), imported("scipy.optimize")
    (height, width), cells = problem.gains.shape, problem.gains.size

    # A node has one partner, and an edge matches through a cell at most once, if that is chosen.
    rows = [[(cell, 1) for cell in range(i * width, (i + 1) * width)] for i in range(height)]
    rows += [[(cell, 1) for cell in range(j, cells, width)] for j in range(width)]
    limits = [1] * len(rows)
    for end, side in ((0, 2), (0, 3), (1, 2), (1, 3)):
        keys = map(tuple, problem.pairs[:, [end, side]].tolist())
        for (cell, _), pairs in _grouped((key, p) for p, key in enumerate(keys)).items():
            rows.append([(cell, -1), *((cells + p, 1) for p in pairs)])
            limits.append(0)
    row, column, value = np.array([(r, *entry) for r, es in enumerate(rows) for entry in es]).T
    matrix = sparse.csr_matrix((value, (row, column)))
    rewards = np.concatenate([problem.gains.ravel(), np.ones(len(problem.pairs))])
    result = optimize.milp(
        -rewards,
        constraints=optimize.LinearConstraint(matrix, ub=limits),
        integrality=np.arange(len(rewards)) < cells,
        bounds=(0, 1),
        options={"time_limit": EXACT_SECONDS, "mip_rel_gap": 0},
    )
    if not result.success:
        raise GraphError(f"Exact Smatch found no proof in {EXACT_SECONDS} seconds. {_REMEDY}")
    chosen = result.x[:cells].round()
    return problem.matched(chosen), chosen


@dataclass(frozen=True)
class Smatch:
    """The result of comparing two graphs.

    `matched` triples are out of `sizes`, the two graphs' counts. Sum these for a corpus score.
    `mapping` takes the first graph's variables to the second's, where they match a triple.
    """

    matched: int
    sizes: tuple[int, int]
    mapping: dict[str, str]

    @property
    def precision(self) -> float:
        """The share of the first graph's triples that match."""
        return self.matched / self.sizes[0]

    @property
    def recall(self) -> float:
        """The share of the second graph's triples that match."""
        return self.matched / self.sizes[1]

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall, which is the Smatch score."""
        return 2 * self.matched / sum(self.sizes)


def _colours(graph: Triples) -> list[int]:
    """Return ranks that tell nodes apart by their surroundings, whatever their written order."""
    signatures: list[list] = [[] for _ in graph.variables]
    for node, role, value in graph.attributes:
        signatures[node].append((role, value))
    distinct = 0
    while True:
        keys = [tuple(sorted(signature)) for signature in signatures]
        ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        colours = [ranks[key] for key in keys]
        if len(ranks) == len(keys):
            return colours
        signatures = [[(0, "", colour)] for colour in colours]
        if len(ranks) == distinct:  # the rest look alike, so single one out and go on
            tied = min(colour for colour, count in Counter(colours).items() if count > 1)
            signatures[colours.index(tied)].append((1, "", 0))
        distinct = len(ranks)
        for source, role, target in graph.edges:
            signatures[source].append((2, role, colours[target]))
            signatures[target].append((3, role, colours[source]))


def _canonical(graph: Triples, root: bool) -> Triples:
    """Return the graph with its nodes in a standard order, so that layout has no effect."""
    if root:
        graph = graph._replace(attributes=[*graph.attributes, (graph.top, ROOT, "")])
    place = _colours(graph)
    return Triples(
        [variable for _, variable in sorted(zip(place, graph.variables, strict=True))],
        sorted((place[node], role, value) for node, role, value in graph.attributes),
        sorted((place[source], role, place[target]) for source, role, target in graph.edges),
        0,
    )


def match(first: Triples, second: Triples, *, root: bool = True, exact: bool = False) -> Smatch:
    """Return what `smatch` does, for graphs that have been read already."""
    check_limits(first, second, exact)
    first, second = _canonical(first, root), _canonical(second, root)
    sizes = first.size, second.size
    if first[1:] == second[1:]:
        return Smatch(first.size, sizes, dict(zip(first.variables, second.variables, strict=True)))
    swapped = first[1:] > second[1:]  # one search serves both directions, so F1 is symmetric
    left, right = (second, first) if swapped else (first, second)
    problem = Problem.of(left, right)
    matched, chosen = (solve_exactly if exact else solve)(problem)

    useful = (chosen > 0) & (problem.gains.ravel() > 0)
    cells = problem.pairs[:, :2]
    useful[cells[chosen[cells].all(1)]] = True
    rows, columns = np.nonzero(useful.reshape(problem.gains.shape))
    pairs = [(left.variables[i], right.variables[j]) for i, j in zip(rows, columns, strict=True)]
    return Smatch(matched, sizes, dict(sorted((b, a) if swapped else (a, b) for a, b in pairs)))


def smatch(
    first: GraphLike, second: GraphLike, *, root: bool = True, exact: bool = False
) -> Smatch:
    """Compare two graphs, each PENMAN text or a `penman.Graph`. Precision is that of the first.

    `root` counts one more triple, which matches when the tops map to each other.
    `exact` solves an integer program. The default is much faster and nearly always agrees.
    """
    return match(triples_of(first), triples_of(second), root=root, exact=exact)
