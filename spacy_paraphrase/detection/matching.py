"""Looking texts up in a collection, without scoring all pairs.

Every query's nearest neighbour is judged first, then its second, and so on. A query stops at the
first neighbour that is neither a paraphrase nor close. Close ones do not stop it, because a near
copy with another meaning is often nearer than a true paraphrase.
"""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from ..runtime.loading import imported

CANDIDATES, MIN_SIMILARITY, CLOSE = 10, 0.3, 0.8

_SEARCH_MEGABYTES = 64

Pair = tuple[int, int]
Neighbours = dict[int, float]  # each one's cosine, nearest first
Accept = Callable[[list[Pair]], Sequence[float | None]]  # a score for a paraphrase, else None


def shortlist(
    vectors: np.ndarray, queries: np.ndarray | None, size: int, floor: float
) -> list[Neighbours]:
    """Return each query's nearest unit vectors. With no queries, the vectors are their own."""
    size = min(size, len(vectors) - (queries is None))
    if size < 1:
        return [{} for _ in (vectors if queries is None else queries)]
    with imported("sklearn").config_context(working_memory=_SEARCH_MEGABYTES):
        index = imported("sklearn.neighbors").NearestNeighbors(n_neighbors=size, metric="cosine")
        distances, nearest = index.fit(vectors).kneighbors(queries)
    return [
        {i: cosine for i, cosine in zip(row, cosines, strict=True) if cosine >= floor}
        for row, cosines in zip(nearest.tolist(), (1 - distances).tolist(), strict=True)
    ]


def look_up(neighbours: Sequence[Neighbours], accept: Accept) -> dict[Pair, float]:
    """Return the score of each (query, text) that is a paraphrase."""
    found: dict[Pair, float] = {}
    walks = {i: iter(near) for i, near in enumerate(neighbours)}
    while pairs := [(i, j) for i, walk in walks.items() for j in islice(walk, 1)]:
        found.update((p, s) for p, s in zip(pairs, accept(pairs), strict=True) if s is not None)
        walks = {i: walks[i] for i, j in pairs if neighbours[i][j] >= CLOSE or (i, j) in found}
    return found
