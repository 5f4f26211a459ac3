"""Turning sentences into jobs for REAP: which are rewritten, and in which orders."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from spacy.tokens import Span

from ..generation.drafting import rearranged
from ..generation.job import Job
from ..generation.planning import Choice, fronted_orders, plan, unbroken, varied_orders
from ..generation.sentences import TOO_LONG, Sentence, find_sentences
from ..generation.settings import Settings, is_too_long
from ..generation.steering import locate_front, split_order
from ..results import Reordering
from .extensions import stored_reorderings


@dataclass
class Planner:
    """`search` finds orders for sentences that have none stored. `is_known` tests a word."""

    settings: Settings
    search: Callable[[Sequence[Span]], list[list[Reordering]]]
    is_known: Callable[[str], bool]

    def _job(self, sentence: Sentence) -> Job:
        too_long = not sentence.verbatim and is_too_long(sentence.span, self.settings.max_tokens)
        objection = TOO_LONG if too_long else sentence.objection(self.is_known)
        own = self.settings
        return Job(sentence, [], own.n, objection=objection, rules=own.rules, seed=own.seed)

    def in_order(self, span: Span, order: Iterable[int]) -> list[Job]:
        parts = split_order(span, order)
        sentences = find_sentences(span, self.settings.protect, [part for part, _ in parts])
        jobs = [self._job(sentence) for sentence in sentences]
        for job, (part, wanted) in zip(jobs, parts, strict=True):
            job.requests = plan(part, [Choice(wanted)], self.settings)
        return jobs

    def varied(self, sentences: Iterable[Sentence], front: Span | None = None) -> list[Job]:
        jobs = [self._job(sentence) for sentence in sentences]
        if front is not None:
            holder, tokens = locate_front((job.sentence.span for job in jobs), front)
            next(job for job in jobs if job.sentence.span is holder).front = tokens
        active = [job for job in jobs if not job.objection]
        stored = [stored_reorderings(job.sentence.span) for job in active]
        lacking = [job.sentence.span for job, own in zip(active, stored, strict=True) if not own]
        found = iter(self.search(lacking) if lacking else [])
        for job, own in zip(active, stored, strict=True):
            span, orders = job.sentence.span, unbroken(own or next(found), job.sentence.glued)
            if job.front:
                choices = fronted_orders(span, orders, job.front)
            else:
                choices = varied_orders(span, orders)
            job.requests = plan(span, choices, self.settings)
            job.drafts = rearranged(job.examiner) if job.rules else []
        return jobs
