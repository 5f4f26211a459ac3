"""Decoding and checking in a bounded number of rounds, until each sentence has its paraphrases."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..models.codecs import Codec
from ..models.decoders import Decoder, Task
from .agenda import Ask
from .candidates import Draft
from .job import Job
from .masking import Masked
from .sentences import TOO_LONG
from .vetting import Checks, fill, rate, try_edits


class _Round(NamedTuple):
    """What is tried for each missing paraphrase, rounded up."""

    drafts: float  # rearrangements by rule
    moves: float  # SOW's orders
    variants: float  # REAP's wordings of the source's order
    trials: float  # of edits
    pressure: float = 1.0
    near_copies: bool = False  # whether they may fill what is open at its end
    rescue: bool = False  # whether it is only for sentences that have nothing yet


_CHECKED = [
    _Round(1, 0.2, 0.4, 0.6, pressure=0.7),
    _Round(1, 0, 0, 1),  # more of the edits at hand, before decoding is paid for again
    _Round(1, 0.6, 1, 1, pressure=0.9, near_copies=True),
    _Round(1, 0.6, 1.2, 1, near_copies=True, rescue=True),
]
_UNCHECKED = [  # bold edits pay only where the critic sorts them
    _Round(0.4, 0.2, 0.2, 0, pressure=0.6),
    _Round(0.6, 0.6, 0.6, 0, near_copies=True),
    _Round(1, 1.2, 1.2, 0, near_copies=True),
]
_MIXINGS = 2  # in a round
_PRESUMED = 0.75  # the promise from which an edit is used unchecked


def _count(job: Job, share: float) -> int:
    return math.ceil(share * job.missing)


def _task(job: Job, ask: Ask, masked: Masked) -> Task:
    prompts = [job.examiner.prompt(masked, request) for request in ask.requests]
    probes = [] if ask.requests[0].moves else [masked.hide(text) for text in job.probes()]
    return Task(prompts, ask.copies, job.written[:], ask.pressure, probes)


def _decode(work: Sequence[tuple[Job, Ask]], decoder: Decoder) -> None:
    shown = [(job, ask, job.examiner.masked()) for job, ask in work]
    found = decoder.write([_task(*own) for own in shown])
    for (job, ask, masked), (outputs, weights) in zip(shown, found, strict=True):
        each = len(outputs) // len(ask.requests)
        job.receive([Draft(ask.requests[i // each], x) for i, x in enumerate(outputs)], masked)
        if weights:
            job.propose_listed(weights)
    for job, _ in work:
        job.propose_listed()


def _mix(jobs: Sequence[Job], checks: Checks, *, near_copies: bool) -> None:
    for _ in range(_MIXINGS):
        for job in jobs:
            if job.mixer and job.missing:
                others = [candidate.draft for candidate in job.kept]
                job.offer(job.mixer.mixtures(job.missing, others, near_copies))
        fill(jobs, checks, near_copies=near_copies)


def _round(jobs: Sequence[Job], plan: _Round, decoder: Decoder, checks: Checks) -> None:
    asks = []
    for job in jobs:
        count = _count(job, plan.drafts)
        job.offer(job.drafts[:count])
        del job.drafts[:count]
        counts = _count(job, plan.moves), _count(job, plan.variants)
        asks += [(job, ask) for ask in job.agenda.next(*counts, plan.pressure)]
    _decode(asks, decoder)
    rate(jobs, checks.quality)
    if checks.edits:
        try_edits([(job, _count(job, plan.trials)) for job in jobs], checks.edits)
    else:
        for mixer in filter(None, (job.mixer for job in jobs)):
            mixer.presume(_PRESUMED)
    fill(jobs, checks, near_copies=False)
    _mix(jobs, checks, near_copies=False)
    if plan.near_copies:
        _mix(jobs, checks, near_copies=True)


def run(jobs: Sequence[Job], decoder: Decoder, codec: Codec, checks: Checks) -> None:
    """Every round batches all the jobs, and what a job asks for depends on that job alone."""
    for job in jobs:
        if job.missing:
            prompt = job.examiner.masked().prompt(*job.requests[0])
            if not codec.fits(prompt, len(job.sentence.span)):
                job.objection = TOO_LONG

    once = [job for job in jobs if job.missing and not job.retry]
    _decode([(job, Ask(job.requests, 1)) for job in once], decoder)
    fill(once, checks, near_copies=True)
    for plan in _CHECKED if checks.meaning else _UNCHECKED:
        short = [job for job in jobs if job.missing and job.retry]
        _round([job for job in short if not (plan.rescue and job.kept)], plan, decoder, checks)
