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
from .filters import Filters
from .masking import Masked, mask
from .plan import Plan, Request
from .selection import choose
from .verification import Checks, Results, verify

_DRAFT_SCORE = -0.4  # This is about REAP's log-probability per token for a reordering.


class Round(NamedTuple):
    """How many requests a round tries for each missing paraphrase, and at least.

    A `rescue` is only for the sentences that have nothing yet.
    """

    requests_an_output: float
    fewest: int
    rescue: bool = False


ROUNDS = [Round(1.8, 3), Round(2.0, 3), Round(1.5, 6, rescue=True)]


def _next_requests(outcome: Outcome, current: Round) -> Sequence[Request]:
    if not outcome.missing or (current.rescue and outcome.chosen):
        return ()
    count = max(current.fewest, math.ceil(current.requests_an_output * outcome.missing))
    return outcome.plan.requests[len(outcome.written) :][:count]


def _task(outcome: Outcome, requests: Sequence[Request], masked: Masked) -> Task:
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
    filters, seen = Filters(outcome.plan), set(outcome.seen)
    for pair in pairs:
        if isinstance(found := filters(*pair), Candidate):
            is_new = fingerprint(found.text) not in seen
            seen.add(fingerprint(found.text))
            found = found if is_new else Rejection("duplicate")
        yield found


def _chosen(plan: Plan, passed: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """Where a construction is the change asked for, new words earn nothing and only fill places."""
    if not plan.confirms:
        return choose(plan.sentence.span.text, passed, plan.n)
    plain = choose("", [own for own in passed if own.paraphrase.kind == "reorder"], plan.n)
    return plain if len(plain) == plan.n else choose("", passed, plan.n)


def _updated(
    outcome: Outcome, outputs: Sequence[Hypothesis], filtered: Results, verified: Results
) -> Outcome:
    passed = outcome.passed + tuple(x for x in verified if isinstance(x, Candidate))
    return replace(
        outcome,
        written=outcome.written + tuple(output.text for output in outputs),
        seen=outcome.seen | {fingerprint(x.text) for x in filtered if isinstance(x, Candidate)},
        rejections=outcome.rejections + tuple(x for x in verified if isinstance(x, Rejection)),
        passed=passed,
        chosen=_chosen(outcome.plan, passed),
    )


def rewrite(
    plans: Sequence[Plan], decoder: Decoder, checks: Checks, rounds: Sequence[Round] = ROUNDS
) -> list[Outcome]:
    """Return the outcome of each plan."""
    outcomes = [Outcome(plan) for plan in plans]
    for current in rounds:
        wanted = {i: x for i, own in enumerate(outcomes) if (x := _next_requests(own, current))}
        if not wanted:
            continue
        active, requests = [outcomes[i] for i in wanted], wanted.values()
        masks = [mask(own.plan.sentence, [x.anchor for x in own.rejections]) for own in active]
        outputs = decoder.write([*map(_task, active, requests, masks)])
        filtered = [list(own) for own in map(_filtered, active, requests, outputs, masks)]
        verified = verify([own.plan.sentence.span.text for own in active], filtered, checks)
        updated = map(_updated, active, outputs, filtered, verified)
        for i, outcome in zip(wanted, updated, strict=True):
            outcomes[i] = outcome
    return outcomes
