"""The detector's network: an entailment model with a LoRA adapter, which reads both texts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..runtime.adapters import add_adapter
from ..runtime.batching import in_batches, stack
from ..runtime.devices import prefers_bfloat16, prefers_int8
from ..runtime.frozen import store_frozen_as_bfloat16, store_frozen_as_int8
from ..runtime.hub import BaseModel
from ..runtime.loading import imported, loaded_property
from ..runtime.network import LazyNetwork, mixed_precision
from ..runtime.weights import Weights
from .deberta import Deberta, classify, load_deberta, supported_config, trainable

NLI = BaseModel("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")

_ADAPTED = ["query_proj", "key_proj", "value_proj", "dense"]
_BATCH_TOKENS = 800
_SMOOTHING = 0.02  # the corpora's labels are noisy


def head_odds(model: Deberta, *batches: Sequence[list[int]]) -> Tensor:
    """Return the (rows, heads) log-odds of entailment against the other labels.

    Tuning turns those into sameness of meaning, each head by one standard.
    """
    padded = (stack(rows, model.device, fill=-1) for rows in batches)
    inputs = ((ids.clamp(min=0), ids >= 0) for ids in padded)
    numbers = model.config["label2id"]
    logits = classify(model, *inputs).float().unflatten(1, (-1, len(numbers)))
    labels = torch.arange(logits.shape[2], device=logits.device)
    entails = labels == numbers["entailment"]
    return logits[..., entails][..., 0] - logits[..., ~entails].logsumexp(2)


def entailment_odds(model: Deberta, *batches: Sequence[list[int]]) -> Tensor:
    """Return each row's log-odds from a model with one head."""
    return head_odds(model, *batches)[:, 0]


class PairNetwork(LazyNetwork):
    """The pair encoder, with a head for each standard. Its weights also hold the fitted SVMs.

    The presets with no encoder use only `fitted` and `settings`, and build no layers.
    """

    kind = "detector"

    def __init__(self, base: BaseModel, rank: int, embedder: BaseModel) -> None:
        super().__init__()
        self.base, self.rank, self.embedder = base, rank, embedder

    @loaded_property
    def tokenizer(self) -> Any:
        """The base model's tokenizer."""
        return self.base.tokenizer()

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "tokenizer"}

    def build(self) -> torch.nn.Module:
        """Return the base model with a new adapter, and a copy of its classifier for each head."""
        supported_config(self.base)
        model = self.base.load("AutoModelForSequenceClassification", hidden_dropout_prob=0.0)
        adapted = add_adapter(model, self.settings["rank"], _ADAPTED)
        for name, tensor in list(model.classifier.named_parameters()):
            setattr(
                model.classifier, name, torch.nn.Parameter(torch.cat([tensor.data] * self.heads))
            )
        model.deberta.embeddings.requires_grad_(False)
        return adapted

    @property
    def heads(self) -> int:
        """The number of heads, which is 1 in weights of format 1."""
        return self.settings.get("heads", 1)

    def copy_head(self, heads: int) -> None:
        """Turn the one head into several equal ones, and drop what was fitted to its scores."""
        tensors = {
            name: np.concatenate([tensor] * heads) if ".classifier." in name else tensor
            for name, tensor in self._trained().items()
        }
        self.load(Weights(self.kind, tensors, {"rank": self.settings["rank"], "heads": heads}))

    @property
    def int8(self) -> bool:
        """Whether inference is in int8. The SVM of format 1 was fitted to scores in float32."""
        return self.heads > 1

    def freeze(self) -> Deberta:
        """Return the model for inference. It is cached on disk unless training is under way."""
        is_settled = self.layers is None
        return load_deberta(self.base, self.weights(), self.int8, self.device, is_settled)

    def _ids(self, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
        return [self.tokenizer.encode(*pair).ids for pair in pairs]

    def log_odds(self, pairs: Sequence[tuple[str, str]], threads: int = 0) -> np.ndarray:
        """Return the (pairs, heads) log-odds of the pairs, each read in the given order.

        In int8 each row attends by itself: rounding would magnify the slight effect of padding.
        """
        model = self.frozen()
        apart = self.int8 and self.device.type == "cpu"

        @torch.no_grad()
        def run(rows: list[list[int]]) -> list[list[float]]:
            return head_odds(model, *([[row] for row in rows] if apart else [rows])).tolist()

        odds = in_batches(run, self._ids(pairs), _BATCH_TOKENS, threads, self.device)
        return np.reshape(odds, (len(pairs), self.heads))

    def forward(self, examples: Sequence[tuple[str, str, Any]]) -> Tensor:
        """Return each example's mean loss. It has a label for each head, or None for no label."""
        with self.tuning() as model:
            odds = head_odds(model, self._ids([example[:2] for example in examples]))
        labels = odds.new_tensor(np.array([by_head for _, _, by_head in examples], float)).view_as(
            odds
        )
        wanted = labels.nan_to_num().clamp(_SMOOTHING, 1 - _SMOOTHING)
        losses = binary_cross_entropy_with_logits(odds, wanted, reduction="none")
        return (losses * ~labels.isnan()).mean(1)

    @contextmanager
    def tuning(self) -> Iterator[Deberta]:
        """Yield the model, set up for a pass of training."""
        layers = self.ready()
        store_frozen_as_bfloat16(layers, self.training and prefers_bfloat16(self.device))
        if self.training and prefers_int8(self.device):
            store_frozen_as_int8(layers)
        with mixed_precision(self), imported("peft.helpers").disable_input_dtype_casting(layers):
            yield trainable(layers.get_base_model())
