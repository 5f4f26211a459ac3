"""Decoding and checking in a bounded number of rounds, until each sentence has its paraphrases."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..models.checkers import Group
from ..models.codecs import Codec
from ..models.decoders import Decoder, Task
from .agenda import Ask
from .candidates import Candidate, Draft
from .job import Job
from .sentences import TOO_LONG


class Check(NamedTuple):
    """`score` gives each text of each group a probability, which must reach `floor`."""

    score: Callable[[Sequence[Group]], list[list[float]]]
    floor: float


class Checks(NamedTuple):
    quality: Check | None = None
    meaning: Check | None = None


class _Round(NamedTuple):
    """How many new orders, outputs in the source's order and single edits are tried.

    Each is `spare` and so many more for each missing paraphrase.
    """

    moves: float
    variants: float
    trials: float
    spare: int = 1
    pressure: float = 1.0
    near_copies: bool = False  # whether they may fill what is open at its end
    reserve: bool = False  # whether a place waits for a really different order
    rescue: bool = False  # whether it is only for sentences that have nothing yet

    def counts(self, job: Job) -> tuple[int, int, int]:
        moves, variants, trials = (self.spare + math.ceil(x * job.missing) for x in self[:3])
        return 1 if job.is_reordered and self.trials else moves, variants, trials


_CHECKED = [
    _Round(0.2, 0.6, 1.6, reserve=True),
    _Round(0.4, 0.6, 1.6, near_copies=True),
    _Round(0.4, 1, 1.6, near_copies=True, rescue=True),
]
_UNCHECKED = [  # bold edits pay only where the critic sorts them
    _Round(0.6, 0.4, 0, spare=0, pressure=0.6, near_copies=True),
    _Round(0.6, 0.6, 0, spare=0, near_copies=True),
    _Round(1, 1, 0, near_copies=True),
]
_MIXINGS = 2  # in a round


def _decode(work: Sequence[tuple[Job, Ask]], decoder: Decoder, pressure: float) -> None:
    shown = [job.examiner.masked() for job, _ in work]
    tasks = [
        Task(
            [job.examiner.prompt(masked, request) for request in ask.requests],
            ask.copies,
            job.written[:],
            pressure * ask.steered,
        )
        for (job, ask), masked in zip(work, shown, strict=True)
    ]
    for (job, ask), masked, outputs in zip(work, shown, decoder.write(tasks), strict=True):
        each = len(outputs) // len(ask.requests)
        job.receive([Draft(ask.requests[i // each], x) for i, x in enumerate(outputs)], masked)


def _passing(
    work: Sequence[tuple[Job, list[Candidate]]], check: Check | None, reason: str
) -> Iterator[tuple[Job, Candidate, float | None]]:
    if check is None:
        yield from ((job, candidate, None) for job, own in work for candidate in own)
        return
    groups = [job.examiner.as_checked(candidates) for job, candidates in work]
    for (job, candidates), scores in zip(work, check.score(groups), strict=True):
        for candidate, score in zip(candidates, scores, strict=True):
            if score >= check.floor:
                yield job, candidate, score
            else:
                job.dropped[reason] += 1


def _rate(jobs: Sequence[Job], quality: Check | None) -> None:
    work = [(job, job.fresh) for job in jobs if job.fresh]
    for job, _ in work:
        job.fresh = []
    for job, candidate, score in _passing(work, quality, "low_quality"):
        if score is None:
            job.admit(candidate, math.exp(candidate.draft.output.score))
        else:
            job.admit(candidate.rated(score), score)


def _fill(jobs: Sequence[Job], checks: Checks, *, near_copies: bool, reserve: bool) -> None:
    """Meaning takes two passes, so only candidates that would be chosen are checked for it."""
    _rate(jobs, checks.quality)
    while work := [(job, taken) for job in jobs if (taken := job.take(near_copies, reserve))]:
        for job, candidate, score in _passing(work, checks.meaning, "meaning_changed"):
            job.kept.append(candidate if score is None else candidate.judged(score))


def _round(jobs: Sequence[Job], plan: _Round, decoder: Decoder, checks: Checks) -> None:
    asks = [(job, ask) for job in jobs for ask in job.agenda.next(*plan.counts(job)[:2])]
    _decode(asks, decoder, plan.pressure)
    _rate(jobs, checks.quality)
    for job in jobs:
        if job.mixer and checks.quality:
            job.offer(job.mixer.trials(plan.counts(job)[2]))
    _fill(jobs, checks, near_copies=False, reserve=plan.reserve)
    for _ in range(_MIXINGS):
        for job in jobs:
            if job.mixer and job.missing:
                job.offer(job.mixer.mixtures(job.missing, [c.draft for c in job.kept]))
        _fill(jobs, checks, near_copies=False, reserve=plan.reserve)
    if plan.near_copies:
        _fill(jobs, checks, near_copies=True, reserve=False)


def run(jobs: Sequence[Job], decoder: Decoder, codec: Codec, checks: Checks) -> None:
    """Every round batches all the jobs, and what a job asks for depends on that job alone."""
    for job in jobs:
        if job.missing:
            prompt = job.examiner.masked().prompt(*job.requests[0])
            if not codec.fits(prompt, len(job.sentence.span)):
                job.objection = TOO_LONG

    once = [job for job in jobs if job.missing and not job.retry]
    _decode([(job, Ask(job.requests, 1, steered=False)) for job in once], decoder, 0)
    _fill(once, checks, near_copies=True, reserve=False)
    for plan in _CHECKED if checks.meaning else _UNCHECKED:
        short = [job for job in jobs if job.missing and job.retry]
        _round([job for job in short if not (plan.rescue and job.kept)], plan, decoder, checks)
