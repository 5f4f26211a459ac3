"""Merging graphs by label, and PageRank over the result."""

from dataclasses import dataclass

import numpy as np

from ..errors import SettingError
from .triples import INSTANCE, GraphLike, Triples, triples_of


@dataclass(frozen=True)
class LabelGraph:
    """A graph with one node for each concept or constant. Edges are (source, role, target)."""

    labels: list[str]
    edges: list[tuple[str, str, str]]


def merge(*graphs: GraphLike | Triples) -> LabelGraph:
    """Return the union of the graphs, in which nodes with one label, constants included, are one.

    >>> merge("(s / see-01 :ARG0 (b / boy))", "(r / run-02 :ARG0 (b / boy))").labels
    ['boy', 'run-02', 'see-01']
    """
    labels, edges = set[str](), set[tuple[str, str, str]]()
    for graph in map(triples_of, graphs):
        concepts = graph.concepts
        labels.update(value for _, _, value in graph.attributes)
        edges.update((concepts[source], role, concepts[t]) for source, role, t in graph.edges)
        edges.update((concepts[i], role, x) for i, role, x in graph.attributes if role != INSTANCE)
    return LabelGraph(sorted(labels), sorted(edges))


def pagerank(graph: LabelGraph, damping: float = 0.85) -> dict[str, float]:
    """Return each label's PageRank.

    The ranks sum to 1. A node with no outgoing edges spreads its rank over all nodes.
    """
    if not 0 <= damping < 1:
        raise SettingError(f"`damping` is {damping!r}. Give a number from 0 up to, but not, 1.")
    index, size = {label: i for i, label in enumerate(graph.labels)}, len(graph.labels)
    links = np.zeros((size, size))
    for source, _, target in graph.edges:
        links[index[target], index[source]] += 1
    ranks = np.linalg.solve(
        np.eye(size) - damping * links / links.sum(0).clip(min=1), np.ones(size)
    )
    return dict(zip(graph.labels, (ranks / ranks.sum()).tolist(), strict=True))
