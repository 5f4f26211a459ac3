"""From the network's choices to nodes, and from its edge probabilities to a connected graph."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from .anchored import (
    NAME,
    AnchoredGraph,
    Node,
    constant,
    is_concept,
    safe_concept,
    with_cause_frames,
)
from .inventory import MORE, NOTHING, NUMBER, SPELT, STRING
from .negation import confine
from .roles import bare_concept
from .words import Words

_MIN_EXTRA_EDGE = 0.5  # An edge that the spanning tree does not need must be this likely.
_NUMERIC = re.compile(r"=\d+")
_SINGLE = re.compile(r":(ARG\d|name|unit|value|polarity|mode|year|month|day)")


def _is_noun(label: str) -> bool:
    return bool(label) and is_concept(label) and bare_concept(label) == label


def _with_whole_numbers(words: Words, primary: Sequence[str]) -> list[str]:
    """Return the labels with a number on any token of "2.5 million" moved to the first of them.

    Digits that are grouped by spaces are a number even where the network finds none.
    """
    labels, start = list(primary), 0
    while start < len(labels):
        _, size = words.number(start) or ("", 1)
        inside = labels[start : start + size]
        is_labelled = any(x == NUMBER or _NUMERIC.fullmatch(x) for x in inside)
        if size > 1 and (is_labelled or words.spaced_number(start)):
            labels[start] = labels[start] if labels[start] in (SPELT, MORE) else NUMBER
        start += size
    return labels


def make_nodes(
    words: Words, primary: Sequence[str], bundles: Sequence[Sequence[str]]
) -> list[Node]:
    """Return the nodes for the tokens' primary and secondary labels. At least one is a concept."""
    nodes, covered, primary = [], 0, _with_whole_numbers(words, primary)
    for i, label in enumerate(primary):
        size = 1
        if i < covered:
            label = NOTHING
        elif label in (SPELT, MORE):
            while i + size < len(primary) and primary[i + size] == MORE:
                size += 1
            label = NAME + words.text(range(i, i + size))
        elif label == NUMBER and (number := words.number(i)):
            label, size = constant(number[0]), number[1]
        elif label in (NUMBER, STRING):
            label = constant(words.texts[i])
        tokens, covered = tuple(range(i, i + size)), max(covered, i + size)
        nodes += [Node(label, tokens)] if label else []
        # A doer, as in "teacher", needs a frame to be the doer of.
        if list(bundles[i]) != ["person"] or not _is_noun(label):
            nodes += [Node(secondary, tokens, secondary=True) for secondary in bundles[i]]
    if not nodes:
        longest = max(range(len(words)), key=lambda i: len(words.texts[i].strip()))
        return [Node(safe_concept(words.lemmas[longest]), (longest,))]
    if not any(is_concept(node.label) for node in nodes):
        nodes.append(Node("thing", nodes[0].tokens, secondary=True))
    return nodes


def connect(
    nodes: list[Node],
    edges: np.ndarray,
    tops: np.ndarray,
    roles: Sequence[str],
    free: Collection[int] = (),
) -> AnchoredGraph:
    """Return a spanning tree of the likeliest edges, with the other likely ones as re-entrancies.

    `edges[i, j, r]` is the probability of role `r` from node `i` to node `j`. A constant or a name
    gets one parent and no children, and no node gets one of the `_SINGLE` roles twice. A token's
    secondary negation stays with that token's concept, unless the token is among the `free`.
    """
    concepts = np.array([is_concept(node.label) for node in nodes])
    names = np.array([node.label[0] == NAME for node in nodes])
    odds = edges + 1e-9
    odds[~concepts[:, None] | np.eye(len(nodes), dtype=bool)] = 0
    odds[:, names] *= np.array(roles) == ":name"
    confine(nodes, odds, roles, free)
    best, groups = odds.max(2), np.arange(len(nodes))
    chosen: list[tuple[int, str, int]] = []
    while best.item(cell := int(best.argmax())):
        source, target = divmod(cell, len(nodes))
        if best[source, target] < _MIN_EXTRA_EDGE:
            best[groups[:, None] == groups] = 0
            if not best[source, target]:
                continue
        role = int(odds[source, target].argmax())
        chosen.append((source, roles[role], target))
        groups[groups == groups[source]] = groups[target]
        best[source, target] = best[target, source] = 0
        if not concepts[target]:
            best[:, target] = 0
        if _SINGLE.fullmatch(roles[role]):
            odds[source, :, role] *= 1e-6  # not 0: it may be a leaf's only way into the graph
            best[source] = odds[source].max(1) * (best[source] > 0)
    top = int(np.where(concepts, tops, -np.inf).argmax())
    return with_cause_frames(AnchoredGraph(nodes, chosen, top))
