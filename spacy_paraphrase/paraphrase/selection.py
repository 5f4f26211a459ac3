"""The fifth step: choosing candidates that are likely to be sound, and unlike one another."""

from collections.abc import Sequence

from ..text.words import DEEP, overlap
from .candidates import Candidate
from .content_words import is_near_copy
from .thresholds import DEPTH_BONUS, OVERLAP_COST


def choose(source: str, candidates: Sequence[Candidate], n: int) -> tuple[Candidate, ...]:
    """Choose up to `n` by maximal marginal relevance, and return them with the best score first.

    Of texts that differ only in function words, the one with the best score is considered.
    """
    waiting: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda x: -x.paraphrase.score):
        if not any(is_near_copy(candidate.text, better.text) for better in waiting):
            waiting.append(candidate)
    chosen: list[Candidate] = []

    def marginal_relevance(candidate: Candidate) -> float:
        shared = max(
            overlap(candidate.text, x) for x in [source, *(other.text for other in chosen)]
        )
        return candidate.paraphrase.score - OVERLAP_COST * shared + DEPTH_BONUS * (shared <= DEEP)

    while len(chosen) < min(n, len(waiting)):
        chosen.append(
            max((other for other in waiting if other not in chosen), key=marginal_relevance)
        )
    return tuple(other for other in waiting if other in chosen)
