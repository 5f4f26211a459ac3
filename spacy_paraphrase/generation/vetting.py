"""Putting the candidates and edits of many jobs before the critic and the judge of meaning."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..models.checkers import Checker, Group, Marked
from .candidates import Candidate
from .job import Job

_AT_ONCE = 7  # edits in one trial
# A logistic regression, fitted on model-labelled edits of development sentences.
_ODDS, _CRITIC, _PROMISE = -0.9, 0.5, 0.7
_ENOUGH_TRUST = 0.67  # for an edit to be mixed in, as each mixture is rated again


class Check(NamedTuple):
    """`score` gives each text of each group a probability, which must reach `floor`."""

    score: Callable[[Sequence[Group]], list[list[float]]]
    floor: float


class EditCheck(NamedTuple):
    critic: Checker
    threads: int
    floor: float


class Checks(NamedTuple):
    quality: Check | None = None
    meaning: Check | None = None
    edits: EditCheck | None = None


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


def rate(jobs: Sequence[Job], quality: Check | None) -> None:
    work = [(job, job.fresh) for job in jobs if job.fresh]
    for job, _ in work:
        job.fresh = []
    for job, candidate, score in _passing(work, quality, "low_quality"):
        if score is None:
            job.admit(candidate, math.exp(candidate.draft.output.score))
        else:
            job.admit(candidate.rated(score), score)


def fill(jobs: Sequence[Job], checks: Checks, *, near_copies: bool) -> None:
    """Meaning takes two passes, so only candidates that would be chosen are checked for it."""
    rate(jobs, checks.quality)
    while work := [(job, taken) for job in jobs if (taken := job.take(near_copies))]:
        for job, candidate, score in _passing(work, checks.meaning, "meaning_changed"):
            job.kept.append(candidate if score is None else candidate.judged(score))


def _trust(score: float, promise: float) -> float:
    """That an edit is sound. The critic and REAP overrate different ones."""
    critic, prior = (math.log((x + 1e-6) / (1 - x + 1e-6)) for x in (score, promise))
    return 1 / (1 + math.exp(-_ODDS - _CRITIC * critic - _PROMISE * prior))


def try_edits(work: Sequence[tuple[Job, int]], check: EditCheck) -> None:
    """So many trials for each job. A critic that cannot judge an edit by itself gets one a time."""
    size = _AT_ONCE if check.critic.reads_edits else 1
    floor = min(check.floor, _ENOUGH_TRUST) if size > 1 else check.floor
    mixers = [(job.mixer, count) for job, count in work if job.mixer and job.mixer.bases]
    trials = [mixer.trials(count if size > 1 else 3 * count, size) for mixer, count in mixers]
    groups = []
    for (mixer, _), own in zip(mixers, trials, strict=True):
        source = mixer.editor.source
        texts = [mixer.editor.marked(source, edits) for edits in own]
        groups.append([(source, x if size > 1 else Marked(x.text)) for x in texts])
    found = check.critic.parts(groups, check.threads)
    for (mixer, _), own, scores in zip(mixers, trials, found, strict=True):
        for edit, score in zip(chain(*own), scores, strict=True):
            trust = _trust(score, mixer.promise[edit]) if size > 1 else score
            if trust >= floor:
                mixer.trusted[edit] = trust
