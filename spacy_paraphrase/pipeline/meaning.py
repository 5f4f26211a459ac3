"""The models that a paraphraser checks its candidates with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import torch
from spacy.language import Language

from ..errors import SettingError, WeightsError
from ..generation.vetting import Check, Checks, EditCheck
from ..models.checkers import CriticNetwork, Group, critic_checker, entailment_checker
from ..models.hub import BaseModel
from ..models.weights import load_weights
from .annotators import pipes_made_by

DETECTOR = "amr_paraphrase_detector"
MIN_ENTAILMENT, MIN_QUALITY = 0.8, 0.8
SAVED = "saved"  # as `critic`: the weights that the paraphraser holds
_CRITIC = "spacy_paraphrase.critic"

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

    def _meaning(self, nlp: Language, threads: int, device: torch.device, int8: bool) -> Check:
        if self.name != DETECTOR:
            floor = MIN_ENTAILMENT if self.min_meaning is None else self.min_meaning
            checker = entailment_checker(self.base, device, int8)
            return Check(lambda groups: checker.both_ways(groups, threads), floor)
        own = pipes_made_by(nlp, {DETECTOR})
        if not own and self._detector is None:
            self._detector = nlp.create_pipe(DETECTOR, "meaning_judge", config={"threads": threads})
        detector = own[0] if own else self._detector

        def scores(groups: Sequence[Group]) -> list[list[float]]:
            pairs = ([(source, text) for text in texts] for source, texts in groups)
            return [[v.score or 0.0 for v in detector.compare_pairs(group)] for group in pairs]

        return Check(scores, detector.threshold if self.min_meaning is None else self.min_meaning)

    def _critic_weights(self, nlp: Language, critic: str) -> str | bytes:
        if critic != SAVED:
            return critic
        pipe: Any
        for _, pipe in nlp.components:
            if getattr(pipe, "judges", None) is self and _CRITIC in pipe.model.attrs:
                return bytes(pipe.model.attrs[_CRITIC])
        raise WeightsError(
            f'`critic` is "{SAVED}", but this paraphraser holds none. Load a pipeline that '
            '`spacy-paraphrase assemble` wrote, or set `critic` to "default" or a weight file.'
        )

    def checks(self, nlp: Language, threads: int, device: torch.device, int8: bool) -> Checks:
        meaning = self._meaning(nlp, threads, device, int8)
        if self.critic is None:
            return Checks(None, meaning)
        critic = critic_checker(self.base, self._critic_weights(nlp, self.critic), device, int8)
        quality = Check(lambda groups: critic.one_way(groups, threads), self.min_quality)
        return Checks(quality, meaning, EditCheck(critic, threads, self.min_quality))


def keep_critic(nlp: Language, name: str) -> None:
    """Make a paraphraser hold its critic's weights, which are then saved and loaded with it.

    They lie among its model's attributes, as the content of a weight file with its format version.
    """
    pipe: Any = nlp.get_pipe(name)
    if pipe.judges.critic not in (None, SAVED):
        pipe.model.attrs[_CRITIC] = load_weights(pipe.judges.critic, CriticNetwork.kind).to_bytes()
        pipe.judges.critic = nlp.get_pipe_config(name)["critic"] = SAVED
