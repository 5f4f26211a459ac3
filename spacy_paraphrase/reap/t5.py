"""T5's forward pass for decoding, one token at a time, for many sentences at once.

The linear layers run over all sentences' rows together. Attention runs for each sentence by itself,
so sentences can join and leave at any step, and no result depends on the others. Each input is
encoded once, however many outputs are written from it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import gelu, relu, rms_norm, silu

from ..errors import ModelUnavailableError
from ..runtime.linear import precise
from ..runtime.parameters import Parameters

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": relu,
    "gelu": gelu,
    "gated-relu": relu,
    "gated-gelu": partial(gelu, approximate="tanh"),
    "gated-silu": silu,
}


@dataclass(frozen=True)
class _Config:
    """What config.json says, with the defaults of transformers, which takes seconds to import."""

    d_model: int = 512
    d_kv: int = 64
    num_heads: int = 8
    num_layers: int = 6
    num_decoder_layers: int | None = None
    feed_forward_proj: str = "relu"
    layer_norm_epsilon: float = 1e-6
    relative_attention_max_distance: int = 128
    tie_word_embeddings: bool = True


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


class _Norm:
    def __init__(self, config: _Config, weight: Tensor) -> None:
        self.weight, self.epsilon = weight, config.layer_norm_epsilon

    def __call__(self, states: Tensor) -> Tensor:
        return rms_norm(states, states.shape[-1:], self.weight, self.epsilon)


class _Layer:
    """One block of the encoder or, with `reads_memory`, of the decoder."""

    def __init__(
        self, config: _Config, parameters: Parameters, name: str, reads_memory: bool
    ) -> None:
        def joined(prefix: str, parts: str) -> torch.nn.Module:
            return parameters.linear(*(f"{name}.layer.{prefix}.{x}" for x in parts.split()))

        self.heads, self.gated = config.num_heads, config.feed_forward_proj.startswith("gated")
        self.activation = _ACTIVATIONS[config.feed_forward_proj]
        self.norms = [
            _Norm(config, parameters.tensor(f"{name}.layer.{i}.layer_norm.weight"))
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
        """Run the block on the inputs' tokens in turn. `biases` has each one's position bias."""
        parts = self.project(self.norms[0](states)).unflatten(1, (3, self.heads, -1))
        inputs = parts.permute(1, 2, 0, 3).split([bias.shape[1] for bias in biases], 2)
        read = [_attend(q, k, v, bias) for (q, k, v), bias in zip(inputs, biases, strict=True)]
        return self._feed_forward(
            self.merge(torch.cat(read, 1).transpose(0, 1).flatten(1)).add_(states)
        )

    def decode(
        self, states: Tensor, sentences: Sequence[State], biases: Sequence[Tensor], depth: int
    ) -> Tensor:
        """Run the block on the newest token of each sentence's rows in turn."""
        sizes, read = [sentence.rows for sentence in sentences], []
        parts = self.project(self.norms[0](states)).unflatten(1, (3, self.heads, 1, -1))
        for state, new, bias in zip(
            sentences, parts.transpose(0, 1).split(sizes, 1), biases, strict=True
        ):
            past = state.past[: state.step + 1, depth, :, : state.rows].movedim(0, 3)
            past[:, :, :, state.step :] = new[1:]
            read.append(_attend(new[0], past[0], past[1], bias))
        states = self.merge(torch.cat(read).flatten(1)).add_(states)
        queries = self.cross_query(self.norms[1](states)).unflatten(1, (self.heads, -1))
        read = [
            _attend(asked, state.memory[depth][0], state.memory[depth][1], state.mask[: state.rows])
            for state, asked in zip(sentences, queries.transpose(0, 1).split(sizes, 1), strict=True)
        ]
        return self._feed_forward(
            self.cross_merge(torch.cat(read, 1).transpose(0, 1).flatten(1)).add_(states)
        )


class _Stack:
    """The encoder or the decoder."""

    def __init__(self, config: _Config, parameters: Parameters, name: str) -> None:
        self.is_decoder, self.farthest = name == "decoder", config.relative_attention_max_distance
        depth = (self.is_decoder and config.num_decoder_layers) or config.num_layers
        self.layers = [
            _Layer(config, parameters, f"{name}.block.{i}", self.is_decoder) for i in range(depth)
        ]
        self.norm = _Norm(config, parameters.tensor(f"{name}.final_layer_norm.weight"))
        self.biases = parameters.tensor(
            f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        )

    def bias(self, queries: Tensor, keys: int) -> Tensor:
        """Return the (heads, queries, keys) bias for queries at these places.

        Near distances have a bucket each, and the others share buckets on a logarithmic scale.
        """
        offsets = torch.arange(keys) - queries[:, None]
        buckets = len(self.biases) if self.is_decoder else len(self.biases) // 2
        distances, exact = offsets.abs(), buckets // 2
        far = (distances.clamp(min=1) / exact).log() / math.log(self.farthest / exact)
        shared = (exact + (far * (buckets - exact)).long()).clamp(max=buckets - 1)
        rows = distances.where(distances < exact, shared) + buckets * (offsets > 0)
        return self.biases[rows.to(self.biases.device)].permute(2, 0, 1)


class T5:
    """A T5 for inference, with its adapter merged."""

    def __init__(self, parameters: Parameters) -> None:
        given = parameters.base.config()
        config = _Config(**{x.name: given[x.name] for x in fields(_Config) if x.name in given})
        if config.feed_forward_proj not in _ACTIVATIONS:
            raise ModelUnavailableError(
                f"The base model '{parameters.base.name}' has {config.feed_forward_proj} layers. "
                f"Name a T5 with one of: {', '.join(_ACTIVATIONS)}."
            )
        self.config, self.embeddings = config, parameters.table("shared.weight")
        self.head = precise(parameters.linear("lm_head"))
        self.encoder = _Stack(config, parameters, "encoder")
        self.decoder = _Stack(config, parameters, "decoder")

    def encode(self, sentences: Sequence[Sequence[Sequence[int]]]) -> list[list[Tensor]]:
        """Encode each sentence's inputs, and return its keys and values for each decoder layer."""
        inputs = [ids for sentence in sentences for ids in sentence]
        biases = [self.encoder.bias(torch.arange(len(ids)), len(ids)) for ids in inputs]
        states = self.embeddings[[i for ids in inputs for i in ids]].float()
        for layer in self.encoder.layers:
            states = layer.encode(states, biases)
        states, sizes = self.encoder.norm(states), [sum(map(len, group)) for group in sentences]
        memories: list[list[Tensor]] = [[] for _ in sentences]
        for layer in self.decoder.layers:
            both = layer.cross_keys(states).unflatten(1, (2, layer.heads, -1)).permute(1, 2, 0, 3)
            for memory, part in zip(memories, both.split(sizes, 2), strict=True):
                memory.append(part.contiguous())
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
            self.decoder.bias(torch.tensor([state.step]), state.step + 1) for state in sentences
        ]
        states = self.embeddings[[i for ids in tokens for i in ids]].float()
        for depth, layer in enumerate(self.decoder.layers):
            states = layer.decode(states, sentences, biases, depth)
        for state in sentences:
            state.step += 1
        scale = self.config.d_model**-0.5 if self.config.tie_word_embeddings else 1.0
        return self.head(self.decoder.norm(states) * scale).split(
            [state.rows for state in sentences]
        )
