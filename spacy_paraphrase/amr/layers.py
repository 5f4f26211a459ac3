"""The AMR parser's layers: an encoder, label scorers for tokens, and an edge scorer for nodes."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

from ..runtime.batching import stack
from ..runtime.linear import linear
from .inputs import Sentence
from .inventory import Inventory
from .words import FAR

_MASKED = -1e4
_DISTANCES = torch.tensor([-32, -16, -8, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 7, 15, 31])


def _int8(*parts: Any) -> nn.Module:
    weights, biases = zip(*((part.weight, part.bias) for part in parts), strict=True)
    return linear(torch.cat(weights), torch.cat(biases), int8=True)


class _Layer(nn.Module):
    """One of BERT's layers in int8, over the unpadded rows of all the sentences."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention, after = layer.attention.self, layer.attention.output
        self.inputs, self.mix = (
            _int8(attention.query, attention.key, attention.value),
            _int8(after.dense),
        )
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
    """A BERT for inference, with int8 linear layers and no padding.

    Rounding to integers magnifies the last bits in which two batches' sums differ. So each sentence
    attends by itself, and its states are exactly the same in any batch.
    """

    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.embeddings = bert.embeddings
        self.layers = nn.ModuleList(map(_Layer, bert.encoder.layer))

    @staticmethod
    def suits(bert: Any) -> bool:
        """Return whether this model can be run in int8."""
        return bert.config.model_type == "bert" and bert.device.type == "cpu"

    def forward(self, inputs: Tensor, bias: Tensor, real: Tensor) -> Tensor:
        """Return the states of (batch, pieces, width) inputs.

        `bias` is (batch, heads, pieces, pieces), and `real` marks the pieces that are no padding.
        """
        sizes = real.sum(1).tolist()
        biases = [bias[i : i + 1, :, :size, :size].contiguous() for i, size in enumerate(sizes)]
        rows = self.embeddings(inputs_embeds=inputs)[real]
        for layer in self.layers:
            rows = layer(rows, biases)
        return torch.zeros_like(inputs).index_put_((real,), rows)


def _table(size: int, width: int, std: float) -> nn.Embedding:
    table = nn.Embedding(size, width)
    nn.init.normal_(table.weight, std=std)
    return table


def _rows(states: Tensor, indices: Tensor) -> Tensor:
    """Return the (batch, picks, ...) rows of (batch, items, ...) at (batch, picks) indices."""
    return states[torch.arange(len(states), device=states.device)[:, None], indices]


def _pairs(table: Tensor, indices: Tensor) -> Tensor:
    return _rows(_rows(table, indices).mT, indices).mT


class FeatureEmbedding(nn.ModuleList):
    """Sums the embeddings of a token's shape, tag, dependency label and entity."""

    def __init__(self, inventory: Inventory, width: int, std: float) -> None:
        super().__init__(_table(len(ids) + 1, width, std) for ids in inventory.feature_ids)

    def forward(self, features: Tensor) -> Any:
        """Return (batch, tokens, width) vectors for (batch, tokens, features) ids."""
        return sum(table(features[..., i]) for i, table in enumerate(self))


class Encoder(nn.Module):
    """A BERT that also reads each token's shape and annotation, and attends along the parse."""

    def __init__(self, bert: Any, inventory: Inventory) -> None:
        super().__init__()
        self.bert, self.width = bert, bert.config.hidden_size
        self.before = FeatureEmbedding(inventory, self.width, 0.0)
        self.after = FeatureEmbedding(inventory, self.width, 0.02)
        self.attention = _table(FAR + 1, bert.config.num_attention_heads, 0.0)
        self.norm, self.dropout = nn.LayerNorm(self.width), nn.Dropout(0.15)
        self.int8: Int8Bert | None = None  # only in layers that are frozen

    def forward(self, sentences: Sequence[Sentence], int8: bool) -> tuple[Tensor, Tensor]:
        """Return (batch, tokens, width) states and (batch, tokens, tokens) path codes."""
        device = self.norm.weight.device
        pieces = stack([s.pieces for s in sentences], device)
        owners = stack([s.owners for s in sentences], device, fill=-2)
        features = stack([s.features for s in sentences], device)
        paths = stack([s.paths for s in sentences], device, fill=FAR)
        worded, tokens = owners >= 0, owners.clamp(min=0)
        inputs = self.bert.get_input_embeddings()(pieces)
        inputs = inputs + 0.2 * _rows(self.before(features), tokens) * worded[..., None]
        codes = _pairs(paths, tokens).where(worded[:, None] & worded[..., None], FAR)
        bias = 8 * self.attention(codes).permute(0, 3, 1, 2)
        if int8 and self.int8:
            states = self.int8(inputs, bias, owners != -2)
        else:
            bias = bias.masked_fill((owners == -2)[:, None, None], _MASKED)
            states = self.bert(inputs_embeds=inputs, attention_mask=bias).last_hidden_state
        shares = torch.arange(features.shape[1], device=device)[:, None] == owners[:, None]
        pooled = shares / shares.sum(2, keepdim=True).clamp(min=1) @ states
        return self.dropout(self.norm(pooled) + self.after(features)), paths


