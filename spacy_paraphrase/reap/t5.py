"""T5's forward pass for decoding, one token at a time, for many sentences at once.

The linear layers run over all sentences' rows together. Attention runs for each sentence by itself,
so sentences can join and leave at any step, and no result depends on the others. Each input is
encoded once, however many outputs are written from it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, rms_norm

from ..models.quantised import linear, precise
from ..runtime.memory import release_free_memory

Tensors = Callable[[str], Tensor]  # gives a float32 parameter by its name in the checkpoint


@dataclass
class State:
    """One sentence's outputs in progress. Its first `rows` rows are still being written."""

    memory: list[Tensor]  # For each layer: (keys and values, heads, the inputs' tokens, width).
    mask: Tensor  # (rows, the inputs' tokens), which lets a row read its own input alone
    past: Tensor  # (steps, layers, keys and values, rows, heads, width); unused steps cost nothing
    rows: int
    step: int = 0

    def drop(self, row: int) -> None:
        """Stop writing a row. The last row takes its place."""
        self.rows -= 1
        if row != self.rows:
            self.mask[row] = self.mask[self.rows]
            self.past[: self.step, :, :, row] = self.past[: self.step, :, :, self.rows]


def _attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    return (queries @ keys.mT).add_(bias).softmax(-1) @ values


def _linear(tensors: Tensors, names: Sequence[str], int8: bool) -> torch.nn.Module:
    """Join the named layers, which read the same input, into one."""
    weight = torch.cat([tensors(f"{name}.weight") for name in names])
    return linear(weight, weight.new_zeros(len(weight)), int8)


class _Norm:
    def __init__(self, config: Any, weight: Tensor) -> None:
        self.weight, self.epsilon = weight, config.layer_norm_epsilon

    def __call__(self, states: Tensor) -> Tensor:
        return rms_norm(states, states.shape[-1:], self.weight, self.epsilon)


class _Layer:
    """One block of the encoder or, with `reads_memory`, of the decoder."""

    def __init__(
        self, config: Any, tensors: Tensors, name: str, reads_memory: bool, int8: bool
    ) -> None:
        from transformers.activations import ACT2FN

        def joined(prefix: str, parts: str) -> torch.nn.Module:
            return _linear(tensors, [f"{name}.layer.{prefix}.{x}" for x in parts.split()], int8)

        self.heads, self.gated = config.num_heads, config.is_gated_act
        self.activation = ACT2FN[config.dense_act_fn]
        if config.dense_act_fn == "gelu_new":
            self.activation = lambda states: gelu(states, approximate="tanh")
        self.norms = [
            _Norm(config, tensors(f"{name}.layer.{i}.layer_norm.weight"))
            for i in range(2 + reads_memory)
        ]
        self.project = joined("0.SelfAttention", "q k v")
        self.merge = joined("0.SelfAttention", "o")
        feed_forward = f"{1 + reads_memory}.DenseReluDense"
        self.widen = joined(feed_forward, "wi_0 wi_1" if self.gated else "wi")
        self.narrow = joined(feed_forward, "wo")
        if reads_memory:
            self.cross_query = joined("1.EncDecAttention", "q")
            self.cross_keys = joined("1.EncDecAttention", "k v")
            self.cross_merge = joined("1.EncDecAttention", "o")

    def _feed_forward(self, states: Tensor) -> Tensor:
        hidden = self.widen(self.norms[-1](states))
        if self.gated:
            gate, hidden = hidden.chunk(2, 1)
            return self.narrow(self.activation(gate).mul_(hidden)).add_(states)
        return self.narrow(self.activation(hidden)).add_(states)

    def encode(self, states: Tensor, biases: Sequence[Tensor]) -> Tensor:
        """`states` holds the inputs' tokens in turn, and `biases` each input's position bias."""
        parts = self.project(self.norms[0](states)).unflatten(1, (3, self.heads, -1))
        inputs = parts.permute(1, 2, 0, 3).split([bias.shape[1] for bias in biases], 2)
        read = [_attend(q, k, v, bias) for (q, k, v), bias in zip(inputs, biases, strict=True)]
        return self._feed_forward(
            self.merge(torch.cat(read, 1).transpose(0, 1).flatten(1)).add_(states)
        )

    def decode(
        self, states: Tensor, sentences: Sequence[State], biases: Sequence[Tensor], depth: int
    ) -> Tensor:
        """`states` holds the newest token of each sentence's rows in turn."""
        sizes, read = [sentence.rows for sentence in sentences], []
        parts = self.project(self.norms[0](states)).unflatten(1, (3, self.heads, 1, -1))
        for own, new, bias in zip(
            sentences, parts.transpose(0, 1).split(sizes, 1), biases, strict=True
        ):
            past = own.past[: own.step + 1, depth, :, : own.rows].movedim(0, 3)
            past[:, :, :, own.step :] = new[1:]
            read.append(_attend(new[0], past[0], past[1], bias))
        states = self.merge(torch.cat(read).flatten(1)).add_(states)
        queries = self.cross_query(self.norms[1](states)).unflatten(1, (self.heads, -1))
        read = [
            _attend(asked, own.memory[depth][0], own.memory[depth][1], own.mask[: own.rows])
            for own, asked in zip(sentences, queries.transpose(0, 1).split(sizes, 1), strict=True)
        ]
        return self._feed_forward(
            self.cross_merge(torch.cat(read, 1).transpose(0, 1).flatten(1)).add_(states)
        )


