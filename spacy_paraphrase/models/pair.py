"""The detector's network: an entailment model with a LoRA adapter, which reads both texts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..runtime.loading import imported, loaded_property
from .adapters import add_adapter
from .batching import in_batches, stack
from .deberta import check_supported, classify, freeze
from .hub import BaseModel
from .network import LazyNetwork, mixed_precision

NLI = BaseModel("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")

_ADAPTED = ["query_proj", "key_proj", "value_proj", "dense"]
_BATCH_TOKENS = 800
_SMOOTHING = 0.02  # the corpora's labels are noisy


def entailment_odds(model: Any, *batches: Sequence[list[int]]) -> Tensor:
    """Of entailment against the other labels. Tuning turns that into sameness of meaning."""
    padded = (stack(rows, model.device, fill=-1) for rows in batches)
    inputs = ((ids.clamp(min=0), ids >= 0) for ids in padded)
    logits = classify(model, *inputs).float()
    labels = torch.arange(logits.shape[1], device=logits.device)
    entails = labels == model.config.label2id["entailment"]
    return logits[:, entails][:, 0] - logits[:, ~entails].logsumexp(1)


class PairNetwork(LazyNetwork):
    """The presets with no encoder use only `fitted` and `settings`, and build no layers."""

    kind = "detector"

    def __init__(self, base: BaseModel, rank: int, embedder: BaseModel) -> None:
        super().__init__()
        self.base, self.rank, self.embedder = base, rank, embedder

    @loaded_property
    def tokenizer(self) -> Any:
        return self.base.tokenizer()

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "tokenizer"}

    def build(self) -> torch.nn.Module:
        model = self.base.load("AutoModelForSequenceClassification", hidden_dropout_prob=0.0)
        check_supported(model.config, self.base.name)
        adapted = add_adapter(model, self.settings["rank"], _ADAPTED)
        model.classifier.requires_grad_(True)
        model.deberta.embeddings.requires_grad_(False)
        return adapted

    def freeze(self, layers: Any) -> Any:
        return freeze(layers.merge_and_unload())

    def _ids(self, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
        return [self.tokenizer.encode(*pair).ids for pair in pairs]

    def log_odds(self, pairs: Sequence[tuple[str, str]], threads: int = 0) -> np.ndarray:
        """(pairs, 2): each pair read in the given order, and in the other."""
        model = self.frozen()

        @torch.no_grad()
        def run(rows: list[list[int]]) -> list[float]:
            return entailment_odds(model, rows).tolist()

        rows = self._ids([pair for a, b in pairs for pair in ((a, b), (b, a))])
        return np.reshape(in_batches(run, rows, _BATCH_TOKENS, threads, self.device), (-1, 2))

    def forward(self, examples: Sequence[tuple[str, str, int]]) -> Tensor:
        with self.tuning() as model:
            odds = entailment_odds(model, self._ids([e[:2] for e in examples]))
        return self.losses(odds, [label for _, _, label in examples])

    @contextmanager
    def tuning(self) -> Iterator[Any]:
        """The model, set up for a pass of training."""
        layers = self.ready()
        with mixed_precision(self), imported("peft.helpers").disable_input_dtype_casting(layers):
            yield layers.get_base_model()

    @staticmethod
    def losses(odds: Tensor, labels: Sequence[int]) -> Tensor:
        wanted = odds.new_tensor(labels).clamp(_SMOOTHING, 1 - _SMOOTHING)
        return binary_cross_entropy_with_logits(odds, wanted, reduction="none")
