"""A faster forward pass of transformers' DeBERTa v3 classifier, for training and inference.

transformers scores every token against all 512 relative positions in every layer. A pair of
sentences needs a fifth of them, and the last layer needs to compute the first token alone.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear

from ..errors import ModelUnavailableError
from ..runtime.hub import BaseModel
from ..runtime.parameters import Parameters, build_model
from ..runtime.weights import Weights

_MASKED = -1e4

Step = Callable[[Tensor], Tensor]


def supported_config(base: BaseModel) -> dict[str, Any]:
    """Return the model's config, or refuse a model that this pass cannot run."""
    config = base.config()
    attention = config.get("pos_att_type", ())
    wanted = {"model_type": "deberta-v2", "share_att_key": True, "position_biased_input": False}
    usual = {"hidden_act": "gelu", "pooler_hidden_act": "gelu", "type_vocab_size": 0}
    if (
        not (wanted | usual).items() <= (usual | config).items()
        or config.get("conv_kernel_size")
        or config.get("norm_rel_ebd") != "layer_norm"
        or config.get("position_buckets", 0) <= 0
        or set(attention.split("|") if isinstance(attention, str) else attention) != {"c2p", "p2c"}
        or "entailment" not in config.get("label2id", ())
    ):
        raise ModelUnavailableError(
            f"'{base.name}' is not a DeBERTa v3 model with an 'entailment' label. "
            "Name one that is, such as cross-encoder/nli-deberta-v3-small."
        )
    return config


class _Layer(NamedTuple):
    """One layer's steps. `project` gives queries, keys and values, and `finish` joins what
    attention has read to the states.

    `positions` gives some relative positions as (keys and queries, positions, width).
    """

    project: Callable[[Tensor], Any]
    positions: Callable[[slice], Tensor]
    finish: Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Deberta:
    """The model's steps, whether they are transformers' modules or layers for inference."""

    config: Mapping[str, Any]
    device: torch.device
    embed: Step
    layers: list[_Layer]
    head: Step


def _trainable_layer(layer: Any, table: Tensor) -> _Layer:
    attention = layer.attention.self

    def finish(read: Tensor, states: Tensor) -> Tensor:
        states = layer.attention.output(read, states)
        return layer.output(layer.intermediate(states), states)

    return _Layer(
        lambda states: (
            attention.query_proj(states),
            attention.key_proj(states),
            attention.value_proj(states),
        ),
        lambda used: torch.stack(
            [attention.key_proj(table[used]), attention.query_proj(table[used])]
        ),
        finish,
    )


def trainable(model: Any) -> Deberta:
    """Return the steps of transformers' own model, for one pass with gradients."""
    table, embeddings = model.deberta.encoder.get_rel_embedding(), model.deberta.embeddings
    return Deberta(
        vars(model.config),
        model.device,
        lambda ids: embeddings(input_ids=ids),
        [_trainable_layer(layer, table) for layer in model.deberta.encoder.layer],
        lambda states: model.classifier(model.pooler(states[:, None])),
    )


