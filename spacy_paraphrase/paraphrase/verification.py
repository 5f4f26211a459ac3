"""The fourth step: the verifier rates each candidate, and the judge confirms its meaning."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..text.literals import EMOJI
from ..text.typography import conventional, plain
from .candidates import Candidate, Rejection
from .verifier import Group

Results = list[Candidate | Rejection]


class Check(NamedTuple):
    """`score` gives each text of each group a probability, which must reach `floor`."""

    score: Callable[[Sequence[Group]], list[list[float]]]
    floor: float


class Checks(NamedTuple):
    """The verifier's check and the judge's. Either may be absent."""

    quality: Check | None = None
    meaning: Check | None = None


def as_checked(text: str) -> str:
    """Return a text as the models read it. Emoji cost many subwords, and the filters guard them."""
    return conventional(plain(re.sub(EMOJI, " ", text)), "")


def _apply(
    check: Check, field: str, reason: str, sources: Sequence[str], results: Sequence[Results]
) -> list[Results]:
    """Put each candidate's probability into a `field` of its paraphrase, or else reject it."""
    groups = [
        (as_checked(source), [as_checked(x.text) for x in own if isinstance(x, Candidate)])
        for source, own in zip(sources, results, strict=True)
    ]
    scores = (score for own in check.score(groups) for score in own)

    def checked(candidate: Candidate) -> Candidate | Rejection:
        if (score := next(scores)) < check.floor:
            return Rejection(reason)
        changes: dict = {field: round(score, 3)}
        return candidate._replace(paraphrase=replace(candidate.paraphrase, **changes))

    return [[checked(x) if isinstance(x, Candidate) else x for x in own] for own in results]


def verify(sources: Sequence[str], results: list[Results], checks: Checks) -> list[Results]:
    """Check each source's candidates. Rejections pass through."""
    if checks.quality:
        results = _apply(checks.quality, "score", "low_quality", sources, results)
    if checks.meaning:
        results = _apply(checks.meaning, "meaning", "meaning_changed", sources, results)
    return results
