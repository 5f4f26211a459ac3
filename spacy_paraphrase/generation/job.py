"""The state of one sentence's rewriting."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from ..results import Paraphrase, ParaphraseStatus
from ..syntax.words import fingerprint
from .candidates import Candidate, Examiner, Rejection
from .planning import Request
from .selection import choose
from .sentences import Sentence

_SOURCE_PROMISE = 0.7  # the source order's, even if it has given only copies
_AGAIN = 0.6  # what is left of an order's promise for its next level


@dataclass
class Job:
    """One sentence's requests, best first, and what they have yielded.

    A job with an `objection` is left alone. Its outputs must begin with the tokens in `front`.
    """

    sentence: Sentence
    requests: list[Request]
    n: int
    front: range | None = None
    objection: str | None = None
    retry: bool = True
    seen: set[str] = field(default_factory=set)
    promise: dict[tuple[int, ...], float] = field(default_factory=dict)
    searched: list[Request] = field(default_factory=list)
    fresh: list[Candidate] = field(default_factory=list)
    pool: list[Candidate] = field(default_factory=list)
    kept: list[Candidate] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)

    @cached_property
    def examiner(self) -> Examiner:
        return Examiner(self.sentence, self.front)

    @property
    def missing(self) -> int:
        return 0 if self.objection else self.n - len(self.kept)

    def offer(self, found: Candidate | Rejection) -> None:
        if isinstance(found, Rejection):
            self.dropped[found.reason] += 1
        elif (key := fingerprint(found.paraphrase.text)) in self.seen:
            self.dropped["duplicate"] += 1
        else:
            self.seen.add(key)
            self.fresh.append(found)

    def note(self, candidate: Candidate, quality: float) -> None:
        order = tuple(candidate.paraphrase.order)
        self.promise[order] = max(quality, self.promise.get(order, 0))

    def promising(self, count: int) -> list[Request]:
        """Requests that have had no beam search, for the orders whose outputs were rated best."""
        ranked, repeats = [], Counter[tuple[int, ...]]()
        for request in self.requests:
            if request not in self.searched:
                order = tuple(request.order)
                least = _SOURCE_PROMISE * (request.order == sorted(order))
                promise = max(least, self.promise.get(order, 0)) * _AGAIN ** repeats[order]
                ranked.append((promise, request))
                repeats[order] += 1
        chosen = [request for _, request in sorted(ranked, key=lambda entry: -entry[0])[:count]]
        self.searched += chosen
        return chosen

    def take(self) -> list[Candidate]:
        """Remove from the pool the best candidates for the places that are still open."""
        taken = choose(self.pool, self.kept, self.missing)
        self.pool = [candidate for candidate in self.pool if candidate not in taken]
        return taken

    def best(self) -> list[Candidate]:
        return sorted(self.kept, key=lambda candidate: -candidate.paraphrase.score)

    def paraphrases(self) -> list[Paraphrase]:
        return [candidate.paraphrase for candidate in self.best()]

    def status(self) -> ParaphraseStatus:
        code = self.objection or ("too_few" if self.missing else "ok")
        return ParaphraseStatus(code, self.n, len(self.kept), dict(self.dropped))
