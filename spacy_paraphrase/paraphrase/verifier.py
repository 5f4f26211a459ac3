"""The two models that check paraphrases, and how they are run.

The judge is an untuned entailment model, which passes most ungrammatical text and most misplaced
phrases. The verifier is a larger one with an adapter, trained on labelled outputs of REAP. Settings
and weight files call the verifier the critic.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice, repeat
from typing import Any

import torch
from spacy.util import minibatch

from ..detection.deberta import Deberta, load_deberta
from ..detection.encoder import PairNetwork, entailment_odds
from ..runtime.devices import batch_plan, one_thread, worker_count
from ..runtime.embedder import MINILM
from ..runtime.hub import BaseModel
from ..runtime.linear import spread_over
from ..runtime.loading import load_once
from ..runtime.weights import Weights, load_weights

VERIFIER = BaseModel(
    "cross-encoder/nli-deberta-v3-large", "bab4bc7178836f731dcfd18c06ca9def0a137712"
)
SMALL_VERIFIER = BaseModel(
    "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
)

Group = tuple[str, Sequence[str]]  # a source, and texts that should mean the same

_BATCH_ROWS, _PASS_TOKENS = 8, 400


class VerifierNetwork(PairNetwork):
    """Reads a source and then a rewrite of it.

    Its settings name its `base`, and hold the slope and intercept of its `calibration`. The lowest
    `untuned_layers` stay as they are, which spares training their backward pass.
    """

    kind = "critic"  # This is the verifier's name in weight files and settings.

    def __init__(self, base: BaseModel, rank: int = 16, int8: bool = False) -> None:
        super().__init__(base, rank, MINILM)
        self._int8 = int8

    @property
    def int8(self) -> bool:
        """Whether inference runs the linear layers in integers."""
        return self._int8

    def build(self) -> torch.nn.Module:
        """Return the base model with an untrained adapter on all but the lowest layers."""
        layers: Any = super().build()
        if untuned := self.settings.get("untuned_layers", 0):
            encoder = layers.get_base_model().deberta.encoder
            encoder.layer[:untuned].requires_grad_(False)
            encoder.LayerNorm.requires_grad_(False)  # Every layer reads the positions through it.
        return layers


@load_once(keep=2)
def verifier_weights(weights: str | bytes) -> Weights:
    """Read the verifier's weights, given their file's name or its content."""
    if isinstance(weights, bytes):
        return Weights.from_bytes(weights, VerifierNetwork.kind)
    return load_weights(weights, VerifierNetwork.kind)


def verifier_base(weights: Weights, judge: BaseModel) -> BaseModel:
    """Return the model that the weights were trained on. In format 1, that was the judge's."""
    return BaseModel(**weights.settings["base"]) if "base" in weights.settings else judge


class Checker:
    """Scores rewrites against their sources with an entailment model.

    Each group is batched by itself, so that not even rounding depends on the other groups. Integer
    layers are exact, so there small batches can share a pass, which halves their cost.
    """

    def __init__(
        self,
        model: Deberta,
        tokenizer: Any,
        int8: bool = False,
        calibration: Sequence[float] = (1, 0),
    ) -> None:
        self.model, self.tokenizer, self.calibration = model, tokenizer, calibration
        self.shares = int8 and model.device.type == "cpu"

    @torch.no_grad()
    def _run(self, batches: list[list[list[int]]], threads: int) -> list[float]:
        """Return the probabilities. torch's sigmoid rounds by each one's place in the pass."""
        slope, intercept = self.calibration
        with spread_over(threads):
            odds = entailment_odds(self.model, *batches).tolist()
        return [1 / (1 + math.exp(-slope * x - intercept)) for x in odds]

    def _score(
        self, groups: Sequence[Sequence[tuple[str, str]]], threads: int
    ) -> list[list[float]]:
        passes: list[list[list[list[int]]]] = []
        room = 0
        for pairs in groups:
            for rows in minibatch((self.tokenizer.encode(*x).ids for x in pairs), _BATCH_ROWS):
                size = len(rows) * max(map(len, rows))
                if size > room:
                    passes.append([])
                    room = _PASS_TOKENS * self.shares
                passes[-1].append(rows)
                room -= size
        _, workers = batch_plan(self.model.device, _PASS_TOKENS, worker_count(threads))
        with one_thread(), ThreadPoolExecutor(workers) as pool:
            threads_each = max(1, workers // max(1, len(passes)))
            scores = chain(*pool.map(self._run, passes, repeat(threads_each)))
        return [list(islice(scores, len(pairs))) for pairs in groups]

    def one_way(self, groups: Sequence[Group], threads: int) -> list[list[float]]:
        """Return each text's probability, read after its source."""
        return self._score(
            [[(source, text) for text in texts] for source, texts in groups], threads
        )

    def both_ways(self, groups: Sequence[Group], threads: int) -> list[list[float]]:
        """Return the lower of each text's two probabilities, read after its source and before."""
        pairs = [
            [pair for x in texts for pair in ((source, x), (x, source))] for source, texts in groups
        ]
        return [list(map(min, both[::2], both[1::2])) for both in self._score(pairs, threads)]


# These live outside the component, which must pickle, and all pipelines share them.
@load_once(keep=2)
def entailment_checker(base: BaseModel, device: torch.device, int8: bool = False) -> Checker:
    """Return the judge, loading it if need be."""
    return Checker(load_deberta(base, None, int8, device), base.tokenizer(), int8)


@load_once(keep=2)
def verifier_checker(
    base: BaseModel, weights: str | bytes, device: torch.device, int8: bool = False
) -> Checker:
    """Return the verifier, loading it if need be. `weights` is a file's name or its content."""
    network = VerifierNetwork(base, int8=int8)
    network.load(verifier_weights(weights))
    calibration = network.settings.get("calibration", (1, 0))
    return Checker(network.to(device).frozen(), network.tokenizer, int8, calibration)
