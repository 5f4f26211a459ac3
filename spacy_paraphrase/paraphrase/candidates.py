"""What passes from step to step: a candidate, or the reason why an output is none."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ..results import Paraphrase, ParaphraseStatus
from .plan import Plan
from .protection import Anchor


class Candidate(NamedTuple):
    """A paraphrase that has passed the filters. `starts` has the place of each anchor in it."""

    paraphrase: Paraphrase
    starts: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        return self.paraphrase.text


class Rejection(NamedTuple):
    """`reason` is a key of `ParaphraseStatus.dropped`. `anchor` is protected text that was lost."""

    reason: str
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
        return 0 if self.plan.objection else self.plan.n - len(self.chosen)

    def paraphrases(self) -> list[Paraphrase]:
        return [candidate.paraphrase for candidate in self.chosen]

    def status(self) -> ParaphraseStatus:
        """Where places stay open, a candidate that passed and was not chosen is a near copy."""
        dropped = Counter(rejection.reason for rejection in self.rejections)
        dropped["near_copy"] += bool(self.missing) * (len(self.passed) - len(self.chosen))
        code = self.plan.objection or ("too_few" if self.missing else "ok")
        return ParaphraseStatus(code, self.plan.n, len(self.chosen), dict(+dropped))
