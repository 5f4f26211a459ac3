"""Decoding and checking in a bounded number of rounds, until each sentence has its paraphrases."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..models.checkers import Group
from ..models.codecs import Codec
from ..models.decoders import Decoder
from .candidates import Candidate
from .job import Job
from .planning import Request
from .sentences import TOO_LONG

_CHECKED_ROUNDS, _UNCHECKED_ROUNDS = (1, 4, 1, 6), (1, 1, 1, 4)  # the least beams of each
_SPARE = 2  # candidates beyond those missing, in a round whose outputs will be checked
_MAX_BEAMS = 24


class Check(NamedTuple):
    """`score` gives each text of each group a probability, which must reach `floor`."""

    score: Callable[[Sequence[Group]], list[list[float]]]
    floor: float


class Checks(NamedTuple):
    quality: Check | None = None
    meaning: Check | None = None


def _decode(work: Sequence[tuple[Job, list[Request]]], decoder: Decoder, beams: int) -> None:
    rows = []
    for job, requests in work:
        masked = job.examiner.masked()
        rows += [(job, masked, request) for request in requests]
    outputs = decoder([job.examiner.prompt(masked, own) for job, masked, own in rows], beams)
    for (job, masked, request), hypotheses in zip(rows, outputs, strict=True):
        for hypothesis in hypotheses:
            job.offer(job.examiner.examine(request, masked, hypothesis))


def _passing(
    work: Sequence[tuple[Job, list[Candidate]]], check: Check, reason: str
) -> Iterator[tuple[Job, Candidate, float]]:
    groups = [job.examiner.as_checked(candidates) for job, candidates in work]
    for (job, candidates), scores in zip(work, check.score(groups), strict=True):
        for candidate, score in zip(candidates, scores, strict=True):
            if score >= check.floor:
                yield job, candidate, score
            else:
                job.dropped[reason] += 1


def _rate(jobs: Sequence[Job], quality: Check | None) -> None:
    work = [(job, job.fresh) for job in jobs if job.fresh]
    for job, candidates in work:
        job.fresh = []
        job.pool += [] if quality else candidates
    for job, candidate, score in _passing(work, quality, "low_quality") if quality else ():
        job.note(candidate, score)
        job.pool.append(candidate.rated(score))


def _fill(jobs: Sequence[Job], checks: Checks) -> None:
    """Meaning takes two passes, so only candidates that would be chosen are checked for it."""
    _rate(jobs, checks.quality)
    while work := [(job, taken) for job in jobs if (taken := job.take())]:
        if checks.meaning:
            for job, candidate, score in _passing(work, checks.meaning, "meaning_changed"):
                job.kept.append(candidate.judged(score))
        else:
            for job, taken in work:
                job.kept += taken


def _search(jobs: Sequence[Job], decoder: Decoder, least: int) -> None:
    by_beams: dict[int, list[tuple[Job, list[Request]]]] = defaultdict(list)
    for job in jobs:
        if job.missing and job.retry and (requests := job.promising(1 + (job.missing + 1) // 2)):
            beams = min(_MAX_BEAMS, max(least, 2 * math.ceil(job.missing / len(requests))))
            by_beams[beams].append((job, requests))
    for beams, work in by_beams.items():
        _decode(work, decoder, beams)


def run(jobs: Sequence[Job], decoder: Decoder, codec: Codec, checks: Checks) -> None:
    """Every round batches all the jobs, and what a job asks for depends on that job alone.

    A greedy round tries new requests. A beam round varies the orders that did well, which yields
    several times as many sound outputs as going further down the list.
    """
    for job in jobs:
        if job.missing:
            prompt = job.examiner.masked().prompt(*job.requests[0])
            if not codec.fits(prompt, len(job.sentence.span)):
                job.objection = TOO_LONG

    queues = [iter(job.requests) for job in jobs]
    for beams in _CHECKED_ROUNDS if checks.meaning else _UNCHECKED_ROUNDS:
        if beams > 1:
            _search(jobs, decoder, beams)
        else:
            spare = _SPARE if checks.meaning else 0
            open_jobs = ((j, queue) for j, queue in zip(jobs, queues, strict=True) if j.missing)
            _decode([(j, list(islice(q, j.missing + spare))) for j, q in open_jobs], decoder, 1)
        _fill(jobs, checks)
