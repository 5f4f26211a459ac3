"""The fourth step: the verifier rates each candidate, and the judge confirms its meaning."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple

import torch

from ..errors import WeightsError
from ..runtime.hub import BaseModel
from ..runtime.weights import SHIPPED, shipped_path
from ..text.limits import check_probability
from ..text.literals import EMOJI
from ..text.typography import conventional, plain
from .candidates import Candidate, Rejection
from .reasons import Reason
from .settings import Settings
from .sizes import SIZES, Size
from .thresholds import MIN_ENTAILMENT
from .verifier import Group, entailment_checker, verifier_base, verifier_checker, verifier_weights

DETECTOR = "amr_paraphrase_detector"
SAVED = "saved"  # as `critic`: the weights that are saved with the paraphraser
_SAVED_CRITIC = "spacy_paraphrase.critic"  # their key among its model's attributes

JudgeName = Literal["entailment", "amr_paraphrase_detector"]
Results = list[Candidate | Rejection]


class Check(NamedTuple):
    """A test by a model: `score` gives each text a probability, which must reach `floor`.

    A rule's draft need only reach `draft_floor`, if there is one.
    """

    score: Callable[[Sequence[Group]], list[list[float]]]
    floor: float
    draft_floor: float | None = None

    def floor_of(self, candidate: Candidate) -> float:
        """Return the probability that this candidate must reach."""
        if candidate.is_draft and self.draft_floor is not None:
            return self.draft_floor
        return self.floor


class Checks(NamedTuple):
    """The verifier's check and the judge's. Either may be absent."""

    quality: Check | None = None
    meaning: Check | None = None


def as_checked(text: str) -> str:
    """Return a text as the models read it. Emoji cost many subwords, and the filters guard them."""
    return conventional(plain(re.sub(EMOJI, " ", text)), "")


def _apply(
    check: Check, attribute: str, reason: Reason, sources: Sequence[str], results: Sequence[Results]
) -> list[Results]:
    """Put each candidate's probability into its paraphrase, or else reject the candidate."""
    groups = [
        (as_checked(source), [as_checked(x.text) for x in group if isinstance(x, Candidate)])
        for source, group in zip(sources, results, strict=True)
    ]
    scores = (score for group in check.score(groups) for score in group)

    def checked(candidate: Candidate) -> Candidate | Rejection:
        if (score := next(scores)) < check.floor_of(candidate):
            return Rejection(reason)
        changes: dict = {attribute: round(score, 3)}
        return candidate._replace(paraphrase=replace(candidate.paraphrase, **changes))

    return [[checked(x) if isinstance(x, Candidate) else x for x in group] for group in results]


def verify(sources: Sequence[str], results: list[Results], checks: Checks) -> list[Results]:
    """Check each source's candidates. Rejections pass through."""
    if checks.quality:
        results = _apply(checks.quality, "score", "low_quality", sources, results)
    if checks.meaning:
        results = _apply(checks.meaning, "meaning", "meaning_changed", sources, results)
    return results


def _detector_check(detector: Any, floor: float | None) -> Check:
    def scores(groups: Sequence[Group]) -> list[list[float]]:
        pairs = ([(source, text) for text in texts] for source, texts in groups)
        return [[v.score or 0.0 for v in detector.compare_pairs(group)] for group in pairs]

    return Check(scores, detector.threshold if floor is None else floor)


@dataclass(frozen=True)
class Judges:
    """Which models check a paraphraser's candidates. `checks` loads them.

    `name` is the judge of meaning, and `base` its entailment model. With no `min_meaning`, each
    judge has its own threshold. `critic` names the verifier's weights, and `verifier_model` a base
    for them in place of the one that they name. `saved` is saved and loaded with the paraphraser.
    """

    name: JudgeName
    base: BaseModel
    min_meaning: float | None
    critic: str | None
    verifier_model: BaseModel | None
    size: Size
    saved: dict[str, Any] = field(repr=False)

    def __post_init__(self) -> None:
        if self.min_meaning is not None:
            check_probability("min_meaning", self.min_meaning)

    def critic_weights(self, critic: str) -> str | bytes:
        """Return the path or the content of the weight file that `critic` stands for."""
        if critic == SHIPPED:
            return str(shipped_path(SIZES[self.size].verifier))
        if critic != SAVED:
            return critic
        if _SAVED_CRITIC not in self.saved:
            raise WeightsError(
                f'`critic` is "{SAVED}", but this paraphraser holds none. Load a pipeline that '
                '`spacy-paraphrase assemble` wrote, or set `critic` to "default" or a weight file.'
            )
        return bytes(self.saved[_SAVED_CRITIC])

    def with_critic_saved(self) -> "Judges":
        """Put the verifier's weight file into `saved`, and return judges that read it there."""
        if self.critic is None or self.critic == SAVED:
            return self
        self.saved[_SAVED_CRITIC] = verifier_weights(self.critic_weights(self.critic)).to_bytes()
        return replace(self, critic=SAVED)

    def verifier_base(self) -> BaseModel | None:
        """Return the model that the verifier is an adapter on, or None if there is no verifier."""
        if self.critic is None:
            return None
        weights = verifier_weights(self.critic_weights(self.critic))
        return self.verifier_model or verifier_base(weights, self.base)

    def checks(
        self,
        settings: Settings,
        detector: Callable[[], Any],
        *,
        threads: int,
        device: torch.device,
        int8: bool,
    ) -> Checks:
        """Load the verifier and the judge. `detector` gives the detector, if that is the judge."""
        if self.name == DETECTOR:
            meaning = _detector_check(detector(), self.min_meaning)
        else:
            judge = entailment_checker(self.base, device, int8)
            floor = MIN_ENTAILMENT if self.min_meaning is None else self.min_meaning
            meaning = Check(lambda groups: judge.both_ways(groups, threads), floor)
        if self.critic is None or (base := self.verifier_base()) is None:
            return Checks(None, meaning)
        verifier = verifier_checker(base, self.critic_weights(self.critic), device, int8)
        score = partial(verifier.one_way, threads=threads)
        draft_floor = settings.underrated_floor if settings.construction else None
        return Checks(Check(score, settings.min_quality, draft_floor), meaning)
