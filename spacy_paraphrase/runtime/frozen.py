"""The form in which a base model's frozen linear layers are held while its adapter is trained.

They do nearly all the multiplications, so they use the fastest numbers that the hardware has.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from .linear import CpuLinear, quantise

_NARROWEST = 512  # A narrower model, such as the pair encoder, has little to gain and stays exact.


def _frozen_layers(model: Any) -> Iterator[tuple[str, torch.nn.Linear]]:
    """Yield the frozen linear layers by name, except one that is tied to the embeddings."""
    embeddings = model.get_input_embeddings().weight
    for name, module in model.named_modules():
        is_frozen = isinstance(module, torch.nn.Linear) and not module.weight.requires_grad
        if is_frozen and module.weight is not embeddings:
            yield name, module


def store_frozen_as_bfloat16(model: Any, wanted: bool) -> None:
    """Hold the frozen linear layers in bfloat16 while training, and in float32 otherwise.

    Autocast would convert them at every call, and keep each copy for the backward pass.
    """
    for _, layer in _frozen_layers(model):
        layer.weight.data = layer.weight.data.to(torch.bfloat16 if wanted else torch.float32)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, layer: "Int8Linear") -> Tensor:
        context.layer = layer
        return layer.forwards(states)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.backwards(gradient), None


class Int8Linear(torch.nn.Module):
    """A frozen linear layer that multiplies in int8, and passes gradients back in int8 too."""

    weight = None  # transformers' T5 asks for it, to see whether it should cast its states.

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.forwards = CpuLinear(quantise(layer.weight), layer.bias)
        self.backwards = CpuLinear(quantise(layer.weight.T))

    def forward(self, states: Tensor) -> Tensor:
        """Map (..., inputs) to (..., outputs)."""
        return _Product.apply(states, self)


def store_frozen_as_int8(model: Any) -> None:
    """Replace the wide frozen layers, except the output layer. This cannot be undone."""
    for name in [name for name, _ in _frozen_layers(model)]:
        layer = model.get_submodule(name)
        if min(layer.weight.shape) >= _NARROWEST and layer is not model.get_output_embeddings():
            model.set_submodule(name, Int8Linear(layer))
