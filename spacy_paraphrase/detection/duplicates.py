"""Finding the texts of a collection that mean the same, without scoring all pairs."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

CANDIDATES, MIN_SIMILARITY = 10, 0.7

_SEARCH_MEGABYTES = 64
_TRIES = 2  # two groups are left apart once so many pairs across them have failed

Pair = tuple[int, int]


def shortlist(
    vectors: np.ndarray, queries: np.ndarray | None, size: int, floor: float
) -> list[list[int]]:
    """Each query's nearest unit vectors, nearest first. With no queries, each vector's others."""
    from sklearn import config_context
    from sklearn.neighbors import NearestNeighbors

    size = min(size, len(vectors) - (queries is None))
    if size < 1:
        return [[] for _ in (vectors if queries is None else queries)]
    with config_context(working_memory=_SEARCH_MEGABYTES):
        index = NearestNeighbors(n_neighbors=size, metric="cosine").fit(vectors)
        distances, nearest = index.kneighbors(queries)
    return [row[1 - apart >= floor].tolist() for row, apart in zip(nearest, distances, strict=True)]


def group(
    neighbours: Sequence[Sequence[int]], judge: Callable[[list[Pair]], list[bool]]
) -> list[list[int]]:
    """Groups in which a chain of accepted pairs links all members.

    Every text's nearest neighbour is judged first, then its second, and so on. A pair is passed
    over when its texts are in one group already, or their groups have been found to differ.
    """
    groups, rejected = DisjointSet(range(len(neighbours))), set[Pair]()

    def across(pair: Pair) -> frozenset[int]:
        return frozenset(groups[i] for i in pair)

    for rank in range(max(map(len, neighbours), default=0)):
        failures: dict[frozenset[int], int] = defaultdict(int)
        for pair in rejected:
            failures[across(pair)] += 1
        waiting: dict[frozenset[int], Pair] = {}
        for i, near in enumerate(neighbours):
            if (
                rank < len(near)
                and (pair := (min(i, near[rank]), max(i, near[rank]))) not in rejected
            ):
                key = across(pair)
                if len(key) == 2 and failures[key] < _TRIES:
                    waiting.setdefault(key, pair)
        pairs = list(waiting.values())
        for pair, accepted in zip(pairs, judge(pairs), strict=True):
            if accepted:
                groups.merge(*pair)
            else:
                rejected.add(pair)
    return [sorted(members) for members in groups.subsets()]
