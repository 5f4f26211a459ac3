"""Looking texts up in a collection, and ranking what is found, without scoring all pairs.

Every query's nearest neighbour is judged first, then its second, and so on. A query stops at the
first neighbour that is neither a paraphrase nor close. Close ones do not stop it, because a near
copy with another meaning is often nearer than a true paraphrase. It also stops when no score could
lift its next neighbour into the `top_k`, which changes no result.

An `Index` finds the neighbours: exactly in small collections, and through HNSW in large ones.

>>> index = Index(np.eye(3, dtype="f"), queries=1)
>>> index.add([0, 2])
>>> index.nearest(np.array([[0.6, 0, 0.8]], "f"), size=5, floor=0.7).pop().keys()
dict_keys([2])
"""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..results import Match
from ..runtime.loading import imported
from .thresholds import CLOSE_SIMILARITY, SCORE_MARGIN, SCORE_WEIGHT

# Up to about so many texts, or so many queries, all cosines cost less than building the graph.
EXACT_LIMIT = 30_000
STRIP = 256  # The cosines of so many queries are held at a time.

_SPARE = 10  # The graph is asked for so many further neighbours, since it ranks them in int8.

Neighbours = dict[int, float]  # This gives each one's cosine, nearest first.
Pair = tuple[int, int]
Accept = Callable[[list[Pair]], Sequence[float | None]]  # It gives None for no paraphrase.
Steps = Callable[[str, int, int], Iterable[range]]


def steps(what: str, total: int, size: int) -> Iterable[range]:
    """Return `total` items as ranges of `size`. A command's version shows `what` on a bar."""
    return (range(start, min(start + size, total)) for start in range(0, total, size))


def cosines(queries: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return (queries, vectors) cosines, rounded so that equal vectors reach a floor of 1."""
    products = queries @ vectors.T
    return products.round(5, out=products)


def closest(rows: np.ndarray, similarities: np.ndarray, size: int, floor: float) -> Neighbours:
    """Return the `size` nearest of the rows that reach `floor`. Of equals, the earlier is first."""
    close = np.flatnonzero(similarities >= floor)
    if len(close) > size:
        close = close[similarities[close] >= np.partition(similarities[close], -size)[-size]]
    best = close[np.lexsort((rows[close], -similarities[close]))[:size]]
    return dict(zip(rows[best].tolist(), similarities[best].tolist(), strict=True))


class Index:
    """A search among those of the (rows, width) unit `vectors` that have been added.

    `queries` says how many are to come, which decides whether a graph is worth building. The graph
    may miss a neighbour, but the cosines are exact, and the same calls give the same results.
    """

    def __init__(self, vectors: np.ndarray, queries: int) -> None:
        self._vectors, self._end = vectors, 0
        self._is_added = np.zeros(len(vectors), bool)
        self._graph: Any = None
        if min(len(vectors), queries) > EXACT_LIMIT:
            self._graph = imported("usearch.index").Index(
                ndim=vectors.shape[1],
                metric="cos",
                dtype="i8",
                connectivity=16,
                expansion_add=128,
                expansion_search=64,
            )

    def add(self, rows: Sequence[int]) -> None:
        """Let these rows be found."""
        if not rows:
            return
        keys = np.array(rows)
        self._is_added[keys], self._end = True, max(self._end, max(rows) + 1)
        if self._graph is not None:
            self._graph.add(keys, self._vectors[keys], threads=1)  # more would race for links

    def nearest(self, queries: np.ndarray, size: int, floor: float) -> list[Neighbours]:
        """Return, for each query, up to `size` rows whose cosines reach `floor`."""
        if self._graph is not None and self._end:
            return [self._in_graph(query, size, floor) for query in queries]
        rows, neighbours = np.arange(self._end), []
        for start in range(0, len(queries), STRIP):
            strip = cosines(queries[start : start + STRIP], self._vectors[: self._end])
            strip[:, ~self._is_added[: self._end]] = -np.inf
            neighbours += [closest(rows, similarities, size, floor) for similarities in strip]
        return neighbours

    def _in_graph(self, query: np.ndarray, size: int, floor: float) -> Neighbours:
        rows = self._graph.search(query, size + _SPARE, threads=1).keys.astype(int)
        return closest(rows, cosines(query, self._vectors[rows]), size, floor)


def relevance(score: float, similarity: float, weight: float = SCORE_WEIGHT) -> float:
    """Return what matches are ranked by. It rises with both the score and the cosine."""
    return similarity + weight * math.log((score + SCORE_MARGIN) / (1 - score + SCORE_MARGIN))


def ranked(matches: Sequence[Match], top_k: int | None) -> list[Match]:
    """Return the `top_k` best matches, or with None all. Of equals, the earlier is first."""
    return sorted(matches, key=lambda m: (-relevance(m.score, m.similarity), m.index))[:top_k]


def _walk(
    neighbours: Neighbours, top_k: int | None, matches: list[Match]
) -> Generator[int, float | None, None]:
    """Yield each text that is to be judged, take its score, and keep the best ones in `matches`."""
    for text, similarity in neighbours.items():
        if len(matches) == top_k:
            last = matches[-1]
            if relevance(1.0, similarity) < relevance(last.score, last.similarity):
                return
        if (score := (yield text)) is not None:
            matches[:] = ranked([*matches, Match(text, score, similarity)], top_k)
        elif similarity < CLOSE_SIMILARITY:
            return


def look_up(
    neighbours: Sequence[Neighbours], accept: Accept, top_k: int | None = None
) -> list[list[Match]]:
    """Return each query's matches, best first. `accept` is asked about (query, text) pairs."""
    all_matches: list[list[Match]] = [[] for _ in neighbours]
    walks = [
        _walk(near, top_k, matches) for near, matches in zip(neighbours, all_matches, strict=True)
    ]
    answers: dict[int, float | None] = dict.fromkeys(range(len(walks)))
    while answers:
        pairs = []
        for query, score in answers.items():
            with suppress(StopIteration):
                pairs.append((query, walks[query].send(score)))
        answers = {query: score for (query, _), score in zip(pairs, accept(pairs), strict=True)}
    return all_matches
