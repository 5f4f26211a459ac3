"""Finding the texts of a collection that mean the same, without scoring all pairs.

Every text's nearest neighbour is judged first, then its second, and so on. A text stops at the
first neighbour that is neither a paraphrase nor close. Close ones do not stop it, because a near
copy with another meaning is often nearer than a true paraphrase.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

CANDIDATES, MIN_SIMILARITY = 10, 0.3

_CLOSE = 0.8
_SEARCH_MEGABYTES = 64
_TRIES = 2  # two groups are left apart once so many pairs across them have failed

Pair = tuple[int, int]
Neighbours = dict[int, float]  # each one's cosine, nearest first
Accept = Callable[[list[Pair]], Sequence[float | None]]  # a score for a paraphrase, else None


def shortlist(
    vectors: np.ndarray, queries: np.ndarray | None, size: int, floor: float
) -> list[Neighbours]:
    """Each query's nearest unit vectors. With no queries, each vector's nearest others."""
    from sklearn import config_context
    from sklearn.neighbors import NearestNeighbors

    size = min(size, len(vectors) - (queries is None))
    if size < 1:
        return [{} for _ in (vectors if queries is None else queries)]
    with config_context(working_memory=_SEARCH_MEGABYTES):
        index = NearestNeighbors(n_neighbors=size, metric="cosine").fit(vectors)
        distances, nearest = index.kneighbors(queries)
    return [
        {i: cosine for i, cosine in zip(row, cosines, strict=True) if cosine >= floor}
        for row, cosines in zip(nearest.tolist(), (1 - distances).tolist(), strict=True)
    ]


def _rounds(
    neighbours: Sequence[Neighbours], differ: Callable[[Pair], bool]
) -> Iterator[list[Pair]]:
    """(text, neighbour) pairs, rank by rank. `differ` is asked once a round has been judged."""
    walks = {i: iter(near) for i, near in enumerate(neighbours)}
    while pairs := [(i, j) for i, walk in walks.items() for j in islice(walk, 1)]:
        yield pairs
        walks = {i: walks[i] for i, j in pairs if neighbours[i][j] >= _CLOSE or not differ((i, j))}


def look_up(neighbours: Sequence[Neighbours], accept: Accept) -> dict[Pair, float]:
    """The score of each (query, text) that is a paraphrase."""
    found: dict[Pair, float] = {}
    for pairs in _rounds(neighbours, lambda pair: pair not in found):
        found.update((p, s) for p, s in zip(pairs, accept(pairs), strict=True) if s is not None)
    return found


def group(neighbours: Sequence[Neighbours], accept: Accept) -> list[list[int]]:
    """Groups in which a chain of accepted pairs links all members.

    A pair is passed over when its texts are in one group already, or their groups differ.
    """
    from scipy.cluster.hierarchy import DisjointSet

    groups, rejected = DisjointSet(range(len(neighbours))), set[Pair]()

    def across(pair: Pair) -> frozenset[int]:
        return frozenset(groups[i] for i in pair)

    for offered in _rounds(neighbours, lambda pair: not groups.connected(*pair)):
        failures = Counter(map(across, rejected))
        waiting: dict[frozenset[int], Pair] = {}
        for pair in ((min(pair), max(pair)) for pair in offered):
            if pair not in rejected and len(key := across(pair)) == 2 and failures[key] < _TRIES:
                waiting.setdefault(key, pair)
        pairs = list(waiting.values())
        for pair, score in zip(pairs, accept(pairs), strict=True):
            if score is None:
                rejected.add(pair)
            else:
                groups.merge(*pair)
    return [sorted(members) for members in groups.subsets()]