class Heads(nn.Module):
    """The scorers of primary labels, bundles of secondary labels, edges and tops."""

    def __init__(self, inventory: Inventory, width: int, size: int = 256) -> None:
        super().__init__()
        small = size // 2
        self.labels = _table(len(inventory.label_ids), small, 0.05)
        self.rules = _table(len(inventory.rules) + 2, small, 0.05)
        self.counts = nn.Sequential(nn.Linear(7, 64), nn.GELU(), nn.Linear(64, small + 1))
        self.hidden = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Dropout(0.1))
        self.query = nn.Linear(width, small)
        self.bundles = nn.Linear(width + small, len(inventory.bundles))

        self.node = nn.Linear(width + small, size)
        self.kinds = _table(3, size, 0.2)
        self.context = nn.ModuleList(
            nn.TransformerEncoderLayer(
                size, 8, 2 * size, 0.1, "gelu", batch_first=True, norm_first=True
            )
            for _ in range(2)
        )
        self.node_attention = _table(FAR + 1, 8, 0.0)
        self.node_norm = nn.LayerNorm(size)
        self.ends = nn.Linear(size, 4 * small)
        self.paths, self.distances = _table(FAR + 1, small, 0.2), _table(17, small, 0.2)
        self.roles = nn.Linear(size, len(inventory.roles))
        nn.init.constant_(self.roles.bias, -6.0)
        self.top = nn.Linear(size, 1)

    def primary_logits(self, hidden: Tensor, tables: Tensor) -> Tensor:
        """Return (tokens, candidates) logits.

        `hidden` is (tokens, width), and `tables` is (tokens, candidates, 7), padded with -1.
        """
        real = tables[..., 0] >= 0
        rows = tables[real]
        counts = rows[:, 2:].float()
        shares = counts[:, :2] / (counts[:, 3:] + 1)
        prior = self.counts(torch.cat([counts.log1p() / 3, shares], dim=1))
        keys = self.labels(rows[:, 0]) + self.rules(rows[:, 1]) + prior[:, 1:] / 4
        queries = self.query(hidden)[real.nonzero()[:, 0]]
        lexical = (counts[:, 0] + counts[:, 1] + 0.2).log() / 2
        logits = (keys * queries).sum(1) + prior[:, 0] + lexical
        return logits.new_full(real.shape, _MASKED).masked_scatter(real, logits)

    def bundle_logits(self, hidden: Tensor, label_ids: Tensor) -> Tensor:
        """Return (tokens, bundles) logits, given each token's primary label."""
        return self.bundles(torch.cat([hidden, 4 * self.labels(label_ids)], dim=1))

    def read_nodes(self, states: Tensor, paths: Tensor, nodes: Tensor) -> tuple[Tensor, ...]:
        """Return the arguments of `edge_logits`, and then (batch, nodes) logits for the top."""
        tokens, labels, kinds = nodes.unbind(2)
        padding, codes = kinds == 0, _pairs(paths, tokens)
        vectors = self.node(torch.cat([_rows(states, tokens), 6 * self.labels(labels)], dim=2))
        vectors = vectors + self.kinds(kinds)
        bias = 8 * self.node_attention(codes).permute(0, 3, 1, 2)
        bias = bias.masked_fill(padding[:, None, None], _MASKED).flatten(0, 1)
        for layer in self.context:
            vectors = _attend(layer, vectors, bias)
        vectors = self.node_norm(vectors)
        offsets = torch.bucketize(tokens[:, None] - tokens[..., None], _DISTANCES.to(tokens.device))
        tops = self.top(vectors)[..., 0].float().masked_fill(padding, _MASKED)
        return self.ends(vectors), codes, offsets, tops

    def edge_logits(self, ends: Tensor, codes: Tensor, offsets: Tensor) -> Tensor:
        """Return (batch, nodes, nodes, 1 + 2 * roles) logits for the classes of `edge_targets`.

        A role's score is biaffine in the two nodes, plus a term that sees their path and distance.
        """
        source, target, left, right = ends.chunk(4, dim=2)
        place = (self.paths(codes) + self.distances(offsets)).to(left.dtype)
        both = [
            source[:, :, None] * target[:, None],
            gelu(left[:, :, None] + right[:, None] + place),
        ]
        scores = self.roles(torch.cat(both, dim=3)).float()
        return torch.cat([torch.zeros_like(scores[..., :1]), scores, scores.transpose(1, 2)], 3)


def _attend(layer: Any, states: Tensor, bias: Tensor) -> Tensor:
    """Run the layer step by step, as torch's fused path would read `bias` as booleans."""
    normed = layer.norm1(states)
    attended = layer.self_attn(normed, normed.clone(), normed, attn_mask=bias, need_weights=False)
    states = states + layer.dropout1(attended[0])
    return states + layer.dropout2(layer.linear2(gelu(layer.linear1(layer.norm2(states)))))
