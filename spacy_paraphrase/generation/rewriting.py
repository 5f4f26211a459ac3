"""Decoding requests in rounds until each sentence has its paraphrases or the rounds run out."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from spacy.tokens import Span

from ..models.decoders import Decoder, Hypothesis
from ..models.prompts import Codec, make_prompt
from ..results import Paraphrase, ParaphraseStatus
from ..syntax.typography import plain, restore_typography
from ..syntax.words import fingerprint, realised_order, realised_tau, word_change
from .checks import fault
from .planning import Request

_GREEDY_ROUNDS = 3
_MAX_BEAMS = 24
_MAX_INPUT = 1020  # BART has 1,024 positions


@dataclass
class Job:
    """One sentence's requests, best first, and what they have yielded.

    A job without requests is too long. Its outputs must begin with the tokens in `front`.
    """

    sentence: Span
    requests: list[Request]
    n: int
    front: range | None = None
    retry: bool = True
    kept: dict[str, Paraphrase] = field(default_factory=dict)
    dropped: Counter[str] = field(default_factory=Counter)

    @property
    def missing(self) -> int:
        return max(0, self.n - len(self.kept))

    def offer(self, request: Request, hypothesis: Hypothesis) -> None:
        source, text = plain(self.sentence.text), plain(hypothesis.text)
        tokens = [plain(token.text) for token in self.sentence]
        reason = fault(source, text) if hypothesis.finished else "cut_off"
        if not reason and fingerprint(text) in self.kept:
            reason = "duplicate"
        if not reason and self.front:
            found = realised_order(tokens, text)
            if found and found[0] not in self.front and any(i in self.front for i in found):
                reason = "not_fronted"
        if reason:
            self.dropped[reason] += 1
            return
        compliance, sameness = realised_tau(tokens, text, request.order, range(len(tokens)))
        change = min(1.0, 1.5 * (1 - sameness) + 2 * word_change(source, text))
        score = math.exp(hypothesis.score) * (1 + compliance) / 2 * (0.75 + 0.25 * change)
        self.kept[fingerprint(text)] = Paraphrase(
            restore_typography(self.sentence.text, text),
            round(score, 3),
            list(request.order),
            round(compliance, 3),
        )

    def paraphrases(self) -> list[Paraphrase]:
        return sorted(self.kept.values(), key=lambda paraphrase: -paraphrase.score)[: self.n]

    def status(self) -> ParaphraseStatus:
        code = "too_long" if not self.requests else "too_few" if self.missing else "ok"
        return ParaphraseStatus(code, self.n, self.n - self.missing, dict(self.dropped))


def _decode(work: Sequence[tuple[Job, Request]], decoder: Decoder, beams: int) -> None:
    prompts = [make_prompt(job.sentence, *request) for job, request in work]
    for (job, request), hypotheses in zip(work, decoder(prompts, beams), strict=True):
        for hypothesis in hypotheses:
            job.offer(request, hypothesis)


def run(jobs: Sequence[Job], decoder: Decoder, codec: Codec) -> None:
    """Decode greedily, which gives one output for each request, then with beams for a shortfall.

    Every round batches all the jobs, and what a job asks for depends on that job alone.
    """
    for job in jobs:
        for request in job.requests[:1]:
            if len(codec.encode(make_prompt(job.sentence, *request))) > _MAX_INPUT - len(
                request[0]
            ):
                job.requests = []

    queues = [iter(job.requests) for job in jobs]
    for spare in range(_GREEDY_ROUNDS):
        work = [
            (job, request)
            for job, queue in zip(jobs, queues, strict=True)
            if job.missing
            for _, request in zip(range(job.missing + spare), queue, strict=False)
        ]
        _decode(work, decoder, beams=1)

    by_beams: dict[int, list[tuple[Job, Request]]] = defaultdict(list)
    for job in jobs:
        if job.missing and job.requests and job.retry:
            requests = job.requests[: math.ceil(job.missing / 2)]
            beams = min(_MAX_BEAMS, 2 + 2 * math.ceil(job.missing / len(requests)))
            by_beams[beams] += [(job, request) for request in requests]
    for beams, work in by_beams.items():
        _decode(work, decoder, beams)
