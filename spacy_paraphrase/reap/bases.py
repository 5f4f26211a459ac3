"""The pretrained models that REAP can be an adapter on, and how weights name theirs.

An adapter on the wrong base writes nonsense and raises no error. So weights carry a note of their
base, its name and a digest of its tensors, which is checked when the base loads.
"""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import SettingError
from ..runtime.hub import BaseModel
from ..runtime.weights import Weights
from .codecs import BartCodec, Codec, T5Codec

FLAN = BaseModel("google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a")
SMALL_FLAN = BaseModel("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
BART = BaseModel("facebook/bart-base", "aadd2ab0ae0c8268c7c9693540e9904811f36177")

_BART_DIGEST = "b5930356db92d6b3"
# The checksum of the REAP weights that release 0.1.0 shipped.
_FIRST_SHIPPED = "dbc5354e1f674de6eac1115509da51cdeddd1f4d6e504b7777ec5033bf0ebcbc"


class Family(NamedTuple):
    """What differs between BART and T5. New adapters go on the `adapted` linear layers."""

    class_name: str
    codec: Callable[[Any, dict[str, Any], bool], Codec]
    linear: list[str]
    adapted: list[str]
    dropouts: list[str]


_BART_LINEAR = "q_proj k_proj v_proj out_proj fc1 fc2".split()
_FAMILIES = {
    "bart": Family(
        "BartForConditionalGeneration",
        BartCodec,
        _BART_LINEAR,
        _BART_LINEAR,
        "dropout attention_dropout activation_dropout encoder_layerdrop decoder_layerdrop".split(),
    ),
    "t5": Family(
        "T5ForConditionalGeneration",
        T5Codec,
        "q k v o wi wi_0 wi_1 wo".split(),
        "q v o wi wi_1 wo".split(),
        ["dropout_rate"],
    ),
}


def family_of(base: BaseModel) -> Family:
    """Return the family of a base model, or refuse one that is neither a BART nor a T5."""
    model_type = str(base.config().get("model_type"))
    if model_type not in _FAMILIES:
        raise SettingError(
            f"REAP's base '{base.name}' is a model of type {model_type}. "
            f"Name a BART or T5 checkpoint, such as {BART.name} or google/flan-t5-small."
        )
    return _FAMILIES[model_type]


def base_digest(tensors: Iterable[tuple[str, Any]], linear: list[str]) -> str:
    """Hash one row of each linear layer, so that a renamed or float16 copy has the same digest."""
    rows = [
        tensor[0].detach().half().cpu().numpy().tobytes()
        for name, tensor in tensors
        if name.endswith(tuple(f".{layer}.weight" for layer in linear))
    ]
    return hashlib.sha256(b"".join(sorted(rows))).hexdigest()[:16]


def migrated(weights: Weights) -> Weights:
    """Return the weights with a note of their base, if they lack one and the base is known.

    The weights that release 0.1.0 shipped were trained on bart-base, and do not say so. Any others
    without a note are left as they are, so their base cannot be checked.
    """
    if "base" in weights.settings or weights.checksum() != _FIRST_SHIPPED:
        return weights
    note = {"name": BART.name, "digest": _BART_DIGEST}
    return replace(weights, settings=weights.settings | {"base": note})


def default_base(weights: Weights) -> BaseModel:
    """Return the known model that the weights were trained on, or else flan-t5-large."""
    noted = weights.settings.get("base", {})
    if weights.version == 1 or noted.get("digest") == _BART_DIGEST:
        return BART  # This was the default in format 1.
    return SMALL_FLAN if noted.get("name") == SMALL_FLAN.name else FLAN
