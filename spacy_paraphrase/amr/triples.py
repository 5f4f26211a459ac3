"""A graph as sets of triples, with nothing left of how it was written."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import penman

from ..errors import GraphError
from .anchored import unquoted
from .reading import MAX_NODES, MAX_TRIPLES, check_size, read_tree
from .roles import forward

INSTANCE, ROOT = ":instance", ":root"

GraphLike: TypeAlias = str | penman.Graph


class Triples(NamedTuple):
    """A graph whose nodes are indices into `variables`, with all its labels in lower case.

    `attributes` hold each node's concept, under INSTANCE, and its constants.
    """

    variables: list[str]
    attributes: list[tuple[int, str, str]]
    edges: list[tuple[int, str, int]]
    top: int

    @property
    def size(self) -> int:
        """The number of triples."""
        return len(self.attributes) + len(self.edges)

    @property
    def concepts(self) -> dict[int, str]:
        """Each node's concept."""
        return {node: value for node, role, value in self.attributes if role == INSTANCE}


def bare(text: str) -> str:
    """Return a PENMAN token without an alignment mark such as ~e.3."""
    return text if "~" not in text or text.endswith('"') else text.rpartition("~")[0]


def _written(text: str) -> tuple[str, list[tuple[str, str, Any]]]:
    tree = read_tree(text)
    return tree.node[0], [
        (
            variable,
            INSTANCE if role == "/" else bare(role),
            t[0] if isinstance(t, tuple) else bare(t),
        )
        for variable, branches in tree.nodes()
        for role, t in branches
    ]


def _collect(top: Any, triples: Iterable[tuple[str, str, Any]]) -> Triples:
    triples = list(triples)
    indices = {
        variable: i
        for i, variable in enumerate(dict.fromkeys(t[0] for t in triples if t[1] == INSTANCE))
    }
    check_size("nodes", len(indices), MAX_NODES)
    attributes, edges = set(), set()
    for source, role, target in [*triples, (top, ROOT, "")]:
        if source not in indices or target is None:
            raise GraphError(
                f"The graph is empty, or its node {source!r} lacks a concept or a role's value. "
                "Give every variable an :instance triple, and every triple a target."
            )
        if role != INSTANCE and target in indices:
            edges.add(forward(indices[source], role.lower(), indices[target]))
        elif role != ROOT or target:
            attributes.add((indices[source], role.lower(), unquoted(str(target)).lower()))
    return Triples(list(indices), sorted(attributes), sorted(edges), indices[top])


def triples_of(graph: GraphLike | Triples) -> Triples:
    """Return a graph's triples. Inverse roles are turned round, and a repeat counts once."""
    if isinstance(graph, Triples):
        return graph
    if isinstance(graph, penman.Graph):
        check_size("triples", len(graph.triples), MAX_TRIPLES)
        return _collect(graph.top, graph.triples)
    return _collect(*_written(graph))
