"""BART's forward pass, one token at a time, for many sentences at once.

The linear layers run over all sentences' rows together. Attention runs for each sentence by itself,
so sentences can join and leave at any step, and no result depends on the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from .quantised import linear


@dataclass
class State:
    """One sentence's outputs in progress: equally many rows for each of its inputs."""

    inputs: int
    rows: int
    memory: list[tuple[Tensor, Tensor]]  # a layer's keys and values for the inputs
    padding: Tensor
    past: list[Tensor]  # a layer's (keys and values, rows * heads, steps, width)
    ids: list[int]  # that this sentence may write beside the shortlist
    table: Tensor
    bias: Tensor
    step: int = 0


def _attend(queries: Tensor, keys: Tensor, values: Tensor, padding: Tensor | None = None) -> Tensor:
    """Of (heads, rows, width), with keys of (heads, width, tokens) and queries already scaled."""
    scores = torch.bmm(queries, keys) if padding is None else torch.baddbmm(padding, queries, keys)
    return torch.bmm(scores.softmax(2), values)


class _Layer:
    def __init__(self, layer: Any, int8: bool) -> None:
        own, cross = layer.self_attn, getattr(layer, "encoder_attn", None)

        def joined(*parts: Any, asks: bool = False) -> torch.nn.Module:
            scales = [own.scaling if asks and part is parts[0] else 1 for part in parts]
            weight, bias = (
                torch.cat(
                    [getattr(p, name) * scale for p, scale in zip(parts, scales, strict=True)]
                )
                for name in ("weight", "bias")
            )
            return linear(weight, bias, int8)

        self.heads, self.activation = own.num_heads, layer.activation_fn
        self.project = joined(own.q_proj, own.k_proj, own.v_proj, asks=True)
        self.merge, self.first_norm = joined(own.out_proj), layer.self_attn_layer_norm
        self.widen, self.narrow = joined(layer.fc1), joined(layer.fc2)
        self.last_norm = layer.final_layer_norm
        if cross is not None:
            self.ask = joined(cross.q_proj, asks=True)
            self.remember = joined(cross.k_proj, cross.v_proj)
            self.answer, self.cross_norm = joined(cross.out_proj), layer.encoder_attn_layer_norm

    def feed(self, states: Tensor) -> Tensor:
        return self.last_norm(self.narrow(self.activation(self.widen(states))).add_(states))

    def encode(self, states: Tensor, sizes: list[int]) -> Tensor:
        parts = self.project(states).unflatten(1, (3, self.heads, -1)).permute(1, 2, 0, 3)
        read = torch.cat([_attend(q, k.mT, v).transpose(0, 1) for q, k, v in parts.split(sizes, 2)])
        return self.feed(self.first_norm(self.merge(read.flatten(1)).add_(states)))

    def decode(
        self, states: Tensor, live: Tensor, sentences: Sequence[State], depth: int
    ) -> Tensor:
        """`states` has the rows that are still being written, and `live` their places."""
        sizes, width = [sentence.rows for sentence in sentences], states.shape[1]

        def spread(rows: Tensor) -> Tensor:
            return rows.new_zeros(sum(sizes), rows.shape[1]).index_copy_(0, live, rows)

        parts = spread(self.project(states)).unflatten(1, (3, self.heads, 1, -1)).transpose(0, 1)
        read = []
        for own, new in zip(sentences, parts.split(sizes, 1), strict=True):
            new = new.flatten(1, 2)
            own.past[depth].narrow(2, own.step, 1).copy_(new[1:])
            keys, values = own.past[depth].narrow(2, 0, own.step + 1).unbind()
            read.append(_attend(new[0], keys.mT, values).view(-1, width))
        states = self.first_norm(self.merge(torch.cat(read)[live]).add_(states))
        read = []
        for own, asked in zip(sentences, spread(self.ask(states)).split(sizes), strict=True):
            asked = asked.view(own.inputs, -1, self.heads, width // self.heads).transpose(1, 2)
            found = _attend(asked.flatten(0, 1), *own.memory[depth], own.padding)
            read.append(found.view(asked.shape).transpose(1, 2).reshape(-1, width))
        return self.feed(self.cross_norm(self.answer(torch.cat(read)[live]).add_(states)))


class _Stack:
    def __init__(self, stack: Any, int8: bool) -> None:
        self.words, self.norm = stack.embed_tokens, stack.layernorm_embedding
        self.places = stack.embed_positions.weight[stack.embed_positions.offset :].clone()
        self.layers = [_Layer(layer, int8) for layer in stack.layers]

    def embed(self, ids: list[int], places: list[int]) -> Tensor:
        return self.norm(
            self.words(torch.tensor(ids, device=self.places.device)) + self.places[places]
        )


class Bart:
    """Built from transformers' model. It writes the ids in `shortlist`, and a sentence's own."""

    def __init__(self, model: Any, shortlist: list[int], int8: bool) -> None:
        self.encoder = _Stack(model.get_encoder(), int8)
        self.decoder = _Stack(model.get_decoder(), int8)
        self.table, self.bias = model.lm_head.weight, model.final_logits_bias[0].clone()
        self.shortlist, self.listed = shortlist, frozenset(shortlist)
        self.head = linear(self.table[shortlist], self.bias[shortlist], int8)

    def encode(self, sentences: Sequence[list[list[int]]]) -> list[list[Tensor]]:
        """For each sentence's inputs, each decoder layer's keys and values, a row for a token."""
        inputs = [own for sentence in sentences for own in sentence]
        sizes = [len(own) for own in inputs]
        states = self.encoder.embed(
            [i for own in inputs for i in own], [i for size in sizes for i in range(size)]
        )
        for layer in self.encoder.layers:
            states = layer.encode(states, sizes)
        totals = [sum(map(len, sentence)) for sentence in sentences]
        layers = [layer.remember(states).split(totals) for layer in self.decoder.layers]
        return [list(own) for own in zip(*layers, strict=True)]

    def start(
        self, encoded: list[Tensor], sizes: list[int], copies: int, steps: int, ids: set[int]
    ) -> State:
        """For `copies` outputs of up to `steps` tokens from each input, of the given `sizes`."""
        rows, memory, past = len(sizes) * copies, [], []
        for layer, flat in zip(self.decoder.layers, encoded, strict=True):
            both = pad_sequence([*flat.split(sizes)], batch_first=True)
            both = both.unflatten(2, (2, layer.heads, -1)).permute(2, 0, 3, 1, 4)
            memory.append(
                (both[0].mT.flatten(0, 1).contiguous(), both[1].flatten(0, 1).contiguous())
            )
            past.append(both.new_empty(2, rows * layer.heads, steps, both.shape[4]))
        padding = pad_sequence([both.new_zeros(size) for size in sizes], True, -torch.inf)
        padding = padding.repeat_interleave(layer.heads, 0)[:, None]
        own = sorted(ids - self.listed)
        table, bias = self.table[own], self.bias[own]
        return State(len(sizes), rows, memory, padding, past, own, table, bias)

    def advance(self, sentences: Sequence[State], tokens: Sequence[dict[int, int]]) -> list[Tensor]:
        """Feed each sentence a token for each row that is live, by the row's number.

        It gets back those rows' log-probabilities for the shortlist and then for its own `ids`.
        """
        live, places, start = [], [], 0
        for sentence, own in zip(sentences, tokens, strict=True):
            live += [start + row for row in own]
            places += [sentence.step] * len(own)
            start += sentence.rows
        states = self.decoder.embed([i for own in tokens for i in own.values()], places)
        rows = torch.tensor(live, device=states.device)
        for depth, layer in enumerate(self.decoder.layers):
            states = layer.decode(states, rows, sentences, depth)
        sizes, found = [len(own) for own in tokens], []
        for sentence, own_states, listed in zip(
            sentences, states.split(sizes), self.head(states).split(sizes), strict=True
        ):
            sentence.step += 1
            extra = torch.addmm(sentence.bias, own_states.clone(), sentence.table.T)
            found.append(torch.cat([listed, extra], 1).log_softmax(1))
        return found
