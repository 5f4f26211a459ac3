"""The state of one sentence's rewriting."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from ..grammar.thesaurus import Substitution
from ..results import Paraphrase, ParaphraseStatus
from ..syntax.typography import plain
from ..syntax.words import fingerprint
from .agenda import Agenda
from .candidates import Candidate, Draft, Examiner, Rejection
from .drafting import as_shown, chance, listed_edits
from .edits import Edit
from .masking import Masked
from .mixing import Mixer
from .planning import Request
from .selection import NEAR, NEAR_IF_HIGH, choose, likeness
from .sentences import Sentence

_EDIT_CHANCE = 0.85  # that an edit is sound, in an output of which REAP is sure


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
    rules: bool = False  # whether the thesaurus is used
    seed: int = 0
    drafts: list[Draft] = field(default_factory=list)  # made by rule and still untried, best first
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
    def near(self) -> float:
        return NEAR_IF_HIGH if all(r.novelty == "high" for r in self.requests) else NEAR

    @cached_property
    def mixer(self) -> Mixer | None:
        """None if the source's words are to stay."""
        if not self.retry or all(request.novelty == "low" for request in self.requests):
            return None
        stays = not all(request.moves for request in self.requests)
        return Mixer(as_shown(self.examiner), stays, self.examiner.allows, self.seed, self.near)

    @cached_property
    def listed(self) -> dict[Edit, Substitution]:
        """The thesaurus's edits, until they are proposed."""
        return listed_edits(self.sentence, self.mixer.editor) if self.mixer and self.rules else {}

    def probes(self) -> list[str]:
        editor = self.mixer and self.mixer.editor
        return [editor.apply(editor.source, [edit]) for edit in self.listed] if editor else []

    def propose_listed(self, weights: Sequence[float] = ()) -> None:
        """`weights` are REAP's for the `probes`, if its decoder gives them."""
        for (edit, found), weight in zip_longest(self.listed.items(), weights):
            if self.mixer:
                self.mixer.propose(edit, chance(found, weight))
        self.listed.clear()

    @property
    def missing(self) -> int:
        return 0 if self.objection else self.n - len(self.kept)

    def receive(self, drafts: list[Draft], masked: Masked) -> None:
        """What REAP wrote when it was shown `masked`."""
        for draft in drafts:
            self.written.append(draft.output.text)
            if self.mixer and draft.output.finished:
                for edit in self.mixer.editor.edits(plain(masked.restore(draft.output.text))):
                    self.mixer.propose(edit, _EDIT_CHANCE * math.exp(draft.output.score))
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

    def take(self, near_copies: bool) -> list[Candidate]:
        """Remove from the pool the best candidates for the places that are still open."""
        source = None if near_copies else self.examiner.written
        taken = choose(self.pool, self.kept, self.missing, source, self.near)
        self.pool = [candidate for candidate in self.pool if candidate not in taken]
        known = [self.examiner.written, *(candidate.text for candidate in self.kept)]
        if near_copies and self.retry:
            return [c.as_near_copy() if likeness(c.text, known) >= NEAR else c for c in taken]
        return taken

    def best(self) -> list[Candidate]:
        return sorted(self.kept, key=lambda candidate: -candidate.paraphrase.score)

    def paraphrases(self) -> list[Paraphrase]:
        return [candidate.paraphrase for candidate in self.best()]

    def status(self) -> ParaphraseStatus:
        code = self.objection or ("too_few" if self.missing else "ok")
        return ParaphraseStatus(code, self.n, len(self.kept), dict(self.dropped))
