"""Counting what two graphs disagree on, for the `clashes` features.

Stored SVMs depend on these counts, so they never change. What users read is in `differences`.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product, zip_longest

from ..text.words import pieces, stem
from .analysis import Analysis, Node, Range

_UNORDERED = {":op", ":snt", ":mod"}


def _start(node: Node) -> Range:
    return node.place or (0, 0)


def _span(places: Sequence[Range | None]) -> Range | None:
    known = [place for place in places if place]
    return (min(start for start, _ in known), max(end for _, end in known)) if known else None


def swapped_keys(first: Analysis, second: Analysis) -> list[tuple[str, str]]:
    """Return the pairs of which each stands where the other stood, or whose edge is reversed."""
    before, after = first.links, second.links
    lost, gained = before - after, after - before
    slots: dict[tuple, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for side, links in enumerate((lost, gained)):
        for source, role, target in links:
            slots[source, role, None][side].add(target)
            slots[None, role, target][side].add(source)
    replaced = {change for sides in slots.values() for change in product(*sides)}
    swaps = {(a, b) for a, b in replaced if a < b and (b, a) in replaced}
    swaps |= {
        (min(a, b), max(a, b))
        for a, role, b in lost
        if (b, role, a) in gained and role not in _UNORDERED
    }
    return sorted(swaps)


def _negation_differs(first: Analysis, second: Analysis) -> bool:
    """Return whether the texts negate different things.

    A negation whose word the other text lacks is excused by one that the other has to spare.
    """
    texts = (first, second)
    lone = [
        [node for node in text.negated if node.key not in {n.key for n in other.negated}]
        for text, other in (texts, texts[::-1])
    ]
    moved = all(texts[1 - side].find(node.key) for side in (0, 1) for node in lone[side])
    return len(lone[0]) != len(lone[1]) or (moved and bool(lone[0]))


def _lone_numbers(text: Analysis, other: Analysis) -> list[Node]:
    known = {node.key for node in other.numbers} | {x for _, _, x in other.graph.attributes}
    return [node for node in text.numbers if node.key not in known]


def _names(text: Analysis) -> list[Node]:
    names = {node.key: node for node in text.nodes if node.kind == "name"}
    return sorted(names.values(), key=_start)


def _same_name(name: list[str], other: list[str]) -> bool:
    """Return whether one name is a part of the other, or its initials."""
    short, long = sorted((name, other), key=lambda words: len("".join(words)))
    initials = "".join(word[0] for word in long if word not in ("the", "of", "and"))
    return bool(short) and (set(short) <= set(long) or "".join(short) in (initials, "".join(long)))


def _lone_names(text: Analysis, other: Analysis) -> list[Node]:
    words, names = set(pieces(other.text)), [pieces(node.key) for node in _names(other)]
    return [
        node
        for node in _names(text)
        if not words >= set(pieces(node.key))
        and not any(_same_name(pieces(node.key), name) for name in names)
    ]


def _lone_content(text: Analysis, other: Analysis) -> list[Node]:
    """Return the concepts that the other text has neither as nodes nor as words, in phrases."""
    known = {node.key for node in other.nodes} | {word.stem for word in other.words}
    known |= {stem(piece) for piece in pieces(other.text)}
    shared: set[Range | None] = {word.place for word in text.words if word.stem in known}
    shared |= {node.place for node in text.nodes if node.kind == "name" or node.key in known}
    lone = [node for node in text.nodes if node.kind == "concept" and node.key not in known]
    phrases: list[Node] = []
    for node in sorted(lone, key=_start):
        last = phrases[-1].place if phrases else None
        if node.place and last and node.place[0] <= last[1] + 1:
            phrases[-1] = node._replace(place=_span([last, node.place]))
        elif not node.place or node.place not in shared:
            phrases.append(node)
    return phrases


def count_clashes(first: Analysis, second: Analysis) -> list[int]:
    """Return eight counts of what two texts disagree on.

    They are whether roles differ; whether negations differ; the numbers that differ, and those that
    one side lacks; the same two for names; and the phrases that only one side has, for each side,
    the fewer first.
    """
    both = [(first, second), (second, first)]
    counts = [int(bool(swapped_keys(first, second))), int(_negation_differs(first, second))]
    for find in (_lone_numbers, _lone_names):
        pairs = list(zip_longest(*(find(*texts) for texts in both)))
        opposed = sum(bool(a and a.place and b and b.place) for a, b in pairs)
        counts += [opposed, len(pairs) - opposed]
    return counts + sorted(sum(bool(x.place) for x in _lone_content(*texts)) for texts in both)
