"""From the network's probabilities to nodes, and then to a connected graph.

Making a token's negation agree with its spelling.

The network chooses a token's concept and its `:polarity -` apart. It can so drop the prefix of
"unarmed" and forget the negation, or negate "reversible" because it has mostly seen "irreversible".
Either turns the meaning round.
"""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ..english.negation import NEGATING_PREFIX, NEGATIVE_PRONOUNS
from .anchored import (
    NAME,
    AnchoredGraph,
    Node,
    constant,
    is_concept,
    safe_concept,
    with_cause_frames,
)
from .inventory import MORE, NOTHING, NUMBER, SPECIAL, SPELT, STRING, Inventory
from .reading import bare_concept
from .words import Words

MINUS = constant("-")
# Each of these concepts is written as its counterpart under a negation, as in "not ... anyone".
NEGATIVE_CONCEPTS = NEGATIVE_PRONOUNS | {"no-one": "anyone"}

_ACTIVE = ("VB", "VBD", "VBG", "VBP", "VBZ")
_CLIPPED = re.compile(r"(do|does|did|is|are|was|were|ha(s|ve|d)|.*ould|must|ca|wo|ai)n|.*'")
_OTHER_AFFIX = re.compile(r"(mis|abn).*|.*(less(ly|ness)?|free)")
_ONLY_LOOKS_NEGATIVE = re.compile(r"invaluabl|inflamma|infam|inhabit|indifferen|impassi|ingenio")
# On a verb or a concrete noun, the prefix means "into" or undoes an act: "implant", "unzip".
_QUALITY = re.compile(r"non.*|(?!dis).*(ive|ble|[ae]nt|al|ic|ous|ful|ly|ity|[ae]nc[ey]|acy|ness)")


def negative_pronouns(words: Words) -> set[int]:
    """Return the tokens that negate their clause and also stand for one of its arguments."""
    return {i for i, word in enumerate(words.lowers) if word in NEGATIVE_CONCEPTS}


def positive_stem(word: str) -> str:
    """The word without its negating prefix, or "" if it has none."""
    stem = NEGATING_PREFIX.sub("", word)
    return "" if stem == word or _ONLY_LOOKS_NEGATIVE.match(word) else stem


def settled(
    words: Words, i: int, label: str, bundle: Sequence[str], inventory: Inventory
) -> tuple[str, list[str]]:
    """The token's own label and its secondary ones, given those that the network chose."""
    word, others = words.lowers[i], [x for x in bundle if x != MINUS]
    negated, stem = MINUS in bundle, positive_stem(word)
    if label == MINUS and word == "t" and not (i and _CLIPPED.fullmatch(words.lowers[i - 1])):
        return word, others  # "T cells", unlike "don t"
    if label in (MINUS, *SPECIAL[1:]) or _OTHER_AFFIX.fullmatch(word):
        return label, list(bundle)
    usual = inventory.usual_concept(stem)
    stripped = bool(stem) and label[:3] == stem[:3] != word[:3]
    if not stem or word.startswith("dis") and not usual:  # "discern" and "disembark" stay whole
        return "dis" * stripped + label, others
    _, tag, dep, _ = words.features[i]
    describes = tag == "JJ" or dep in ("amod", "acomp")
    acts = tag in _ACTIVE and not describes and not word.startswith(("dis", "non"))
    undoes = word.startswith("un") or not negated  # to unwrap is more than not to wrap
    if acts and stripped and undoes:
        return safe_concept(f"{words.lemmas[i]}-01"), others
    quality = label != NOTHING and (describes and word[:2] == "un" or _QUALITY.fullmatch(word))
    if usual and word not in inventory.by_word and (negated or stripped or quality):
        return usual, [x for x in others if x == "possible-01"] + [MINUS]
    if negated and label[:3] == word[:3]:  # or "unsure" would be negated twice
        label = NEGATING_PREFIX.sub("", label)
    return label, others + [MINUS] * (negated or stripped)


def confine(
    nodes: Sequence[Node], odds: np.ndarray, roles: Sequence[str], free: Collection[int]
) -> None:
    """Lower the `odds` of edges that give an affix's negation to another word."""
    for target, node in enumerate(nodes):
        if node.label == MINUS and node.secondary:
            if node.tokens[0] not in free:
                odds[[other.tokens != node.tokens for other in nodes], target] *= 1e-9
            odds[:, target, np.array(roles) != ":polarity"] *= 1e-6


_MIN_EXTRA_EDGE = 0.5
_NUMERIC = re.compile(r"=\d+")
_SINGLE = re.compile(r":(ARG\d|name|unit|value|polarity|mode|year|month|day)")


def _is_noun(label: str) -> bool:
    return bool(label) and is_concept(label) and bare_concept(label) == label


def _with_whole_numbers(words: Words, own: Sequence[str]) -> list[str]:
    """A number found on any token of "2.5 million" moves to the first, and so takes in them all.

    Digits that are grouped by spaces are a number even where the network finds none.
    """
    labels, start = list(own), 0
    while start < len(labels):
        _, size = words.number(start) or ("", 1)
        inside = labels[start : start + size]
        is_found = any(x == NUMBER or _NUMERIC.fullmatch(x) for x in inside)
        if size > 1 and (is_found or words.spaced_number(start)):
            labels[start] = labels[start] if labels[start] in (SPELT, MORE) else NUMBER
        start += size
    return labels


def make_nodes(words: Words, own: Sequence[str], bundles: Sequence[Sequence[str]]) -> list[Node]:
    """The nodes for each token's own label and secondary labels. At least one is a concept."""
    nodes, covered, own = [], 0, _with_whole_numbers(words, own)
    for i, label in enumerate(own):
        size = 1
        if i < covered:
            label = NOTHING
        elif label in (SPELT, MORE):
            while i + size < len(own) and own[i + size] == MORE:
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
    """A spanning tree of the likeliest edges, with the other likely ones as re-entrancies.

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
