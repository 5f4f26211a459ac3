"""Finding the nearest unit vectors: exactly in small collections, and through HNSW in large ones.

>>> index = Index(np.eye(3, dtype="f"), queries=1)
>>> index.add([0, 2])
>>> index.nearest(np.array([[0.6, 0, 0.8]], "f"), size=5, floor=0.7).pop().keys()
dict_keys([2])
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ..runtime.loading import imported

# Up to about so many texts, or so many queries, all cosines cost less than building the graph.
EXACT_LIMIT = 30_000
STRIP = 256  # queries whose cosines are held at a time

_SPARE = 10  # further neighbours to ask the graph for, since it ranks them in int8

Neighbours = dict[int, float]  # each one's cosine, nearest first
Steps = Callable[[str, int, int], Iterable[range]]


def steps(what: str, total: int, size: int) -> Iterable[range]:
    """Cut `total` items into ranges of `size`. A command's version shows `what` on a bar."""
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
        rows, found = np.arange(self._end), []
        for start in range(0, len(queries), STRIP):
            strip = cosines(queries[start : start + STRIP], self._vectors[: self._end])
            strip[:, ~self._is_added[: self._end]] = -np.inf
            found += [closest(rows, similarities, size, floor) for similarities in strip]
        return found

    def _in_graph(self, query: np.ndarray, size: int, floor: float) -> Neighbours:
        rows = self._graph.search(query, size + _SPARE, threads=1).keys.astype(int)
        return closest(rows, cosines(query, self._vectors[rows]), size, floor)
