"""Results for a longer text, put together from the results for the passages inside it.

Entry k takes each passage's k-th result, and starts again at the top where a passage has fewer.
Whatever lies between passages, and any passage without results, stays as it is.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, mode
from typing import TypeVar

from spacy.tokens import Span

from ..results import Paraphrase, ParaphraseStatus, Reordering, Rewrites
from ..text.words import fingerprint
from .candidates import Outcome
from .reasons import Status

_LEFT_ALONE: list[Status] = ["not_applicable", "not_english", "not_a_sentence"]
# A text gets the first of these that any of its passages has.
_PRECEDENCE: list[str] = ["front_not_found", "too_long", "ok", "too_few", *_LEFT_ALONE]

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
    """Return a text's word orders, best first, given those of its passages."""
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
    """Return a text's paraphrases, best first, given those of its passages.

    `ending` is the space after a Doc's last token, which the Span's text lacks.
    """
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
    code = min((status.code for status in statuses), key=_PRECEDENCE.index)
    returned = max(status.returned for status in statuses)
    unchanged = Counter[str](
        part.code for part in statuses if part.code in _LEFT_ALONE and part.code != code
    )
    if returned:
        unchanged["sentence_unchanged"] = sum(
            part.code == "too_few" and not part.returned for part in statuses
        )
    return ParaphraseStatus(
        code,
        max(status.requested for status in statuses),
        returned,
        dict(sum((Counter(status.dropped) for status in statuses), +unchanged)),
    )


def join_outcomes(
    span: Span, outcomes: Sequence[Outcome], ending: str = ""
) -> Rewrites[Paraphrase]:
    """Return a text's paraphrases. There are none unless the sentence with `front` has some."""
    outcomes = [
        outcome for outcome in outcomes if outcome.plan.front and not outcome.chosen
    ] or outcomes
    parts = [(outcome.plan.sentence.span, outcome.paraphrases()) for outcome in outcomes]
    status = join_statuses(span, [outcome.status() for outcome in outcomes])
    return Rewrites(join_paraphrases(span, parts, ending), status)
