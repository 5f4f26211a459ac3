"""REAP's default network: BART or T5 with a LoRA adapter on every linear layer, and trained
layer norms.
"""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn.functional import cross_entropy

from ..errors import ModelUnavailableError, SettingError, WeightsError
from .adapters import add_adapter
from .codecs import BartCodec, Codec, T5Codec
from .hub import BaseModel
from .network import mixed_precision
from .rewriter import ADAPTER, Pairs, Rewriter, by_example

BART = BaseModel("facebook/bart-base", "aadd2ab0ae0c8268c7c9693540e9904811f36177")

# Ids run from common to rare. A sampled softmax scores the common ones, the batch's own, and one
# in `_STRIDE` of the rest, which counts that many times. Without those, rare words grow too likely.
_COMMON_IDS, _STRIDE = 8000, 16

# Weights note the base that they were trained on. The shipped ones, known by their checksum, don't.
_UNNOTED = {
    "dbc5354e1f674de6eac1115509da51cdeddd1f4d6e504b7777ec5033bf0ebcbc": {
        "name": BART.name,
        "digest": "b5930356db92d6b3",
    }
}


class _Family(NamedTuple):
    class_name: str
    codec: Callable[[Any, dict[str, Any]], Codec]
    adapted: list[str]
    dropouts: list[str]


_FAMILIES = {
    "bart": _Family(
        "BartForConditionalGeneration",
        BartCodec,
        "q_proj k_proj v_proj out_proj fc1 fc2".split(),
        "dropout attention_dropout activation_dropout encoder_layerdrop decoder_layerdrop".split(),
    ),
    "t5": _Family(
        "T5ForConditionalGeneration", T5Codec, "q k v o wi wi_0 wi_1 wo".split(), ["dropout_rate"]
    ),
}


def _digest(model: torch.nn.Module, adapted: list[str]) -> str:
    """Of one row of each layer that is adapted. A renamed or float16 copy has the same."""
    rows = [
        layer.get_parameter("weight")[0].detach().half().cpu().numpy().tobytes()
        for name, layer in model.named_modules()
        if name.rpartition(".")[2] in adapted
    ]
    return hashlib.sha256(b"".join(sorted(rows))).hexdigest()[:16]


def _sample(size: int, own: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The ids to score, and how many each stands for. The batch's `own` decide which are drawn."""
    ids = torch.arange(size, device=own.device)
    weights = _STRIDE * ((ids + own.sum()) % _STRIDE == 0).float()
    weights[:_COMMON_IDS] = weights[own] = 1
    return ids[weights > 0], weights[weights > 0]


class ReapNetwork(Rewriter):
    architecture = ADAPTER

    def __init__(self, base: BaseModel, rank: int, sampled_softmax: bool = False) -> None:
        super().__init__()
        self.base = base
        self.rank = rank
        self.sampled_softmax = sampled_softmax
        self._built_on: dict[str, str] = {}

    def _family(self) -> _Family:
        model_type = str(self.base.config().get("model_type"))
        if model_type not in _FAMILIES:
            raise SettingError(
                f"REAP's base '{self.base.name}' is a model of type {model_type}. "
                f"Name a BART or T5 checkpoint, such as {BART.name} or google/flan-t5-small."
            )
        return _FAMILIES[model_type]

    def fresh_settings(self, texts: Iterable[str]) -> dict[str, Any]:
        return {"rank": self.rank}

    def make_codec(self) -> Codec:
        return self._family().codec(self.base.tokenizer(), self.base.config())

    def _load_base(self, family: _Family) -> Any:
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
        # transformers calls every T5's embeddings tied, and peft warns of those that are not.
        tied = model.lm_head.weight is model.get_input_embeddings().weight
        model.config.tie_word_embeddings = tied
        folder = Path(self.base.name).expanduser()
        self._built_on = {
            "name": folder.resolve().name if folder.is_dir() else self.base.name,
            "digest": _digest(model, family.adapted),
        }
        self._check_base()
        return model

    def _check_base(self) -> None:
        noted = self.settings.get("base")
        if not noted and self._stored is not None:
            noted = _UNNOTED.get(self._stored.checksum())
        if noted and noted["digest"] != self._built_on["digest"]:
            raise WeightsError(
                f"The REAP weights do not fit '{self.base.name}': they were trained on another "
                f"model or revision, named '{noted['name']}'. Use the base model that they were "
                "trained on as `model.base`, or set `pretrained` to null and train new weights."
            )

    def build(self) -> torch.nn.Module:
        family = self._family()
        return add_adapter(self._load_base(family), self.settings["rank"], family.adapted)

    def start(self, settings: dict[str, Any]) -> None:
        super().start(settings)
        self.changed()

    def changed(self) -> None:
        self.settings = self.settings | {"base": self._built_on}
        super().changed()

    def seq2seq(self) -> Any:
        return self.ready().get_base_model()

    def forward(self, pairs: Pairs) -> torch.Tensor:
        """Each target's summed negative log-likelihood over the batch's mean target length."""
        from peft.helpers import disable_input_dtype_casting

        model = self.seq2seq()
        with mixed_precision(self), disable_input_dtype_casting(self.layers):
            output, source, wanted = self.teach(pairs)
        real = wanted != self.codec.pad
        states = output.last_hidden_state[:, -wanted.shape[1] :][real].float()
        if getattr(model.config, "scale_decoder_outputs", False):  # the first T5s
            states = states * model.config.d_model**-0.5
        table, labels = model.lm_head.weight, wanted[real]
        bias = getattr(model, "final_logits_bias", table.new_zeros(1, len(table)))
        if self.training and self.sampled_softmax:
            scored, weights = _sample(len(table), torch.cat([source.flatten(), labels]))
            table, bias = table[scored], bias[:, scored] + weights.log()
            labels = torch.searchsorted(scored, labels)
        with mixed_precision(self):
            logits = states @ table.T
        return by_example(cross_entropy(logits.float() + bias, labels, reduction="none"), real)
