"""What passes from step to step: a candidate or a rejection, and a sentence's outcome so far."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ..results import Paraphrase, ParaphraseStatus
from .plan import Plan
from .protection import Anchor
from .reasons import Reason, Status


class Candidate(NamedTuple):
    """A paraphrase that has passed the filters. `starts` has the place of each anchor in it.

    `is_draft` says that a rule of grammar gives this very text.
    """

    paraphrase: Paraphrase
    starts: tuple[int, ...] = ()
    is_draft: bool = False

    @property
    def text(self) -> str:
        """The paraphrase's text."""
        return self.paraphrase.text


class Rejection(NamedTuple):
    """Why an output was dropped. `anchor` is the protected text that it lost, if any."""

    reason: Reason
    anchor: Anchor | None = None


@dataclass(frozen=True)
class Outcome:
    """What a plan has yielded so far.

    `written` has REAP's raw output for each request that was tried, and `seen` the fingerprint of
    each candidate. `chosen`, best first, is taken from the candidates that `passed` every check.
    """

    plan: Plan
    written: tuple[str, ...] = ()
    seen: frozenset[str] = frozenset()
    rejections: tuple[Rejection, ...] = ()
    passed: tuple[Candidate, ...] = ()
    chosen: tuple[Candidate, ...] = ()

    @property
    def missing(self) -> int:
        """How many more paraphrases the sentence needs."""
        return 0 if self.plan.skip_reason else self.plan.n - len(self.chosen)

    def paraphrases(self) -> list[Paraphrase]:
        """Return the chosen paraphrases, best first."""
        return [candidate.paraphrase for candidate in self.chosen]

    def status(self) -> ParaphraseStatus:
        """Return the status. If places stay open, what passed unchosen is a near copy."""
        dropped = Counter[str](rejection.reason for rejection in self.rejections)
        if self.missing:
            dropped["near_copy"] += len(self.passed) - len(self.chosen)
        code: Status = self.plan.skip_reason or ("too_few" if self.missing else "ok")
        return ParaphraseStatus(code, self.plan.n, len(self.chosen), dict(+dropped))
