"""A BERT for inference, with int8 linear layers and no padding.

Rounding to integers magnifies the last bits in which two batches' sums differ. So each sentence
attends by itself, and its states are exactly the same in any batch.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from ..runtime.linear import linear


def _int8(*parts: Any) -> nn.Module:
    weights, biases = zip(*((part.weight, part.bias) for part in parts), strict=True)
    return linear(torch.cat(weights), torch.cat(biases), int8=True)


class _Layer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        own, after = layer.attention.self, layer.attention.output
        self.inputs, self.mix = _int8(own.query, own.key, own.value), _int8(after.dense)
        self.widen, self.narrow = _int8(layer.intermediate.dense), _int8(layer.output.dense)
        self.activate = layer.intermediate.intermediate_act_fn
        self.first_norm, self.second_norm = after.LayerNorm, layer.output.LayerNorm

    def forward(self, rows: Tensor, biases: Sequence[Tensor]) -> Tensor:
        inputs = self.inputs(rows).view(1, len(rows), 3, biases[0].shape[1], -1)
        parts = inputs.permute(2, 0, 3, 1, 4).split([bias.shape[2] for bias in biases], dim=3)
        attended = [
            scaled_dot_product_attention(part[0], part[1], part[2], bias)[0].transpose(0, 1)
            for part, bias in zip(parts, biases, strict=True)
        ]
        rows = self.first_norm(self.mix(torch.cat(attended).flatten(1)).add_(rows))
        return self.second_norm(self.narrow(self.activate(self.widen(rows))).add_(rows))


class Int8Bert(nn.Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.embeddings = bert.embeddings
        self.layers = nn.ModuleList(map(_Layer, bert.encoder.layer))

    @staticmethod
    def suits(bert: Any) -> bool:
        return bert.config.model_type == "bert" and bert.device.type == "cpu"

    def forward(self, inputs: Tensor, bias: Tensor, real: Tensor) -> Tensor:
        """(batch, pieces, width) inputs to states. `bias` is (batch, heads, pieces, pieces)."""
        sizes = real.sum(1).tolist()
        biases = [bias[i : i + 1, :, :size, :size].contiguous() for i, size in enumerate(sizes)]
        rows = self.embeddings(inputs_embeds=inputs)[real]
        for layer in self.layers:
            rows = layer(rows, biases)
        return torch.zeros_like(inputs).index_put_((real,), rows)
