"""The form in which the parser sees a graph: a flat list of nodes, each anchored to tokens.

Constants are nodes too, and a name with its strings is one node. A label's first character tells
them apart: `want-01`, `=5`, `=-`, `="3A"`, `@New York`.
"""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import penman

from .roles import NUMBERED, forward, inverse

CONSTANT, NAME = "=", "@"

_SPEAKERS = ("i", "you", "we")
_IGNORED = (":wiki", ":plural")
_BARE = re.compile(r"[-+]|-?\d+(\.\d+)?|imperative|expressive|interrogative")
_UNSAFE = re.compile(r'[\s"()/:~#\\=@\x00-\x1f]+')


class Node(NamedTuple):
    """A label with its tokens.

    A token has at most one primary node. A `secondary` one has no word to itself, as `person` in
    "teacher".
    """

    label: str
    tokens: tuple[int, ...] = ()
    secondary: bool = False


@dataclass
class AnchoredGraph:
    """Nodes and edges. An edge is a source's index, a role or its inverse, and a target's index."""

    nodes: list[Node]
    edges: list[tuple[int, str, int]] = field(default_factory=list)
    top: int = 0


def is_concept(label: str) -> bool:
    """Return whether a label is neither a constant nor a name."""
    return label[0] not in (CONSTANT, NAME)


def safe_concept(text: str) -> str:
    """Return `text` without the characters that mean something in PENMAN."""
    return _UNSAFE.sub("-", text).strip("-") or "thing"


def quoted(text: str) -> str:
    """Return `text` as a PENMAN string on one line."""
    return '"' + " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquoted(text: str) -> str:
    """Return the content of a PENMAN string, or any other text as it is."""
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith('"') else text


def constant(text: str) -> str:
    """Return the label of a constant. Only numbers, signs and modes go without quotes.

    >>> constant("5"), constant("3A")
    ('=5', '="3A"')
    """
    return CONSTANT + (text if _BARE.fullmatch(text) else quoted(text))


def from_tree(tree: penman.Tree) -> tuple[AnchoredGraph, dict[str, int]]:
    """Return the graph without anchors, and the index of each variable's node."""
    graph, indices = AnchoredGraph([]), {}
    for variable, branches in tree.nodes():
        label = safe_concept(branches[0][1].partition("~")[0].lower())
        strings = sorted((len(r), r, t) for r, t in branches[1:] if str(t).startswith('"'))
        if label == "name" and strings and len(strings) == len(branches) - 1:
            label = NAME + " ".join(unquoted(text) for _, _, text in strings)
        indices[variable] = len(graph.nodes)
        graph.nodes.append(Node(label))
    for variable, branches in tree.nodes():
        source = indices[variable]
        for role, target in branches[1:] if is_concept(graph.nodes[source].label) else ():
            if role in _IGNORED:
                continue
            role = re.sub(r"^(:op|:snt)\d+", r"\1", role)
            index = indices.get(target[0] if isinstance(target, tuple) else target)
            if index is None:
                index = len(graph.nodes)
                graph.nodes.append(Node(constant(unquoted(target))))
            graph.edges.append((source, role, index))
    return graph, indices


def with_cause_frames(graph: AnchoredGraph) -> AnchoredGraph:
    """Return the graph with the frame `cause-01` wherever it has the shortcut `:cause`."""
    nodes, edges = list(graph.nodes), []
    for edge in graph.edges:
        effect, role, cause = forward(*edge)
        if role == ":cause":
            edges += [(len(nodes), ":ARG0", cause), (len(nodes), ":ARG1", effect)]
            nodes.append(Node("cause-01", nodes[cause].tokens, secondary=True))
        else:
            edges.append(edge)
    return AnchoredGraph(nodes, edges, graph.top)


def with_speakers_unaligned(graph: AnchoredGraph) -> AnchoredGraph:
    """Return the graph with no tokens for an implied speaker or addressee, as in a command.

    The network finds such a node through the verb, but it is not what the verb stands for.
    """
    nodes = [
        node._replace(tokens=()) if node.secondary and node.label in _SPEAKERS else node
        for node in graph.nodes
    ]
    return AnchoredGraph(nodes, graph.edges, graph.top)


def _numbered(graph: AnchoredGraph) -> list[tuple[int, str, int]]:
    """Return the edges with forward roles, and with the items of lists numbered in word order."""
    edges, counts = [], dict[tuple[int, str], int]()
    for source, role, target in sorted(
        (forward(*edge) for edge in graph.edges), key=lambda edge: graph.nodes[edge[2]].tokens
    ):
        if role in NUMBERED:
            counts[source, role] = counts.get((source, role), 0) + 1
            role += str(counts[source, role])
        edges.append((source, role, target))
    return edges


def _layout(graph: AnchoredGraph) -> list[list[tuple[str, int, bool]]]:
    """Return each node's branches: role, target, and whether the target is defined there.

    Roles are inverted only to reach a node that forward roles cannot reach.
    """
    branches: list[list[tuple[str, int, bool]]] = [[] for _ in graph.nodes]
    waiting = sorted(_numbered(graph), key=lambda edge: (edge[1].rstrip("0123456789"), edge[1][-1]))
    reached, queue = {graph.top}, deque([graph.top])
    while waiting:
        if not queue:
            source, role, target = edge = next(edge for edge in waiting if edge[2] in reached)
            waiting.remove(edge)
            branches[target].append((inverse(role), source, True))
            reached.add(source)
            queue.append(source)
        node = queue.popleft()
        for _, role, target in (edge for edge in waiting if edge[0] == node):
            branches[node].append((role, target, target not in reached))
            if target not in reached:
                reached.add(target)
                queue.append(target)
        waiting = [edge for edge in waiting if edge[0] != node]
    return branches


def _branch_order(role: str) -> tuple[int, str, int]:
    stem = role.rstrip("0123456789")
    rank = 0 if stem in (":name", ":polarity", ":mode") else 1 if stem != role else 2
    return rank, stem, int(role[len(stem) :] or 0)


def to_tree(graph: AnchoredGraph) -> tuple[penman.Tree, dict[str, list[int]]]:
    """Return a connected graph as a PENMAN tree, and each variable's tokens."""
    branches, counts = _layout(graph), dict[str, int]()
    variables: dict[int, str] = {}

    def variable(i: int) -> str:
        if i not in variables:
            label = graph.nodes[i].label
            letter = "n" if label[0] == NAME else label[0] if "a" <= label[0] <= "z" else "x"
            counts[letter] = counts.get(letter, 0) + 1
            variables[i] = letter + (str(counts[letter]) if counts[letter] > 1 else "")
        return variables[i]

    def write(i: int) -> Any:
        label = graph.nodes[i].label
        if label[0] == CONSTANT:
            return label[1:]
        node_variable, children = variable(i), [("/", label)]
        if label[0] == NAME:
            strings = [(f":op{k}", quoted(word)) for k, word in enumerate(label[1:].split(), 1)]
            children = [("/", "name"), *strings]
        for role, target, defines in sorted(branches[i], key=lambda b: _branch_order(b[0])):
            children.append((role, write(target) if defines else variable(target)))
        return node_variable, children

    tree = penman.Tree(write(graph.top))
    return tree, {name: list(graph.nodes[i].tokens) for i, name in variables.items()}
