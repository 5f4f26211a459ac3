"""Choosing candidates that are good, and unlike one another."""

from collections.abc import Sequence
from itertools import pairwise

from ..syntax.words import pieces
from .candidates import Candidate

_LIKENESS = 0.4  # what it costs to equal a chosen candidate
_FIRST_REORDERING = 0.15  # what it is worth to be the first with a really different order
_REORDERED = 0.7


def _bigrams(candidate: Candidate) -> set[tuple[str, str]]:
    return set(pairwise(["", *pieces(candidate.paraphrase.text), ""]))


def choose(pool: Sequence[Candidate], chosen: Sequence[Candidate], count: int) -> list[Candidate]:
    """Up to `count` more from the pool, by maximal marginal relevance."""
    waiting = [(candidate, _bigrams(candidate)) for candidate in pool]
    taken = [(candidate, _bigrams(candidate)) for candidate in chosen]

    def worth(entry: tuple[Candidate, set]) -> float:
        candidate, own = entry
        likeness = max((len(own & other) / len(own | other) for _, other in taken), default=0)
        first = taken and candidate.tau <= _REORDERED < min(other.tau for other, _ in taken)
        return candidate.paraphrase.score - _LIKENESS * likeness + _FIRST_REORDERING * bool(first)

    for _ in range(min(count, len(waiting))):
        taken.append(max(waiting, key=worth))
        waiting.remove(taken[-1])
    return [candidate for candidate, _ in taken[len(chosen) :]]
