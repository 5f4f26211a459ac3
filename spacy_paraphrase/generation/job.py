"""The state of one sentence's rewriting."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ..models.decoders import Hypothesis
from ..results import Paraphrase, ParaphraseStatus
from ..syntax.words import fingerprint
from .agenda import Agenda
from .candidates import Candidate, Draft, Examiner, Rejection
from .masking import Masked
from .mixing import Mixer
from .planning import Request
from .selection import choose
from .sentences import Sentence

_COPY_SCORE = -0.4  # about REAP's for an output with a few edits


@dataclass
class Job:
    """One sentence's requests, best first, and what they have yielded.

    A job with an `objection` is left alone. Its outputs must begin with the tokens in `front`.
    Without `retry`, it gets REAP's likeliest output for each request, and no more.
    """

    sentence: Sentence
    requests: list[Request]
    n: int
    front: range | None = None
    objection: str | None = None
    retry: bool = True
    written: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    fresh: list[Candidate] = field(default_factory=list)
    pool: list[Candidate] = field(default_factory=list)
    kept: list[Candidate] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)

    @cached_property
    def examiner(self) -> Examiner:
        return Examiner(self.sentence, self.front)

    @cached_property
    def agenda(self) -> Agenda:
        return Agenda(self.requests)

    @cached_property
    def mixer(self) -> Mixer | None:
        """None if the source's order is not among those wanted, or its words are to stay."""
        for request in self.requests:
            if not request.moves and request.novelty != "low":
                masked = self.examiner.masked()
                text = masked.restore(masked.doc.text)
                return Mixer(Draft(request, Hypothesis(text, _COPY_SCORE, True)))
        return None

    @property
    def missing(self) -> int:
        return 0 if self.objection else self.n - len(self.kept)

    @property
    def is_reordered(self) -> bool:
        return any(candidate.is_reordered for candidate in self.kept)

    def receive(self, drafts: list[Draft], masked: Masked) -> None:
        """What REAP wrote when it was shown `masked`."""
        for draft in drafts:
            self.written.append(draft.output.text)
            if self.mixer and draft.output.finished:
                self.mixer.observe(draft.reworded(masked.restore(draft.output.text)).output)
        self.offer(drafts, masked)

    def offer(self, drafts: Iterable[Draft], masked: Masked | None = None) -> None:
        masked = masked or self.examiner.masked()
        for request, output in drafts:
            found = self.examiner.examine(request, masked, output)
            if isinstance(found, Rejection):
                self.dropped[found.reason] += 1
            elif (key := fingerprint(found.text)) in self.seen:
                self.dropped["duplicate"] += 1
            else:
                self.seen.add(key)
                self.fresh.append(found)

    def admit(self, candidate: Candidate, quality: float) -> None:
        self.pool.append(candidate)
        self.agenda.note(candidate.paraphrase.order, quality)
        if self.mixer:
            self.mixer.trust(candidate.draft, quality)

    def take(self, near_copies: bool, reserve: bool) -> list[Candidate]:
        """Remove from the pool the best candidates for the places that are still open.

        With `reserve`, the last of several places waits for a really different order.
        """
        source = None if near_copies else self.examiner.written
        taken = choose(self.pool, self.kept, self.missing, source)
        waits = reserve and self.n > 1 and not any(c.is_reordered for c in self.kept + taken)
        taken = taken[: self.missing - waits]
        self.pool = [candidate for candidate in self.pool if candidate not in taken]
        return [candidate.as_near_copy() for candidate in taken] if near_copies else taken

    def best(self) -> list[Candidate]:
        return sorted(self.kept, key=lambda candidate: -candidate.paraphrase.score)

    def paraphrases(self) -> list[Paraphrase]:
        return [candidate.paraphrase for candidate in self.best()]

    def status(self) -> ParaphraseStatus:
        code = self.objection or ("too_few" if self.missing else "ok")
        return ParaphraseStatus(code, self.n, len(self.kept), dict(self.dropped))
