"""What two texts disagree on, in plain words, with the deciding difference first.

The texts' terms are linked where they say the same, and what is left gives findings. The detector
says which of those are mere rewordings, by scoring a text against a copy with that one change.
`Findings` runs the finders, and then chooses and orders the differences that explain a verdict.
"""

from collections.abc import Mapping
from dataclasses import replace

from ...results import Difference
from ...runtime.embedder import StaticVectors
from ..analysis import Analysis
from ..thresholds import (
    MIN_FAINT_WEIGHT,
    MIN_NEAR_COPY_SHARE,
    REWORDING_IF_ACCEPTED,
    REWORDING_IF_REJECTED,
)
from .findings import Finding, Trial
from .linking import link_terms
from .phrases import (
    find_additions,
    find_last_pair,
    find_opposed_words,
    find_subjects,
    find_substitutions,
)
from .polarity import find_negations, find_questions
from .roles import find_swaps
from .wording import changed_wording, find_moves

_MOVES = ("roles", "wording")  # These kinds quote words without saying that they are new.
_MAX_TRIALS = 4
_MAX_MINOR = 3  # Beyond so many differences, content and what only one text has are left out.


def _without_scraps(ranked: list[Finding]) -> list[Finding]:
    """Drop the faint and light findings, except the best one on a text that nothing else quotes."""
    strong = [x for x in ranked if not x.faint or x.weight >= MIN_FAINT_WEIGHT]
    if not strong:
        return ranked
    for quoted, other in (("first", "second"), ("second", "first")):
        if not any(getattr(x.difference, quoted) for x in strong):
            strong += [x for x in ranked if not getattr(x.difference, other)][:1]
    return strong


def _is_said(finding: Finding, others: list[Finding]) -> bool:
    """Say whether a finding on one text only repeats words that another finding quotes."""
    own = finding.difference
    for side, place, other in (("first", own.first, own.second), ("second", own.second, own.first)):
        if place and not other and own.kind != "negation":
            quoted = (
                getattr(x.difference, side) for x in others if x.difference.kind not in _MOVES
            )
            return any(x and x != place and x[0] <= place[0] and place[1] <= x[1] for x in quoted)
    return False


class Findings:
    """The findings on one pair. Offsets count in the analyses' tidied texts."""

    def __init__(self, first: Analysis, second: Analysis, vectors: StaticVectors) -> None:
        self.sides = sides = link_terms(first, second)
        self.subjects = find_subjects(*sides)
        # Each finder passes over the terms that an earlier one has reported.
        findings = [
            *find_negations(*sides),
            *find_swaps(*sides),
            *find_questions(*sides),
            *find_substitutions(*sides, vectors),
            *find_opposed_words(*sides),
            *find_last_pair(*sides),
            *find_additions(*sides),
            *find_moves(*sides),
        ]
        self.findings = sorted(findings, key=lambda finding: -finding.weight)

    @property
    def trials(self) -> list[Trial]:
        """The pairs of texts whose scores `differences` can use."""
        return [finding.trial for finding in self.findings if finding.trial][:_MAX_TRIALS]

    def _are_near_copies(self) -> bool:
        first, second = self.sides
        shared, size = len(first.known) + len(second.known), len(first.terms) + len(second.terms)
        is_short = max(len(first.terms), len(second.terms)) <= 3
        return first.analysis.text != second.analysis.text and (
            is_short or shared >= MIN_NEAR_COPY_SHARE * size
        )

    def differences(self, accepted: bool, scores: Mapping[Trial, float]) -> list[Difference]:
        """Return the differences, given the verdict and the scores of any of the `trials`."""
        if self.subjects and not accepted and not self._are_near_copies():
            asked = (x for x in self.findings if x.difference.kind == "question" and not x.faint)
            return [finding.difference for finding in (self.subjects, *asked)]
        weighed: list[tuple[float, Finding]] = []
        for finding in self.findings:
            score = scores.get(finding.trial) if finding.trial else None
            is_untried = finding.trial is not None and score is None
            if accepted and (finding.faint or is_untried):
                continue
            if score is None:
                weighed.append((finding.weight - is_untried, finding))
            elif score < (REWORDING_IF_ACCEPTED if accepted else REWORDING_IF_REJECTED):
                weighed.append((finding.weight + 1 - 3 * score, finding))
        ranked = [finding for _, finding in sorted(weighed, key=lambda row: -row[0])]
        ranked = [finding for finding in ranked if not _is_said(finding, ranked)]
        chosen = [
            x
            for i, x in enumerate(finding.difference for finding in _without_scraps(ranked))
            if i < _MAX_MINOR or (x.kind != "content" and x.first and x.second)
        ]
        if chosen or accepted:
            return chosen
        # The detector sees a difference, so a change that passed for a rewording is the likeliest.
        tried = [(scores[x.trial], x) for x in self.findings if x.trial and x.trial in scores]
        if tried:
            return [replace(min(tried, key=lambda row: row[0])[1].difference, kind="wording")]
        return [changed_wording(*self.sides)] if self._are_near_copies() else []


__all__ = ["Findings", "Trial"]
