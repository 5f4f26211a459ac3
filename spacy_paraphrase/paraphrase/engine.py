"""The flow from plans to paraphrases: write, filter, verify and choose.

A sentence that is short of paraphrases goes through it again with its next requests, a bounded
number of times. Every round batches all the sentences, and what one asks for depends on it alone.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..reap.decoders import Attempt, Decoder, Hypothesis, Task
from ..text.words import fingerprint
from .candidates import Candidate, Outcome, Rejection
from .filters import Source, filter_output
from .masking import Masked, mask
from .plan import Plan, Request
from .selection import choose
from .verification import Checks, Results, verify

_DRAFT_SCORE = -0.4  # This is about REAP's log-probability per token for a reordering.


class Round(NamedTuple):
    """How many requests a round tries for each missing paraphrase, and at least.

    A `rescue` is only for the sentences that have nothing yet.
    """

    requests_per_output: float
    fewest: int
    rescue: bool = False


ROUNDS = [
    Round(requests_per_output=1.8, fewest=3),
    Round(requests_per_output=1.5, fewest=3),
    Round(requests_per_output=1.5, fewest=6, rescue=True),
]


def _next_requests(outcome: Outcome, current: Round) -> Sequence[Request]:
    """Return the plan's requests for this round, and none if the sentence needs no more."""
    if not outcome.missing or (current.rescue and outcome.chosen):
        return ()
    count = max(current.fewest, math.ceil(current.requests_per_output * outcome.missing))
    return outcome.plan.requests[len(outcome.written) :][:count]


def _task(outcome: Outcome, requests: Sequence[Request], masked: Masked) -> Task:
    """Return the requests as the decoder takes them, with what has been written so far."""
    asked = [masked.prompt(request) for request in outcome.plan.requests[: len(outcome.written)]]
    attempts = []
    for request in requests:
        prompt, start = masked.prompt(request), masked.hide(request.start)
        attempts.append(Attempt(prompt, request.copy_cost, asked.count(prompt), start))
        asked.append(prompt)
    sentence = outcome.plan.sentence
    protected = [sentence.span.text[anchor.start : anchor.end] for anchor in sentence.anchors]
    return Task(attempts, outcome.written, protected)


def _filtered(
    outcome: Outcome, requests: Sequence[Request], outputs: Sequence[Hypothesis], masked: Masked
) -> Iterator[Candidate | Rejection]:
    """Filter REAP's outputs and, in the first round, the plan's drafts."""
    restored = [output._replace(text=masked.restore(output.text)) for output in outputs]
    pairs = list(zip(requests, restored, strict=True))
    for order, text in () if outcome.written else outcome.plan.drafts:
        pairs.append((Request("reorder", order=order), Hypothesis(text, _DRAFT_SCORE, True)))
    source, seen = Source(outcome.plan), set(outcome.seen)
    for request, output in pairs:
        if isinstance(result := filter_output(source, request, output), Candidate):
            is_new = fingerprint(result.text) not in seen
            seen.add(fingerprint(result.text))
            result = result if is_new else Rejection("duplicate")
        yield result


def _chosen(plan: Plan, passed: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """Choose among all the candidates so far.

    Where a construction is the change asked for, new words earn nothing and only fill places.
    """
    if not plan.confirms:
        return choose(plan.sentence.span.text, passed, plan.n)
    # With no source to compare with, sharing its words costs a text nothing.
    reordered = choose("", [x for x in passed if x.paraphrase.kind == "reorder"], plan.n)
    return reordered if len(reordered) == plan.n else choose("", passed, plan.n)


def _updated(
    outcome: Outcome, outputs: Sequence[Hypothesis], filtered: Results, verified: Results
) -> Outcome:
    """Return the outcome with a round's results added, and the choice made anew."""
    passed = outcome.passed + tuple(x for x in verified if isinstance(x, Candidate))
    return replace(
        outcome,
        written=outcome.written + tuple(output.text for output in outputs),
        seen=outcome.seen | {fingerprint(x.text) for x in filtered if isinstance(x, Candidate)},
        rejections=outcome.rejections + tuple(x for x in verified if isinstance(x, Rejection)),
        passed=passed,
        chosen=_chosen(outcome.plan, passed),
    )


def _run_round(
    outcomes: Sequence[Outcome],
    requests: Sequence[Sequence[Request]],
    decoder: Decoder,
    checks: Checks,
) -> Iterator[Outcome]:
    """Write, filter, verify and choose once, for each outcome's requests."""
    masks = [mask(x.plan.sentence, [lost.anchor for lost in x.rejections]) for x in outcomes]
    outputs = decoder.write([*map(_task, outcomes, requests, masks)])
    filtered = [list(results) for results in map(_filtered, outcomes, requests, outputs, masks)]
    verified = verify([x.plan.sentence.span.text for x in outcomes], filtered, checks)
    return map(_updated, outcomes, outputs, filtered, verified)


def rewrite(
    plans: Sequence[Plan], decoder: Decoder, checks: Checks, rounds: Sequence[Round] = ROUNDS
) -> list[Outcome]:
    """Carry out the plans, and return the outcome of each."""
    outcomes = [Outcome(plan) for plan in plans]
    for current in rounds:
        requests = [_next_requests(outcome, current) for outcome in outcomes]
        if active := [i for i, asked in enumerate(requests) if asked]:
            updated = _run_round(
                [outcomes[i] for i in active], [requests[i] for i in active], decoder, checks
            )
            for i, outcome in zip(active, updated, strict=True):
                outcomes[i] = outcome
    return outcomes
