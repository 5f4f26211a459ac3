"""What passes from step to step: a candidate, or the reason why an output is none.

Results for a longer span, put together from the results for the passages inside it.

Entry k takes each passage's k-th result, and starts again at the top where a passage has fewer.
Whatever lies between passages, and any passage without results, stays as it is.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, mode
from typing import NamedTuple, TypeVar

from spacy.tokens import Span

from ..results import Paraphrase, ParaphraseStatus, Reordering, Rewrites
from ..text.words import fingerprint
from .plan import Plan
from .protection import Anchor
from .sentences import FRONT_NOT_FOUND, NOT_A_SENTENCE, NOT_APPLICABLE, NOT_ENGLISH, TOO_LONG


class Candidate(NamedTuple):
    """A paraphrase that has passed the filters. `starts` has the place of each anchor in it."""

    paraphrase: Paraphrase
    starts: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        return self.paraphrase.text


class Rejection(NamedTuple):
    """`reason` is a key of `ParaphraseStatus.dropped`. `anchor` is protected text that was lost."""

    reason: str
    anchor: Anchor | None = None


@dataclass(frozen=True)
class Outcome:
    """What a plan has yielded so far.

    `written` has REAP's raw output for each request that was tried, and `seen` the fingerprint of
    each candidate. `chosen`, best first, is taken from the candidates that `passed` every check.
    """

    plan: Plan
    written: tuple[str, ...] = ()
    seen: frozenset[str] = frozenset()
    rejections: tuple[Rejection, ...] = ()
    passed: tuple[Candidate, ...] = ()
    chosen: tuple[Candidate, ...] = ()

    @property
    def missing(self) -> int:
        return 0 if self.plan.objection else self.plan.n - len(self.chosen)

    def paraphrases(self) -> list[Paraphrase]:
        return [candidate.paraphrase for candidate in self.chosen]

    def status(self) -> ParaphraseStatus:
        """Where places stay open, a candidate that passed and was not chosen is a near copy."""
        dropped = Counter(rejection.reason for rejection in self.rejections)
        dropped["near_copy"] += bool(self.missing) * (len(self.passed) - len(self.chosen))
        code = self.plan.objection or ("too_few" if self.missing else "ok")
        return ParaphraseStatus(code, self.plan.n, len(self.chosen), dict(+dropped))


UNCHANGED = "sentence_unchanged"

_LEFT_ALONE = [NOT_APPLICABLE, NOT_ENGLISH, NOT_A_SENTENCE]
_CODES = [FRONT_NOT_FOUND, TOO_LONG, "ok", "too_few", *_LEFT_ALONE]

_Result = TypeVar("_Result", Paraphrase, Reordering)


def _entries(parts: Sequence[tuple[Span, list[_Result]]]) -> Iterator[list[tuple[Span, _Result]]]:
    for k in range(max((len(results) for _, results in parts), default=0)):
        yield [(passage, results[k % len(results)]) for passage, results in parts if results]


def _order(span: Span, entry: Sequence[tuple[Span, _Result]]) -> list[int]:
    order = list(range(len(span)))
    for passage, result in entry:
        offset = passage.start - span.start
        if len(result.order) == len(passage):  # they differ after tokens were merged or split
            order[offset : offset + len(passage)] = [offset + i for i in result.order]
    return order


def join_reorderings(
    span: Span, parts: Sequence[tuple[Span, list[Reordering]]]
) -> list[Reordering]:
    joined = [
        Reordering(
            _order(span, entry),
            round(fmean(result.score for _, result in entry), 4),
            [rule for _, result in entry for rule in result.rules],
        )
        for entry in _entries(parts)
    ]
    return sorted(joined, key=lambda result: -result.score)


def join_paraphrases(
    span: Span, parts: Sequence[tuple[Span, list[Paraphrase]]], ending: str = ""
) -> list[Paraphrase]:
    """`ending` is the space after a Doc's last token, which the Span's text lacks."""
    source, joined = span.text, []
    for entry in _entries(parts):
        texts, done = [], 0
        for passage, result in entry:
            texts += [source[done : passage.start_char - span.start_char], result.text]
            done = passage.end_char - span.start_char
        joined.append(
            Paraphrase(
                "".join([*texts, source[done:], ending]),
                round(fmean(result.score for _, result in entry), 3),
                _order(span, entry),
                round(fmean(result.compliance for _, result in entry), 3),
                min((r.meaning for _, r in entry if r.meaning is not None), default=None),
                mode(result.kind for _, result in entry),
            )
        )
    return sorted(joined, key=lambda result: -result.score)


def join_statuses(span: Span, statuses: Sequence[ParaphraseStatus]) -> ParaphraseStatus:
    """Return the status of a text, which has as many paraphrases as its best passage.

    So one full passage makes it "ok", unless another is too long. `dropped` also counts the
    passages that stay as they are in every paraphrase, unless the code says so already.
    """
    if not statuses:
        return ParaphraseStatus("not_processed" if fingerprint(span.text) else "empty", 0, 0)
    code = min((status.code for status in statuses), key=_CODES.index)
    returned = max(status.returned for status in statuses)
    left = Counter(own.code for own in statuses if own.code in _LEFT_ALONE and own.code != code)
    if returned:
        left[UNCHANGED] = sum(own.code == "too_few" and not own.returned for own in statuses)
    return ParaphraseStatus(
        code,
        max(status.requested for status in statuses),
        returned,
        dict(sum((Counter(status.dropped) for status in statuses), +left)),
    )


def join_outcomes(
    span: Span, outcomes: Sequence[Outcome], ending: str = ""
) -> Rewrites[Paraphrase]:
    """Return a text's paraphrases. There are none unless the sentence with `front` has some."""
    outcomes = [own for own in outcomes if own.plan.front and not own.chosen] or outcomes
    parts = [(own.plan.sentence.span, own.paraphrases()) for own in outcomes]
    status = join_statuses(span, [own.status() for own in outcomes])
    return Rewrites(join_paraphrases(span, parts, ending), status)
