"""The numbers that describe a pair to an SVM, in the named `GROUPS` that a recipe chooses from.

Stored SVMs depend on each group's columns, so a released group never changes: add another.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from .analysis import Analysis, Comparison
from .clashes import count_clashes
from .particulars import differing_particular

_QUESTION_WORDS = {"what", "which", "who", "when", "where", "why", "how"}

_Items = Callable[[Analysis], Iterable[Hashable]]


def words(text: Analysis) -> list[str]:
    """Return the text's words in lower case."""
    return [word.lower for word in text.words]


def concepts(text: Analysis) -> list[str]:
    """Return the graph's concepts and constants."""
    return [value for _, _, value in text.graph.attributes]


def _stems(text: Analysis) -> list[str]:
    return [word.stem for word in text.words]


def _grams(items: Sequence[str], size: int) -> Iterable[tuple[str, ...]]:
    return zip(*(items[i:] for i in range(size)), strict=False)


def _jaccard(pair: Comparison, items: _Items) -> float:
    first, second = set(items(pair.first)), set(items(pair.second))
    return len(first & second) / len(first | second) if first or second else 1.0


def _shared(pair: Comparison, items: _Items) -> list[float]:
    """Return the share of each side's items that the other has too, the lower first."""
    first, second = Counter(items(pair.first)), Counter(items(pair.second))
    common = sum(min(first[item], second[item]) for item in first.keys() & second.keys())
    return sorted(
        common / side.total() if side else float(first == second) for side in (first, second)
    )


def _unshared(pair: Comparison, items: _Items) -> list[float]:
    """Return the logarithm of 1 plus the number of items that only one side has, for each."""
    first, second = set(items(pair.first)), set(items(pair.second))
    return sorted(math.log1p(len(side)) for side in (first - second, second - first))


def _content(text: Analysis) -> list[str]:
    return [word.stem for word in text.words if not word.is_stop]


def _longest_unshared(stems: list[str], other: list[str]) -> int:
    runs = groupby(stems, key=set(other).__contains__)
    return max((len(list(run)) for shared, run in runs if not shared), default=0)


def _edits(first: list[str], second: list[str]) -> list[float]:
    """Return the share of words kept in order, the number of edits, and their largest sizes."""
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    edits = [sorted([b - a, d - c]) for op, a, b, c, d in matcher.get_opcodes() if op != "equal"]
    counts = [
        len(edits),
        max((long - short for short, long in edits), default=0),
        max((short for short, _ in edits), default=0),
        *sorted([_longest_unshared(first, second), _longest_unshared(second, first)]),
    ]
    return [matcher.ratio(), *map(math.log1p, counts)]


def _surface(pair: Comparison) -> list[float]:
    """Return how far the texts overlap in words, n-grams, numbers, dependencies and order."""
    sides = (pair.first, pair.second)
    lengths = sorted(math.log1p(len(side.words)) for side in sides)
    contents = [_content(side) for side in sides]
    common = [[s for s in one if s in other] for one, other in (contents, contents[::-1])]
    return [
        *_shared(pair, words),
        *_shared(pair, _stems),
        *_shared(pair, lambda text: _grams(_stems(text), 2)),
        *_shared(pair, lambda text: _grams(_stems(text), 3)),
        *_shared(pair, lambda text: _grams(text.text.lower(), 3)),
        *_shared(pair, _content),
        *_unshared(pair, _content),
        *_unshared(pair, lambda text: [number.key for number in text.numbers]),
        *_shared(pair, lambda text: [(w.head, w.relation, w.stem) for w in text.words]),
        *_edits(_stems(pair.first), _stems(pair.second)),
        SequenceMatcher(None, common[0], common[1], autojunk=False).ratio(),  # falls as words move
        lengths[1] - lengths[0],
        _jaccard(pair, lambda text: _QUESTION_WORDS.intersection(words(text))),
        *_genre(pair),
    ]


def _genre(pair: Comparison) -> list[float]:
    """Return signs of news, questions and so on, in which paraphrases differ by other amounts."""
    sides = (pair.first, pair.second)
    counts = [
        min(len(side.words) for side in sides),
        sum(node.kind == "name" for side in sides for node in side.nodes),
        sum(len(side.numbers) for side in sides),
        sum(not c.isalnum() and c != " " for side in sides for c in side.text),
    ]
    questions = sum(side.text.endswith("?") for side in sides)
    reports = sorted("say-01" in concepts(side) for side in sides)
    return [*map(math.log1p, counts), questions == 2, questions == 1, *reports]


def _word_vectors(pair: Comparison) -> list[float]:
    """Return how near the words are to the other side's nearest. Rare ones have longer vectors."""
    tables = [pair.vectors(words(side) or [side.text]) for side in (pair.first, pair.second)]
    norms = [np.linalg.norm(table, axis=1) for table in tables]
    cosines = tables[0] @ tables[1].T / np.outer(*norms)
    sides = list(zip((cosines.max(1), cosines.max(0)), norms, strict=True))
    first, second = (table.sum(0) for table in tables)
    return [
        *sorted(np.average(best, weights=norm**2) for best, norm in sides),
        *sorted(math.log1p((1 - best) @ norm) for best, norm in sides),
        first @ second / np.linalg.norm(first) / np.linalg.norm(second),
    ]


def _graph(pair: Comparison) -> list[float]:
    """Return how far the graphs overlap in PageRank, nodes, edges and tops."""
    shared = set(concepts(pair.first)) & set(concepts(pair.second))
    return [
        math.fsum(pair.ranks[label] for label in shared),
        *_shared(pair, lambda text: [node.key for node in text.nodes if node.kind != "abstract"]),
        *_shared(pair, lambda text: text.links),
        *_shared(pair, lambda text: [frozenset(link[::2]) for link in text.links]),
        _jaccard(pair, lambda text: [text.nodes[text.graph.top].key]),
    ]


def _clashes(pair: Comparison) -> list[float]:
    return [math.log1p(count) for count in count_clashes(pair.first, pair.second)]


def _particulars(pair: Comparison) -> list[float]:
    differing = differing_particular(pair.first.text, pair.second.text)
    return [float(differing == kind) for kind in ("number", "date", "negation", "identifier")]


GROUPS: dict[str, Callable[[Comparison], list[float]]] = {
    "word_overlap": lambda pair: [_jaccard(pair, words)],
    "concept_overlap": lambda pair: [_jaccard(pair, concepts)],
    "smatch": lambda pair: [pair.smatch],
    "surface": _surface,
    "word_vectors": _word_vectors,
    "graph": _graph,
    "clashes": _clashes,
    "cosine": lambda pair: [pair.cosine],
    "particulars": _particulars,
    "encoder": lambda pair: np.sort(pair.log_odds, axis=0).ravel().tolist(),
}


def features_of(pair: Comparison, group: str) -> list[float]:
    """Return a group's numbers. Only the encoder's change from one stage to the next."""
    if group == "encoder" or group not in pair.features:
        pair.features[group] = GROUPS[group](pair)
    return pair.features[group]