class _Stack:
    def __init__(self, config: Any, tensors: Tensors, name: str, int8: bool) -> None:
        from transformers.models.t5.modeling_t5 import T5Attention

        is_decoder = name == "decoder"
        depth = config.num_decoder_layers if is_decoder else config.num_layers
        self.layers = []
        for i in range(depth):
            self.layers.append(_Layer(config, tensors, f"{name}.block.{i}", is_decoder, int8))
            release_free_memory()
        self.norm = _Norm(config, tensors(f"{name}.final_layer_norm.weight"))
        with torch.device("meta"):
            self.positions = T5Attention(config, has_relative_attention_bias=True, layer_idx=0)
        self.positions.is_decoder = is_decoder
        self.positions.relative_attention_bias = torch.nn.Embedding.from_pretrained(
            tensors(f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        )


class T5:
    """The model for inference. With `int8`, its linear layers are quantised as they are read."""

    def __init__(self, config: Any, tensors: Tensors, int8: bool) -> None:
        self.config, self.embeddings = config, tensors("shared.weight")
        self.head = precise(_linear(tensors, ["lm_head"], int8))
        self.encoder = _Stack(config, tensors, "encoder", int8)
        self.decoder = _Stack(config, tensors, "decoder", int8)

    def encode(self, sentences: Sequence[Sequence[Sequence[int]]]) -> list[list[Tensor]]:
        """Encode each sentence's inputs, and return its keys and values for each decoder layer."""
        inputs = [ids for sentence in sentences for ids in sentence]
        biases = [self.encoder.positions.compute_bias(len(ids), len(ids))[0] for ids in inputs]
        states = self.embeddings[[i for ids in inputs for i in ids]]
        for layer in self.encoder.layers:
            states = layer.encode(states, biases)
        states, sizes = self.encoder.norm(states), [sum(map(len, own)) for own in sentences]
        memories: list[list[Tensor]] = [[] for _ in sentences]
        for layer in self.decoder.layers:
            both = layer.cross_keys(states).unflatten(1, (2, layer.heads, -1)).permute(1, 2, 0, 3)
            for memory, own in zip(memories, both.split(sizes, 2), strict=True):
                memory.append(own.contiguous())
        return memories

    def start(self, memory: list[Tensor], sizes: list[int], reads: list[int], steps: int) -> State:
        """Begin outputs of up to `steps` tokens. Each `reads` one input, of these `sizes`."""
        owners = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
        mask = torch.where(torch.tensor(reads)[:, None] == owners, 0.0, -torch.inf)
        shape = steps, len(memory), 2, len(reads), self.config.num_heads, self.config.d_kv
        return State(memory, mask.to(memory[0].device), memory[0].new_empty(shape), len(reads))

    def advance(self, sentences: Sequence[State], tokens: Sequence[list[int]]) -> Sequence[Tensor]:
        """Feed each sentence a token for each row, and return its (rows, vocabulary) logits."""
        biases = [
            self.decoder.positions.compute_bias(1, own.step + 1, past_seen_tokens=own.step)
            for own in sentences
        ]
        states = self.embeddings[[i for own in tokens for i in own]]
        for depth, layer in enumerate(self.decoder.layers):
            states = layer.decode(states, sentences, biases, depth)
        for own in sentences:
            own.step += 1
        scale = self.config.d_model**-0.5 if self.config.scale_decoder_outputs else 1.0
        return self.head(self.decoder.norm(states) * scale).split([own.rows for own in sentences])
