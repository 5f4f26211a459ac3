"""The models that a paraphraser checks its candidates with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import torch
from spacy.language import Language

from ..errors import WeightsError
from ..paraphrase.sizes import SIZES, Size
from ..paraphrase.verification import Check, Checks
from ..paraphrase.verifier import (
    Group,
    entailment_checker,
    verifier_base,
    verifier_checker,
    verifier_weights,
)
from ..runtime.hub import BaseModel
from ..runtime.weights import SHIPPED, shipped_path
from ..text.limits import check_probability
from .annotators import pipes_made_by

DETECTOR = "amr_paraphrase_detector"
MIN_ENTAILMENT = 0.8
SAVED = "saved"  # as `critic`: the weights that the paraphraser holds
_CRITIC = "spacy_paraphrase.critic"

JudgeName = Literal["entailment", "amr_paraphrase_detector"]


@dataclass
class Judges:
    """With no `min_meaning`, each judge has its own threshold. `critic` names the verifier's
    weights, and `verifier_model` a base for them in place of the one that they name.
    """

    name: JudgeName
    base: BaseModel
    min_meaning: float | None
    critic: str | None
    verifier_model: BaseModel | None = None
    size: Size = "large"
    _detector: Any = None

    def __post_init__(self) -> None:
        if self.min_meaning is not None:
            check_probability("min_meaning", self.min_meaning)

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

    def critic_weights(self, nlp: Language, critic: str) -> str | bytes:
        """Return the path or the content of the weight file that `critic` stands for."""
        if critic == SHIPPED:
            return str(shipped_path(SIZES[self.size].verifier))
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

    def verifier_base(self, nlp: Language) -> BaseModel | None:
        """Return the model that the verifier is an adapter on, or None if there is no verifier."""
        if self.critic is None:
            return None
        weights = verifier_weights(self.critic_weights(nlp, self.critic))
        return self.verifier_model or verifier_base(weights, self.base)

    def checks(
        self, nlp: Language, min_quality: float, threads: int, device: torch.device, int8: bool
    ) -> Checks:
        """Load the verifier and the judge."""
        meaning, base = self._meaning(nlp, threads, device, int8), self.verifier_base(nlp)
        if self.critic is None or base is None:
            return Checks(None, meaning)
        verifier = verifier_checker(base, self.critic_weights(nlp, self.critic), device, int8)
        quality = Check(lambda groups: verifier.one_way(groups, threads), min_quality)
        return Checks(quality, meaning)


def keep_critic(nlp: Language, name: str) -> None:
    """Make a paraphraser hold its critic's weights, which are then saved and loaded with it.

    They lie among its model's attributes, as the content of a weight file with its format version.
    """
    pipe: Any = nlp.get_pipe(name)
    if pipe.judges.critic not in (None, SAVED):
        weights = verifier_weights(pipe.judges.critic_weights(nlp, pipe.judges.critic))
        pipe.model.attrs[_CRITIC] = weights.to_bytes()
        pipe.judges.critic = nlp.get_pipe_config(name)["critic"] = SAVED
