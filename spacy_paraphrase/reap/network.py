"""REAP's default network: a pretrained T5 or BART with a LoRA adapter and trained layer norms.

This is the form that is trained and saved. `loading` builds a faster one from it for decoding.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from ..errors import ModelUnavailableError, WeightsError
from ..runtime.adapters import add_adapter
from ..runtime.devices import prefers_bfloat16, prefers_int8
from ..runtime.frozen import store_frozen_as_bfloat16, store_frozen_as_int8
from ..runtime.hub import BaseModel
from ..runtime.weights import Weights
from .bases import FLAN, Family, base_digest, default_base, family_of, migrated
from .codecs import Codec, T5Codec
from .packing import packed_states
from .rewriter import ADAPTER, Pairs, Rewriter

# Ids run from common to rare. A sampled softmax scores the common ones, the batch's own, and one
# in `_STRIDE` of the rest, which counts that many times. Without those, rare words grow too likely.
_COMMON_IDS, _STRIDE = 8000, 16


def _sampled_vocabulary(size: int, batch_ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the ids that a sampled softmax scores, and how many ids each stands for.

    The batch's ids decide which rare ones are drawn, so no random state is used.
    """
    ids = torch.arange(size, device=batch_ids.device)
    weights = _STRIDE * ((ids + batch_ids.sum()) % _STRIDE == 0).float()
    weights[:_COMMON_IDS] = weights[batch_ids] = 1
    return ids[weights > 0], weights[weights > 0]


class ReapNetwork(Rewriter):
    """A base model with an adapter of size `rank`. Only the adapter and the norms are saved."""

    architecture = ADAPTER

    def __init__(self, base: BaseModel | None, rank: int, sampled_softmax: bool = False) -> None:
        """With no `base`, use the one that the weights were trained on, or flan-t5-large."""
        super().__init__()
        self.base, self._base_is_default = base or FLAN, base is None
        self.rank = rank
        self.sampled_softmax = sampled_softmax
        self._built_on: dict[str, str] = {}

    def default_to(self, base: BaseModel) -> None:
        """Use this base, unless the config has named one, until weights say which is theirs."""
        if self._base_is_default:
            self.base = base

    def fresh_settings(self, texts: Iterable[str]) -> dict[str, Any]:
        """Return the settings of a new adapter, which do not depend on the corpus."""
        return {"rank": self.rank, "adapted": family_of(self.base).adapted, "kinds": True}

    def make_codec(self) -> Codec:
        """Return the codec for the base model's family."""
        knows_kinds = self.settings.get("kinds", False)
        return family_of(self.base).codec(self.base.tokenizer(), self.base.config(), knows_kinds)

    def _load_base(self, family: Family) -> Any:
        model, report = self.base.load(
            family.class_name,
            attn_implementation="eager",  # trains faster than SDPA on short inputs
            output_loading_info=True,
            **dict.fromkeys(family.dropouts, 0.0),
        )
        if missing := report["missing_keys"]:
            raise ModelUnavailableError(
                f"The base model '{self.base.name}' lacks {len(missing)} tensors, such as "
                f"{min(missing)}. Name a checkpoint with a whole encoder and decoder."
            )
        for module in model.modules():
            if type(getattr(module, "act", None)).__name__ == "NewGELUActivation":
                module.act = torch.nn.GELU("tanh")  # This is the same function in one operation.
        # transformers calls every T5's embeddings tied, and peft warns of those that are not.
        tied = model.lm_head.weight is model.get_input_embeddings().weight
        model.config.tie_word_embeddings = tied
        self.check_base(model.named_parameters())
        return model

    def load(self, weights: Weights) -> None:
        """Take on trained weights and, unless the config has named a base, the base they note."""
        weights = migrated(weights)
        self.default_to(default_base(weights))  # First, as other threads go on once it has weights.
        super().load(weights)

    def check_base(self, tensors: Iterable[tuple[str, Any]]) -> None:
        """Refuse a base model, given as its named tensors, that the weights were not trained on."""
        folder = Path(self.base.name).expanduser()
        self._built_on = {
            "name": folder.resolve().name if folder.is_dir() else self.base.name,
            "digest": base_digest(tensors, family_of(self.base).linear),
        }
        noted = self.settings.get("base")
        if noted and noted["digest"] != self._built_on["digest"]:
            raise WeightsError(
                f"The REAP weights do not fit '{self.base.name}': they were trained on another "
                f"model or revision, named '{noted['name']}'. Use the base model that they were "
                "trained on as `model.base`, or set `pretrained` to null and train new weights."
            )

    def build(self) -> torch.nn.Module:
        """Return the base model with an untrained adapter."""
        family = family_of(self.base)
        adapted = self.settings.get("adapted", family.linear)
        return add_adapter(self._load_base(family), self.settings["rank"], adapted)

    def start(self, settings: dict[str, Any]) -> None:
        """Begin with a new adapter, and note its base."""
        super().start(settings)
        self.changed()

    def changed(self) -> None:
        """Note that the weights have moved, and on which base they were trained."""
        self.settings = self.settings | {"base": self._built_on}
        super().changed()

    def seq2seq(self) -> Any:
        """Return the transformers model inside the adapter's wrapper."""
        return self.ready().get_base_model()

    def forward(self, pairs: Pairs) -> torch.Tensor:
        """Return each target's summed negative log-likelihood over the mean target length."""
        from peft.helpers import disable_input_dtype_casting

        model = self.seq2seq()
        store_frozen_as_bfloat16(model, prefers_bfloat16(self.device))
        if prefers_int8(self.device) and isinstance(self.codec, T5Codec):
            store_frozen_as_int8(model)  # A T5 never decodes with these layers.
        with self._precision(), disable_input_dtype_casting(self.layers):
            states, labels, source = self._teach(pairs)
        if getattr(model.config, "scale_decoder_outputs", False):  # the first T5s
            states = states * model.config.d_model**-0.5
        table, wanted = model.lm_head.weight, torch.cat(labels)
        bias = getattr(model, "final_logits_bias", table.new_zeros(1, len(table)))
        if self.training and self.sampled_softmax:
            scored, weights = _sampled_vocabulary(len(table), torch.cat([source, wanted]))
            table, bias = table[scored], bias[:, scored] + weights.log()
            wanted = torch.searchsorted(scored, wanted)
        with self._precision():
            logits = states @ table.T
        losses = cross_entropy(logits.float() + bias, wanted, reduction="none")
        sums = [part.sum() for part in losses.split([len(ids) for ids in labels])]
        return torch.stack(sums) * len(labels) / len(wanted)

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, prefers_bfloat16(self.device))

    def _teach(self, pairs: Pairs) -> tuple[torch.Tensor, list[torch.Tensor], torch.Tensor]:
        """Return the decoder's (tokens, width) states, each target's ids, and the inputs' ids."""
        codec = self.codec
        inputs, targets = self.encode_pairs(pairs)
        given = [len(codec.prefix) + len(codec.opening(prompt)) for prompt, _ in pairs]
        if isinstance(codec, T5Codec):
            states = packed_states(self.seq2seq(), inputs, [ids[:-1] for ids in targets])
        else:
            states = self.teach(pairs)[0].last_hidden_state
        rows = list(zip(states, targets, given, strict=True))
        return (
            torch.cat([row[start - 1 : len(ids) - 1] for row, ids, start in rows]).float(),
            [torch.tensor(ids[start:], device=self.device) for _, ids, start in rows],
            torch.tensor([i for ids in inputs for i in ids], device=self.device),
        )