def _norm(parameters: Parameters, name: str, config: Mapping[str, Any]) -> Step:
    weight, bias = (parameters.tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
    epsilon = config.get("layer_norm_eps", 1e-7)
    return lambda states: layer_norm(states, weight.shape, weight, bias, epsilon)


def _frozen_layer(
    parameters: Parameters, name: str, config: Mapping[str, Any], table: Tensor
) -> _Layer:
    query, key, value = (f"{name}.attention.self.{x}_proj" for x in ("query", "key", "value"))

    def projected(layer: str) -> Tensor:
        weight, bias = (parameters.merged(f"{layer}.{part}") for part in ("weight", "bias"))
        return linear(table.cpu(), weight, bias)

    positions = parameters.table(
        f"{name}.positions", lambda: torch.stack([projected(key), projected(query)])
    )
    project = parameters.linear(query, key, value, bias=True)
    merge, widen, narrow = (
        parameters.linear(f"{name}.{part}.dense", bias=True)
        for part in ("attention.output", "intermediate", "output")
    )
    first, last = (_norm(parameters, f"{name}.{x}", config) for x in ("attention.output", "output"))

    def finish(read: Tensor, states: Tensor) -> Tensor:
        states = first(merge(read).add_(states))
        return last(narrow(gelu(widen(states))).add_(states))

    return _Layer(lambda x: project(x).chunk(3, 1), lambda used: positions[:, used].float(), finish)


def _frozen(config: Mapping[str, Any], parameters: Parameters) -> Deberta:
    def dense(name: str) -> Step:
        weight, bias = (parameters.tensor(f"{name}.{part}") for part in ("weight", "bias"))
        return lambda states: linear(states, weight, bias)

    words = parameters.table("deberta.embeddings.word_embeddings.weight")
    norm, encoder = _norm(parameters, "deberta.embeddings", config), "deberta.encoder"
    relative = parameters.tensor(f"{encoder}.rel_embeddings.weight")
    table = _norm(parameters, encoder, config)(relative)
    layers = [
        _frozen_layer(parameters, f"{encoder}.layer.{i}", config, table)
        for i in range(config["num_hidden_layers"])
    ]
    pool, label = dense("pooler.dense"), dense("classifier")
    return Deberta(
        config,
        parameters.device,
        lambda ids: norm(words[ids].float()),
        layers,
        lambda states: label(gelu(pool(states))),
    )


def load_deberta(
    base: BaseModel, weights: Weights | None, int8: bool, device: torch.device, cached: bool = True
) -> Deberta:
    """Return the model for inference, with the adapter in `weights` merged in."""
    build = partial(_frozen, supported_config(base))
    return build_model(build, base, weights, int8, device, cached=cached)


def _relative_positions(config: Mapping[str, Any], length: int) -> Tensor:
    """Return each token's row in the table, as seen from each. Distant tokens share a row."""
    buckets, limit = config["position_buckets"], config.get("max_relative_positions", -1)
    limit, exact = limit if limit > 0 else config["max_position_embeddings"], buckets // 2
    tokens = torch.arange(length, device="cpu")  # The caller reads the range of the result.
    offsets = tokens[:, None] - tokens
    far = (offsets.abs().clamp(min=1) / exact).log() / math.log((limit - 1) / exact)
    shared = ((far * (exact - 1)).ceil() + exact).long() * offsets.sign()
    return (offsets.where(offsets.abs() <= exact, shared) + buckets).clamp(0, 2 * buckets - 1)


def _attend(
    projected: list[Tensor], heads: int, positions: Tensor, places: Tensor, padding: Tensor
) -> Tensor:
    """Attend with (batch, tokens, width) queries, keys and values.

    `places[i, j]` is the row of `positions` for token j as seen from token i.
    """

    def against(content: Tensor, table: Tensor, picks: Tensor) -> Tensor:
        scores = content.flatten(1, 2) @ table.unflatten(1, (heads, -1)).permute(1, 2, 0)
        scores = scores.unflatten(1, content.shape[1:3])
        return scores.gather(3, picks.expand(*content.shape[:2], -1, -1))

    query, key, value = (
        states.unflatten(2, (heads, -1)).permute(2, 0, 1, 3).contiguous() for states in projected
    )
    places = places[: query.shape[2]]
    scores = query @ key.mT + against(query, positions[0], places)
    scores = scores + against(key, positions[1], places.T).mT
    shares = torch.add(padding, scores, alpha=(3 * key.shape[3]) ** -0.5).softmax(3)
    return (shares @ value).permute(1, 2, 0, 3).flatten(2)


class _Batch:
    """A padded batch's embeddings, with the relative positions that its length needs."""

    def __init__(self, model: Deberta, ids: Tensor, real: Tensor) -> None:
        self.states = model.embed(ids) * real[..., None]
        places = _relative_positions(model.config, ids.shape[1])
        first, last = int(places.min()), int(places.max())
        self.used, self.places = slice(first, last + 1), (places - first).to(ids.device)
        self.shape, self.padding = ids.shape, (_MASKED * ~real)[None, :, None]


def classify(model: Deberta, *batches: tuple[Tensor, Tensor]) -> Tensor:
    """Return (batch, labels) logits for (batch, tokens) ids and which of them are not padding.

    Several batches share the linear layers' calls, and each attends by itself.
    """
    parts = [_Batch(model, ids, real) for ids, real in batches]
    states = torch.cat([part.states.flatten(0, 1) for part in parts])
    sizes, heads = [ids.numel() for ids, _ in batches], model.config["num_attention_heads"]
    for layer in model.layers:
        asked, read, kept = 1 if layer is model.layers[-1] else None, [], []
        pieces = (rows.split(sizes) for rows in (states, *layer.project(states)))
        for part, *flat in zip(parts, *pieces, strict=True):
            piece, query, key, value = (rows.unflatten(0, part.shape) for rows in flat)
            projected, positions = [query[:, :asked], key, value], layer.positions(part.used)
            read.append(_attend(projected, heads, positions, part.places, part.padding))
            kept.append(piece[:, :asked])
        states = layer.finish(
            *(torch.cat([x.flatten(0, 1) for x in piece]) for piece in (read, kept))
        )
    return torch.cat(
        [model.head(piece) for piece in states.split([len(ids) for ids, _ in batches])]
    )
