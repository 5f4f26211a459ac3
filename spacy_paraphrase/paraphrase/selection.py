"""The last step: choosing candidates that are likely to be sound, and unlike one another."""

from collections.abc import Sequence

from ..syntax.kinds import DEEP, overlap
from .candidates import Candidate
from .content import is_near_copy

_OVERLAP_COST = 0.3  # in probability, for a text all of whose word pairs are known
_DEPTH_BONUS = 0.1  # for a deep one


def choose(source: str, candidates: Sequence[Candidate], n: int) -> tuple[Candidate, ...]:
    """Choose up to `n` by maximal marginal relevance, and return them with the best score first.

    Of texts that differ only in function words, the one with the best score is considered.
    """
    waiting: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda own: -own.paraphrase.score):
        if not any(is_near_copy(candidate.text, better.text) for better in waiting):
            waiting.append(candidate)
    chosen: list[Candidate] = []

    def worth(candidate: Candidate) -> float:
        shared = max(overlap(candidate.text, x) for x in [source, *(own.text for own in chosen)])
        return candidate.paraphrase.score - _OVERLAP_COST * shared + _DEPTH_BONUS * (shared <= DEEP)

    while len(chosen) < min(n, len(waiting)):
        chosen.append(max((own for own in waiting if own not in chosen), key=worth))
    return tuple(own for own in waiting if own in chosen)
