"""What two graphs disagree on, in plain words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product, zip_longest

from ..results import Difference
from ..syntax.words import pieces, stem
from .analysis import NEGATIONS, Analysis, Node, Range

_SIDES = ("first", "second")
_UNORDERED = {":op", ":snt", ":mod"}


def _start(node: Node) -> Range:
    return node.place or (0, 0)


def _span(places: Sequence[Range | None]) -> Range | None:
    known = [place for place in places if place]
    return (min(start for start, _ in known), max(end for _, end in known)) if known else None


def _find(text: Analysis, key: str) -> Node | None:
    """The node with that key, or else the word."""
    words = (Node(key, "concept", word.place) for word in text.words if word.stem == key)
    return next((node for node in text.nodes if node.key == key), None) or next(words, None)


def _quote(text: Analysis, node: Node) -> str:
    return text.quote(node.place, node.key)


def _from_side(
    side: int, kind: str, message: str, own: Range | None, other: Range | None = None
) -> Difference:
    """A difference whose `own` place is in the first text for side 0, and else in the second."""
    return Difference(kind, message, other, own) if side else Difference(kind, message, own, other)


def _swapped_roles(first: Analysis, second: Analysis) -> Iterator[Difference]:
    """Two things have swapped when each stands where the other stood, or their edge is reversed."""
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
    for swap in sorted(swaps):
        nodes = [[n for key in swap if (n := _find(text, key))] for text in (first, second)]
        a, b = (_quote(first, n) for n in sorted(nodes[0], key=_start))
        places = (_span([node.place for node in side]) for side in nodes)
        yield Difference("roles", f"{a} and {b} have swapped roles.", *places)


def _negations(first: Analysis, second: Analysis) -> Iterator[Difference]:
    """A negation whose word the other text lacks is excused by one that the other has to spare."""
    texts = (first, second)
    lone = [
        [node for node in text.negated if node.key not in {n.key for n in other.negated}]
        for text, other in (texts, texts[::-1])
    ]
    moved = all(_find(texts[1 - side], node.key) for side in (0, 1) for node in lone[side])
    for side in (0, 1):
        if moved or len(lone[side]) > len(lone[1 - side]):
            for node in lone[side]:
                twin = _find(texts[1 - side], node.key)
                message = f"{_quote(texts[side], node)} is negated in the {_SIDES[side]} text only."
                if node.key in NEGATIONS:  # with no parse, the word stands for its own head
                    message = f"Only the {_SIDES[side]} text has {_quote(texts[side], node)}."
                yield _from_side(
                    side, "negation", message, node.place, twin.place if twin else None
                )


def _paired(
    kind: str, first: Analysis, second: Analysis, lone: Sequence[Sequence[Node]]
) -> Iterator[Difference]:
    for a, b in zip_longest(*lone):
        if a and b:
            message = f"The first text has {_quote(first, a)}, the second {_quote(second, b)}."
        else:
            side, quoted = ("first", _quote(first, a)) if a else ("second", _quote(second, b))
            message = f"Only the {side} text has the {kind} {quoted}."
        yield Difference(kind, message, a and a.place, b and b.place)


def _lone_numbers(text: Analysis, other: Analysis) -> list[Node]:
    known = {node.key for node in other.numbers} | {x for _, _, x in other.graph.attributes}
    return [node for node in text.numbers if node.key not in known]


def _names(text: Analysis) -> list[Node]:
    names = {node.key: node for node in text.nodes if node.kind == "name"}
    return sorted(names.values(), key=_start)


def _same_name(name: list[str], other: list[str]) -> bool:
    """One is a part of the other, or its initials."""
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
    """Concepts that the other text has neither in its graph nor as words. Neighbours are joined."""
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


def find_differences(first: Analysis, second: Analysis) -> list[Difference]:
    """Offsets count in the analyses' tidied texts."""
    both = [(first, second), (second, first)]
    found = [*_swapped_roles(first, second), *_negations(first, second)]
    found += _paired("number", first, second, [_lone_numbers(*texts) for texts in both])
    found += _paired("name", first, second, [_lone_names(*texts) for texts in both])
    for side, (text, other) in enumerate(both):
        for node in _lone_content(text, other):
            message = f"Only the {_SIDES[side]} text has {_quote(text, node)}."
            found.append(_from_side(side, "content", message, node.place))
    return found
