"""The models that a paraphraser checks its candidates with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import torch
from spacy.language import Language

from ..errors import SettingError
from ..generation.rewriting import Check, Checks
from ..models.checkers import Group, critic_checker, entailment_checker
from ..models.hub import BaseModel
from .annotators import pipes_made_by

DETECTOR = "amr_paraphrase_detector"
MIN_ENTAILMENT, MIN_QUALITY = 0.8, 0.8

JudgeName = Literal["entailment", "amr_paraphrase_detector"]


@dataclass
class Judges:
    """With no `min_meaning`, each judge has its own threshold. `critic` names weights."""

    name: JudgeName
    base: BaseModel
    min_meaning: float | None
    critic: str | None
    min_quality: float
    _detector: Any = None

    def __post_init__(self) -> None:
        for name in ("min_meaning", "min_quality"):
            if (value := getattr(self, name)) is not None and not 0 <= value <= 1:
                raise SettingError(f"`{name}` is {value!r}. Give a number from 0 to 1.")

    def _meaning(self, nlp: Language, threads: int, device: torch.device) -> Check:
        if self.name != DETECTOR:
            floor = MIN_ENTAILMENT if self.min_meaning is None else self.min_meaning
            checker = entailment_checker(self.base, device)
            return Check(lambda groups: checker.both_ways(groups, floor, threads), floor)
        own = pipes_made_by(nlp, {DETECTOR})
        if not own and self._detector is None:
            self._detector = nlp.create_pipe(DETECTOR, "meaning_judge", config={"threads": threads})
        detector = own[0] if own else self._detector

        def scores(groups: Sequence[Group]) -> list[list[float]]:
            pairs = ([(source, text) for text in texts] for source, texts in groups)
            return [[v.score or 0.0 for v in detector.compare_pairs(group)] for group in pairs]

        return Check(scores, detector.threshold if self.min_meaning is None else self.min_meaning)

    def checks(self, nlp: Language, threads: int, device: torch.device) -> Checks:
        meaning = self._meaning(nlp, threads, device)
        if self.critic is None:
            return Checks(None, meaning)
        critic = critic_checker(self.base, self.critic, device)
        quality = Check(lambda groups: critic.one_way(groups, threads), self.min_quality)
        return Checks(quality, meaning)
