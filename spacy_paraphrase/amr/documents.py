"""A graph as text with its alignments, and the joining of several sentences' graphs."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import penman
from penman.models.amr import model
from penman.surface import Alignment

from ..errors import GraphError
from .anchored import AnchoredGraph, quoted, to_tree
from .reading import MAX_DEPTH, read_tree
from .triples import triples_of

EMPTY = "(a / amr-empty)"


class Amr(NamedTuple):
    """PENMAN text, and for each variable the tokens that it came from."""

    text: str
    alignments: dict[str, list[int]]

    @classmethod
    def of(cls, graph: AnchoredGraph) -> "Amr":
        """Return the written form of an anchored graph."""
        tree, alignments = to_tree(graph)
        return cls(penman.format(tree, indent=4), alignments)

    @classmethod
    def unparsed(cls, text: str, size: int) -> "Amr":
        """Return one node that quotes the text, so that two unparsed texts do not look alike."""
        return cls(f"(s / string-entity\n    :value {quoted(text)})", {"s": list(range(size))})

    def moved(self, places: Sequence[int]) -> "Amr":
        """Return the same graph, for a text in which token `i` stands at `places[i]`."""
        return Amr(self.text, {v: [places[i] for i in at] for v, at in self.alignments.items()})

    def graph(self) -> penman.Graph:
        """Return penman's graph, in which `penman.surface.alignments` finds the tokens."""
        graph = penman.decode(self.text, model=model)
        for triple in graph.instances():
            if tokens := self.alignments.get(triple.source):
                graph.epidata[triple].insert(0, Alignment(tuple(tokens), prefix="e."))
        return graph


def _renamed(node: Any, names: dict[str, str]) -> Any:
    def target(role: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return _renamed(value, names)
        return value if role == "/" else re.sub(r"^[^~]+", lambda m: names.get(m[0], m[0]), value)

    return names[node[0]], [(role, target(role, value)) for role, value in node[1]]


def join(parts: Sequence[tuple[int, Amr]]) -> Amr:
    """Return one graph for sentences that start at these tokens.

    Several sentences go under a `multi-sentence` node.
    """
    if not parts:
        return Amr(EMPTY, {"a": []})
    if len(parts) == 1:
        offset, (text, alignments) = parts[0]
        return Amr(
            text, {name: [offset + i for i in tokens] for name, tokens in alignments.items()}
        )
    branches: list[tuple[str, Any]] = [("/", "multi-sentence")]
    alignments = {"m": [offset for offset, _ in parts]}
    for number, (offset, amr) in enumerate(parts, 1):
        tree = penman.parse(amr.text)
        names = {variable: f"s{number}{variable}" for variable, _ in tree.nodes()}
        if any(name[0].isdigit() for name in names):  # s1 + 1a would equal s11 + a
            names = {variable: f"s{number}_{variable}" for variable in names}
        branches.append((f":snt{number}", _renamed(tree.node, names)))
        alignments |= {
            names[v]: [offset + i for i in tokens] for v, tokens in amr.alignments.items()
        }
    return Amr(penman.format(penman.Tree(("m", branches)), indent=4), alignments)


def checked(graph: str | penman.Graph) -> str:
    """Return a caller's graph as PENMAN text, or raise a GraphError if it is malformed."""
    if isinstance(graph, penman.Graph):
        triples_of(graph)
        try:
            graph = penman.encode(graph, indent=4, model=model)
        except (penman.PenmanError, RecursionError) as error:
            raise GraphError(
                f"The graph cannot be written as PENMAN ({error}). "
                f"Connect all its nodes, in at most {MAX_DEPTH} levels."
            ) from None
    read_tree(graph)
    return graph.removeprefix("\ufeff")
