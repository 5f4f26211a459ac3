"""Choosing candidates that are good, and unlike their source and one another."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from ..syntax.words import pieces
from .candidates import Candidate

NEAR = 0.58  # the likeness from which a text is a near copy
NEAR_IF_HIGH = 0.35  # the same, where the caller asks for high novelty
_LIKENESS = 0.4  # what it costs to equal a chosen candidate
_FIRST_REORDERING = 0.15  # what it is worth to be the first with a really different order


@lru_cache(maxsize=4096)
def _bigrams(text: str) -> set[tuple[str, str]]:
    return set(pairwise(["", *pieces(text), ""]))


def likeness(text: str, others: Sequence[str]) -> float:
    """The largest share of word pairs that the text has in common with one of the others."""
    own = _bigrams(text)
    return max((len(own & other) / len(own | other) for other in map(_bigrams, others)), default=0)


def choose(
    pool: Sequence[Candidate],
    chosen: Sequence[Candidate],
    count: int,
    source: str | None = None,
    near: float = NEAR,
) -> list[Candidate]:
    """Up to `count` more from the pool, by maximal marginal relevance.

    With a `source`, near copies of it or of a chosen text are left, except a first reordering.
    """
    waiting, taken = list(pool), list(chosen)

    def is_first(candidate: Candidate) -> bool:
        return candidate.is_reordered and not any(other.is_reordered for other in taken)

    def worth(candidate: Candidate) -> float:
        cost = _LIKENESS * likeness(candidate.text, [other.text for other in taken])
        bonus = _FIRST_REORDERING * bool(taken and is_first(candidate))
        return candidate.paraphrase.score - cost + bonus

    for _ in range(count):
        if source is not None:
            known = [source, *(other.text for other in taken)]
            waiting = [c for c in waiting if is_first(c) or likeness(c.text, known) < near]
        if waiting:
            taken.append(max(waiting, key=worth))
            waiting.remove(taken[-1])
    return taken[len(chosen) :]
