"""AMR graphs as outlines, side by side, with what matches and what differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ..results import Verdict
from . import fill, text_width

if TYPE_CHECKING:
    from ..amr.scoring import Smatch

# A value is in both graphs, has another concept in the other, is in this one alone, or is "plain"
# because there is no other graph.
State = Literal["same", "changed", "alone", "plain"]

_FONT_SIZE, _ROLE_FONT_SIZE = 14, 12  # in pixels, like the distances below
_ROW, _INDENT, _PADDING, _BETWEEN = 30, 20, 8, 90


@dataclass
class Line:
    """A role with its value: a node, a constant, or a node that is drawn elsewhere (`again`)."""

    parent: "Line | None"
    role: str
    text: str
    variable: str | None = None
    again: bool = False
    state: State = "plain"
    role_differs: bool = False
    x: int = 0
    y: int = 0

    @property
    def left(self) -> int:
        """The x at which the value's box begins, after the role."""
        return self.x + (text_width(self.role, _ROLE_FONT_SIZE) + _PADDING if self.role else 0)

    @property
    def right(self) -> int:
        """The x at which the value's box ends."""
        return self.left + text_width(self.text, _FONT_SIZE) + 2 * _PADDING


def outline(graph: str) -> list[Line]:
    """Return the lines of a PENMAN graph from top to bottom, each with its parent."""
    from ..amr.reading import read_tree
    from ..amr.triples import bare

    tree = read_tree(graph)
    concepts = {variable: bare(branches[0][1]) for variable, branches in tree.nodes()}

    def lines(node: Any, role: str, parent: Line | None) -> Iterator[Line]:
        yield (line := Line(parent, role, concepts[node[0]], node[0]))
        for role, value in node[1][1:]:
            if isinstance(value, tuple):
                yield from lines(value, bare(role), line)
            elif (value := bare(value)) in concepts:
                yield Line(line, bare(role), f"↩ {concepts[value]}", value, again=True)
            else:
                yield Line(line, bare(role), value)

    return list(lines(tree.node, "", None))


def _triple(line: Line, names: Any) -> tuple[Any, ...]:
    """Return the line's triple as Smatch counts it, with its variables renamed by `names`."""
    from ..amr.anchored import unquoted
    from ..amr.roles import forward

    source = names(line.parent and line.parent.variable)
    if line.variable:
        return forward(source, line.role.lower(), names(line.variable))
    return source, line.role.lower(), ("constant", unquoted(line.text).lower())


def mark(lines: Sequence[Line], others: Sequence[Line], mapping: dict[str, str]) -> None:
    """Set the state of each line by the other graph's, given Smatch's mapping of variables."""
    concepts = {line.variable: line.text.lower() for line in others if not line.again}
    theirs = {_triple(line, str) for line in others if line.parent}
    for line in lines:
        line.role_differs = bool(line.parent) and _triple(line, mapping.get) not in theirs
        if not line.variable or line.again:
            line.state = "alone" if line.role_differs else "same"
        elif line.variable in mapping:
            line.state = (
                "same" if concepts[mapping[line.variable]] == line.text.lower() else "changed"
            )
        else:
            line.state = "alone"


def draw_graphs(
    graphs: Sequence[str],
    texts: Sequence[str],
    match: "Smatch | None" = None,
    verdict: Verdict | None = None,
) -> str:
    """Return the HTML of one graph, or of two that are compared."""
    from ..amr.scoring import smatch

    sides, starts, links = [outline(graph) for graph in graphs], [_PADDING], []
    for lines in sides:
        for number, line in enumerate(lines):
            line.x = line.parent.left + _INDENT if line.parent else starts[-1]
            line.y = _ROW * number + _ROW // 2
        starts.append(max(line.right for line in lines) + _BETWEEN)
    if len(sides) == 2:
        match = match or smatch(*graphs)
        mark(sides[0], sides[1], match.mapping)
        mark(sides[1], sides[0], {b: a for a, b in match.mapping.items()})
        nodes = [{line.variable: line for line in lines if not line.again} for lines in sides]
        links = [(nodes[0][a], nodes[1][b]) for a, b in match.mapping.items()]
    return fill(
        "graphs",
        texts=texts,
        lines=[line for lines in sides for line in lines],
        links=links,
        bend=links and (starts[1] - _BETWEEN + _PADDING, starts[1] - _PADDING),
        size=(starts[-1] - _BETWEEN + _PADDING, _ROW * max(map(len, sides), default=0)),
        match=match,
        verdict=verdict,
    )
