"""Smatch (Cai and Knight, 2013): the F-score of triples under the best mapping of variables.

>>> smatch("(s / see-01 :ARG0 (b / boy))", "(x / boy :ARG0-of (y / see-01))", root=False).f1
1.0
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from .assignment import Problem, check_limits, solve, solve_exactly
from .triples import ROOT, GraphLike, Triples, triples_of


@dataclass(frozen=True)
class Smatch:
    """`mapping` takes the first graph's variables to the second's, where they match a triple.

    `matched` triples are out of `sizes`, the two graphs' counts. Sum these for a corpus score.
    """

    matched: int
    sizes: tuple[int, int]
    mapping: dict[str, str]

    @property
    def precision(self) -> float:
        return self.matched / self.sizes[0]

    @property
    def recall(self) -> float:
        return self.matched / self.sizes[1]

    @property
    def f1(self) -> float:
        return 2 * self.matched / sum(self.sizes)


def _colours(graph: Triples) -> list[int]:
    """Ranks that tell nodes apart by their surroundings, whatever order they were written in."""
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
    """The graph with its nodes in a standard order, so that its layout cannot sway the search."""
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
