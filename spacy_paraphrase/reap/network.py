"""REAP's default network: T5 or BART with a LoRA adapter and trained layer norms.

Training T5 without padding, on rows that hold several sentences each.

Block-diagonal masks keep the sentences apart, and T5's positions are relative, so each gets the
states that it would get alone. Targets that share an input also share its encoding.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..errors import ModelUnavailableError, SettingError, WeightsError
from ..runtime.adapters import add_adapter, store_frozen_as_bfloat16
from ..runtime.devices import prefers_bfloat16
from ..runtime.hub import BaseModel
from ..runtime.weights import Weights
from .codecs import BartCodec, Codec, T5Codec
from .rewriter import ADAPTER, Pairs, Rewriter

# Attention grows with the square of a row's length, and the linear layers like long rows.
_ROW_TOKENS = {"cpu": 448}
_GPU_ROW_TOKENS = 1024

Ids = Sequence[int]


def _rows(
    inputs: Sequence[Ids], targets: Sequence[Ids], limit: int
) -> Iterator[dict[Ids, list[int]]]:
    """Yield rows of about equal length, each as its inputs with the numbers of their targets."""
    shared: dict[Ids, list[int]] = {}
    for number, ids in enumerate(inputs):
        shared.setdefault(tuple(ids), []).append(number)
    rows: list[dict[Ids, list[int]]] = [{} for _ in range(-(-sum(map(len, targets)) // limit))]
    for ids, numbers in sorted(shared.items(), key=lambda item: -len(item[1])):
        emptiest = min(rows, key=lambda row: sum(len(targets[n]) for x in row.values() for n in x))
        emptiest[ids] = numbers
    return filter(None, rows)


def _mask(allowed: Tensor) -> Tensor:
    """Turn (queries, keys) booleans into the additive 4D mask that transformers takes."""
    return torch.where(allowed, 0.0, -1e9)[None, None]


def packed_states(model: Any, inputs: Sequence[Ids], targets: Sequence[Ids]) -> list[Tensor]:
    """Return the decoder's (tokens, width) states for each target, given the matching input."""
    device, found = model.device, dict[int, Tensor]()

    def flat(parts: Sequence[Ids], owners: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Return the parts' ids in one row, and for each id the owner of its part."""
        pairs = [(i, owner) for ids, owner in zip(parts, owners, strict=True) for i in ids]
        ids, owned = torch.tensor(pairs, device=device).T
        return ids[None], owned

    for row in _rows(inputs, targets, _ROW_TOKENS.get(device.type, _GPU_ROW_TOKENS)):
        numbers = [number for own in row.values() for number in own]
        own_targets = [targets[number] for number in numbers]
        source, source_owner = flat([*row], range(len(row)))
        target, target_owner = flat(own_targets, numbers)
        _, reads = flat(own_targets, [i for i, own in enumerate(row.values()) for _ in own])
        memory = model.get_encoder()(
            input_ids=source, attention_mask=_mask(source_owner[:, None] == source_owner)
        )
        states = model.get_decoder()(
            input_ids=target,
            attention_mask=_mask((target_owner[:, None] == target_owner).tril()),
            encoder_hidden_states=memory.last_hidden_state,
            encoder_attention_mask=_mask(reads[:, None] == source_owner),
            use_cache=False,
        ).last_hidden_state[0]
        found.update(zip(numbers, states.split([*map(len, own_targets)]), strict=True))
    return [found[number] for number in range(len(targets))]


FLAN = BaseModel("google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a")
SMALL_FLAN = BaseModel("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
BART = BaseModel("facebook/bart-base", "aadd2ab0ae0c8268c7c9693540e9904811f36177")

# Ids run from common to rare. A sampled softmax scores the common ones, the batch's own, and one
# in `_STRIDE` of the rest, which counts that many times. Without those, rare words grow too likely.
_COMMON_IDS, _STRIDE = 8000, 16

_BART_DIGEST = "b5930356db92d6b3"

# Weights note the base that they were trained on. Those of 0.1.0, known by their checksum, don't.
_UNNOTED = {
    "dbc5354e1f674de6eac1115509da51cdeddd1f4d6e504b7777ec5033bf0ebcbc": {
        "name": BART.name,
        "digest": _BART_DIGEST,
    }
}


class _Family(NamedTuple):
    """What differs between BART and T5. New adapters go on the `adapted` linear layers."""

    class_name: str
    codec: Callable[[Any, dict[str, Any], bool], Codec]
    linear: list[str]
    adapted: list[str]
    dropouts: list[str]


_BART_LINEAR = "q_proj k_proj v_proj out_proj fc1 fc2".split()
_FAMILIES = {
    "bart": _Family(
        "BartForConditionalGeneration",
        BartCodec,
        _BART_LINEAR,
        _BART_LINEAR,
        "dropout attention_dropout activation_dropout encoder_layerdrop decoder_layerdrop".split(),
    ),
    "t5": _Family(
        "T5ForConditionalGeneration",
        T5Codec,
        "q k v o wi wi_0 wi_1 wo".split(),
        "q v o wi wi_1 wo".split(),
        ["dropout_rate"],
    ),
}


def _digest(tensors: Iterable[tuple[str, Any]], linear: list[str]) -> str:
    """Hash one row of each linear layer, so that a renamed or float16 copy has the same digest."""
    rows = [
        tensor[0].detach().half().cpu().numpy().tobytes()
        for name, tensor in tensors
        if name.endswith(tuple(f".{layer}.weight" for layer in linear))
    ]
    return hashlib.sha256(b"".join(sorted(rows))).hexdigest()[:16]


def _sample(size: int, own: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The ids to score, and how many each stands for. The batch's `own` decide which are drawn."""
    ids = torch.arange(size, device=own.device)
    weights = _STRIDE * ((ids + own.sum()) % _STRIDE == 0).float()
    weights[:_COMMON_IDS] = weights[own] = 1
    return ids[weights > 0], weights[weights > 0]


def _default_base(weights: Weights) -> BaseModel:
    """Return the known model that the weights were trained on, or else flan-t5-large."""
    noted = weights.settings.get("base", {})
    if weights.version == 1 or noted.get("digest") == _BART_DIGEST:
        return BART  # This was the default of release 0.1.0.
    return SMALL_FLAN if noted.get("name") == SMALL_FLAN.name else FLAN


class ReapNetwork(Rewriter):
    architecture = ADAPTER

    def __init__(self, base: BaseModel | None, rank: int, sampled_softmax: bool = False) -> None:
        """With no `base`, it is the one that the weights were trained on, or flan-t5-large."""
        super().__init__()
        self.base, self.base_is_default = base or FLAN, base is None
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
        return {"rank": self.rank, "adapted": self._family().adapted, "kinds": True}

    def make_codec(self) -> Codec:
        knows_kinds = self.settings.get("kinds", False)
        return self._family().codec(self.base.tokenizer(), self.base.config(), knows_kinds)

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
        for module in model.modules():
            if type(getattr(module, "act", None)).__name__ == "NewGELUActivation":
                module.act = torch.nn.GELU("tanh")  # This is the same function in one operation.
        # transformers calls every T5's embeddings tied, and peft warns of those that are not.
        tied = model.lm_head.weight is model.get_input_embeddings().weight
        model.config.tie_word_embeddings = tied
        self.check_base(model.named_parameters())
        return model

    def _noted_base(self) -> dict[str, str] | None:
        if "base" in self.settings or self._stored is None:
            return self.settings.get("base")
        return _UNNOTED.get(self._stored.checksum())

    def load(self, weights: Weights) -> None:
        if self.base_is_default:  # This comes first: other threads go on once there are weights.
            self.base = _default_base(weights)
        super().load(weights)

    def check_base(self, tensors: Iterable[tuple[str, Any]]) -> None:
        """Refuse a base model, given as its named tensors, that the weights were not trained on."""
        folder = Path(self.base.name).expanduser()
        self._built_on = {
            "name": folder.resolve().name if folder.is_dir() else self.base.name,
            "digest": _digest(tensors, self._family().linear),
        }
        noted = self._noted_base()
        if noted and noted["digest"] != self._built_on["digest"]:
            raise WeightsError(
                f"The REAP weights do not fit '{self.base.name}': they were trained on another "
                f"model or revision, named '{noted['name']}'. Use the base model that they were "
                "trained on as `model.base`, or set `pretrained` to null and train new weights."
            )

    def build(self) -> torch.nn.Module:
        family = self._family()
        adapted = self.settings.get("adapted", family.linear)
        return add_adapter(self._load_base(family), self.settings["rank"], adapted)

    def start(self, settings: dict[str, Any]) -> None:
        super().start(settings)
        self.changed()

    def changed(self) -> None:
        self.settings = self.settings | {"base": self._built_on}
        super().changed()

    def seq2seq(self) -> Any:
        return self.ready().get_base_model()

    def forward(self, pairs: Pairs) -> torch.Tensor:
        """Return each target's summed negative log-likelihood over the mean target length."""
        from peft.helpers import disable_input_dtype_casting

        model = self.seq2seq()
        store_frozen_as_bfloat16(model, prefers_bfloat16(self.device))
        with self._precision(), disable_input_dtype_casting(self.layers):
            states, labels, source = self._teach(pairs)
        if getattr(model.config, "scale_decoder_outputs", False):  # the first T5s
            states = states * model.config.d_model**-0.5
        table, wanted = model.lm_head.weight, torch.cat(labels)
        bias = getattr(model, "final_logits_bias", table.new_zeros(1, len(table)))
        if self.training and self.sampled_softmax:
            scored, weights = _sample(len(table), torch.cat([source, wanted]))
            table, bias = table[scored], bias[:, scored] + weights.log()
            wanted = torch.searchsorted(scored, wanted)
        with self._precision():
            logits = states @ table.T
        losses = cross_entropy(logits.float() + bias, wanted, reduction="none")
        sums = [own.sum() for own in losses.split([len(own) for own in labels])]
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
            torch.cat([own[start - 1 : len(ids) - 1] for own, ids, start in rows]).float(),
            [torch.tensor(ids[start:], device=self.device) for _, ids, start in rows],
            torch.tensor([i for ids in inputs for i in ids], device=self.device),
        )
