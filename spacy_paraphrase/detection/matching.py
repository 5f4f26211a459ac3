"""Looking texts up in a collection, and ranking what is found, without scoring all pairs.

Every query's nearest neighbour is judged first, then its second, and so on. A query stops at the
first neighbour that is neither a paraphrase nor close. Close ones do not stop it, because a near
copy with another meaning is often nearer than a true paraphrase. It also stops when no score could
lift its next neighbour into the `top_k`, which changes no result.
"""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress

from ..results import Match
from .neighbours import Neighbours

CANDIDATES, MIN_SIMILARITY, CLOSE = 10, 0.3, 0.8
MAX_CANDIDATES = 1000

# What a unit of log-odds is worth in cosine, and how near 0 and 1 a score is believed. They were
# chosen on development data: see benchmarks/matching.py.
SCORE_WEIGHT, _DOUBT = 0.03, 0.01

Pair = tuple[int, int]
Accept = Callable[[list[Pair]], Sequence[float | None]]  # a score for a paraphrase, else None


def relevance(score: float, similarity: float, weight: float = SCORE_WEIGHT) -> float:
    """Return what matches are ranked by. It rises with both the score and the cosine."""
    return similarity + weight * math.log((score + _DOUBT) / (1 - score + _DOUBT))


def ranked(matches: Sequence[Match], top_k: int | None) -> list[Match]:
    """Return the `top_k` best matches, or with None all. Of equals, the earlier is first."""
    return sorted(matches, key=lambda m: (-relevance(m.score, m.similarity), m.index))[:top_k]


def _walk(
    neighbours: Neighbours, top_k: int | None, found: list[Match]
) -> Generator[int, float | None, None]:
    """Yield each text that is to be judged, take its score, and keep the best ones in `found`."""
    for text, similarity in neighbours.items():
        if len(found) == top_k:
            last = found[-1]
            if relevance(1.0, similarity) < relevance(last.score, last.similarity):
                return
        if (score := (yield text)) is not None:
            found[:] = ranked([*found, Match(text, score, similarity)], top_k)
        elif similarity < CLOSE:
            return


def look_up(
    neighbours: Sequence[Neighbours], accept: Accept, top_k: int | None = None
) -> list[list[Match]]:
    """Return each query's matches, best first. `accept` is asked about (query, text) pairs."""
    found: list[list[Match]] = [[] for _ in neighbours]
    walks = [_walk(near, top_k, own) for near, own in zip(neighbours, found, strict=True)]
    answers: dict[int, float | None] = dict.fromkeys(range(len(walks)))
    while answers:
        pairs = []
        for query, score in answers.items():
            with suppress(StopIteration):
                pairs.append((query, walks[query].send(score)))
        answers = {query: score for (query, _), score in zip(pairs, accept(pairs), strict=True)}
    return found
