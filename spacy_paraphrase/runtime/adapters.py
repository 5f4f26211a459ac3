"""How a base model is tuned: a LoRA adapter on its linear layers, and trained layer norms."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import torch

from .loading import loading

_PREFIX = "base_model.model."  # peft puts this before a parameter's name.
_SCALE = 2  # An adapter's product is multiplied by this.


@loading()
def add_adapter(model: Any, rank: int, adapted: list[str]) -> Any:
    """Return the model with an adapter on the linear layers that `adapted` names.

    Only the adapter and the layer norms are trained.
    """
    from peft import LoraConfig, get_peft_model

    layers = get_peft_model(
        model, LoraConfig(r=rank, lora_alpha=_SCALE * rank, target_modules=adapted)
    )
    for module in layers.modules():
        if type(module).__name__.endswith("LayerNorm"):  # T5 has a class of its own.
            module.requires_grad_(True)
    return layers


def tuned_names(trained: Iterable[str]) -> set[str]:
    """Return the base model's names for the parameters that the `trained` tensors change."""
    names = (name.removeprefix(_PREFIX) for name in trained if name.startswith(_PREFIX))
    return {re.sub(r"lora_[AB]\.default\.", "", name) for name in names}


def merged_tensor(name: str, base: torch.Tensor, trained: Mapping[str, np.ndarray]) -> torch.Tensor:
    """Return a base model's parameter as the `trained` tensors of `add_adapter` change it."""
    layer = _PREFIX + name.removesuffix(".weight")
    if (replacement := trained.get(_PREFIX + name)) is not None:
        return torch.tensor(replacement, dtype=base.dtype)
    if f"{layer}.lora_A.default.weight" not in trained:
        return base
    down, up = (trained[f"{layer}.lora_{side}.default.weight"] for side in "AB")
    return base.addmm_(torch.tensor(up).float(), torch.tensor(down).float(), alpha=_SCALE)
