"""The numbers that describe a pair, by group. Stored SVMs depend on each group's columns, so a
group that has been released never changes: add another.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher

from .analysis import Analysis
from .comparison import Comparison

_QUESTION_WORDS = {"what", "which", "who", "when", "where", "why", "how"}

_Items = Callable[[Analysis], Iterable[Hashable]]


def words(text: Analysis) -> list[str]:
    return [word.lower for word in text.words]


def concepts(text: Analysis) -> list[str]:
    """The graph's concepts and constants."""
    return [value for _, _, value in text.graph.attributes]


def _stems(text: Analysis) -> list[str]:
    return [word.stem for word in text.words]


def _grams(items: Sequence[str], size: int) -> Iterable[tuple[str, ...]]:
    return zip(*(items[i:] for i in range(size)), strict=False)


def _jaccard(pair: Comparison, items: _Items) -> float:
    first, second = set(items(pair.first)), set(items(pair.second))
    return len(first & second) / len(first | second) if first or second else 1.0


def _shared(pair: Comparison, items: _Items) -> list[float]:
    """The share of each side's items that the other has too, the lower first."""
    first, second = Counter(items(pair.first)), Counter(items(pair.second))
    common = (first & second).total()
    return sorted(
        common / side.total() if side else float(first == second) for side in (first, second)
    )


def _unshared(pair: Comparison, items: _Items) -> list[float]:
    first, second = set(items(pair.first)), set(items(pair.second))
    return sorted(math.log1p(len(side)) for side in (first - second, second - first))


def _content(text: Analysis) -> list[str]:
    return [word.stem for word in text.words if not word.is_stop]


def _surface(pair: Comparison) -> list[float]:
    sides = (pair.first, pair.second)
    lengths = sorted(math.log1p(len(side.words)) for side in sides)
    contents = [_content(side) for side in sides]
    common = [[s for s in one if s in other] for one, other in (contents, contents[::-1])]
    questions = sum(side.text.endswith("?") for side in sides)
    return [
        *_shared(pair, words),
        *_shared(pair, _stems),
        *_shared(pair, lambda text: _grams(_stems(text), 2)),
        *_shared(pair, lambda text: _grams(_stems(text), 3)),
        *_shared(pair, lambda text: _grams(text.text.lower(), 3)),
        *_shared(pair, _content),
        *_unshared(pair, _content),
        *_shared(pair, lambda text: [(w.head, w.relation, w.stem) for w in text.words]),
        SequenceMatcher(None, _stems(pair.first), _stems(pair.second), autojunk=False).ratio(),
        SequenceMatcher(None, common[0], common[1], autojunk=False).ratio(),  # falls as words move
        lengths[0],
        lengths[1] - lengths[0],
        questions == 2,
        questions == 1,
        _jaccard(pair, lambda text: _QUESTION_WORDS.intersection(words(text))),
    ]


def _graph(pair: Comparison) -> list[float]:
    shared = set(concepts(pair.first)) & set(concepts(pair.second))
    return [
        math.fsum(pair.ranks[label] for label in shared),
        *_shared(pair, lambda text: [node.key for node in text.nodes if node.kind != "abstract"]),
        *_shared(pair, lambda text: text.links),
        *_shared(pair, lambda text: [frozenset(link[::2]) for link in text.links]),
        _jaccard(pair, lambda text: [text.nodes[text.graph.top].key]),
    ]


def _clashes(pair: Comparison) -> list[float]:
    counts = Counter((d.kind, bool(d.first), bool(d.second)) for d in pair.differences)
    kinds = Counter(difference.kind for difference in pair.differences)
    found = [min(kinds["roles"], 1), min(kinds["negation"], 1)]
    for kind in ("number", "name"):
        found += [counts[kind, True, True], kinds[kind] - counts[kind, True, True]]
    found += sorted([counts["content", True, False], counts["content", False, True]])
    return [math.log1p(count) for count in found]


GROUPS: dict[str, Callable[[Comparison], list[float]]] = {
    "word_overlap": lambda pair: [_jaccard(pair, words)],
    "concept_overlap": lambda pair: [_jaccard(pair, concepts)],
    "smatch": lambda pair: [pair.smatch],
    "surface": _surface,
    "graph": _graph,
    "clashes": _clashes,
    "encoder": lambda pair: sorted(pair.log_odds),
}
