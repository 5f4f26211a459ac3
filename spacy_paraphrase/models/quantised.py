"""Linear layers in 8-bit integers, whose output for a row does not depend on the other rows.

torch's own dynamic quantisation has one scale for a whole batch. Here each row has its own, and
sums of integers are exact in any order. torch has no public integer product, so each of its
private ones is tried before it is trusted.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress

import torch
from torch import Tensor

from ..runtime.loading import load_once


def _row_steps(rows: Tensor) -> Tensor:
    """Return what one unit of int8 stands for in each of the (rows, width) inputs."""
    return rows.abs().amax(1, keepdim=True).clamp_(min=1e-12).div_(127)


class _Vnni(torch.nn.Module):
    """For processors with AVX-512 VNNI."""

    limit = 127

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.steps, self.bias = weight.abs().amax(1).clamp(min=1e-12) / self.limit, bias.clone()
        self.whole = self.arranged((weight / self.steps[:, None]).round().to(torch.int8))

    def arranged(self, whole: Tensor) -> Tensor:
        return whole.T

    def product(self, rows: Tensor) -> Tensor:
        return torch._int_mm(rows.to(torch.int8), self.whole).float().mul_(self.steps)

    def forward(self, states: Tensor) -> Tensor:
        rows = states.reshape(-1, states.shape[-1])
        step = _row_steps(rows)
        sums = self.product(rows.mul(step.reciprocal()).round_())
        return torch.addcmul(self.bias, sums, step, out=sums).view(*states.shape[:-1], -1)


class _Avx2(_Vnni):
    """Its inputs are unsigned, and two products must fit in 16 bits."""

    limit = 63

    def arranged(self, whole: Tensor) -> Tensor:
        self.zeros = torch.zeros(len(whole), dtype=torch.long)
        return torch.ops.onednn.qlinear_prepack(whole, None)

    def product(self, rows: Tensor) -> Tensor:
        inputs = rows.add_(128).to(torch.uint8), 1.0, 128  # values, scale and zero point
        weights = self.whole, self.steps, self.zeros
        output = 1.0, 0, torch.float32
        return torch.ops.onednn.qlinear_pointwise(*inputs, *weights, None, *output, "none", [], "")


class _PackedVnni(_Avx2):
    """The sums of `_Vnni` from weights that are packed once, and twice as fast for few rows."""

    limit = 127


class _Packed(_Avx2):
    """The same sums. oneDNN packs the weights at each call, which is most of the time for few rows.

    FBGEMM packs them once, but torch means to remove it.
    """

    def arranged(self, whole: Tensor) -> Tensor:
        zeros = torch.zeros(len(whole), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):
            weight = torch._make_per_channel_quantized_tensor(whole, self.steps, zeros, 0)
            return torch.ops.quantized.linear_prepack(weight, None)

    def product(self, rows: Tensor) -> Tensor:
        multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
        return multiply(rows, 1.0, 128, self.whole)


@load_once()
def int8_layer() -> type[_Vnni] | None:
    """The kind that is fast and exact on this processor, if one is."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return None
    kinds: list[type[_Vnni]] = [_Packed, _Avx2]
    if getattr(torch.cpu, "_is_vnni_supported", bool)() and torch.backends.mkldnn.is_available():
        kinds[:0] = [_PackedVnni, _Vnni]
    ones = torch.ones(64, 256)
    for kind in kinds:
        with suppress(AttributeError, RuntimeError, TypeError):
            if (kind(ones, torch.zeros(64))(ones) - 256).abs().max() < 0.01:
                return kind
    return None


@torch.no_grad()
def linear(weight: Tensor, bias: Tensor, int8: bool) -> torch.nn.Module:
    """For inference. It is float32 on a GPU, and on a processor that has no fast int8."""
    if int8 and weight.is_cpu and (kind := int8_layer()):
        return kind(weight, bias)
    layer = torch.nn.Linear(weight.shape[1], len(weight), device="meta")
    layer.weight, layer.bias = (torch.nn.Parameter(x.detach(), False) for x in (weight, bias))
    return layer


def precise(layer: torch.nn.Module) -> Callable[[Tensor], Tensor]:
    """Give an int8 layer without a bias what rounding took from its (rows, width) input as well.

    A few of the states that reach T5's output layer are so large that eight bits leave too little
    for the rest, and one choice of word in eight changes.
    """

    def forward(rows: Tensor) -> Tensor:
        step = _row_steps(rows)
        rounded = rows.div(step).round_().mul_(step)
        return torch.add(*layer(torch.cat([rounded, rows - rounded])).chunk(2))

    return forward if isinstance(layer, _Vnni) else layer
