"""A faster forward pass through the modules of transformers' DeBERTa v3 classifier.

transformers scores every token against all 512 relative positions in every layer. A pair of
sentences needs a fifth of them, and the last layer needs to compute the first token alone.
"""

from typing import Any

import torch
from torch import Tensor

from ..errors import ModelUnavailableError
from .batching import speed_up

_MASKED = -1e4


def check_supported(config: Any, name: str) -> None:
    if (
        config.model_type != "deberta-v2"
        or not getattr(config, "share_att_key", False)
        or getattr(config, "conv_kernel_size", 0)
        or set(config.pos_att_type or ()) != {"c2p", "p2c"}
        or "entailment" not in config.label2id
    ):
        raise ModelUnavailableError(
            f"'{name}' is not a DeBERTa v3 model with an 'entailment' label. "
            "Name one that is, such as cross-encoder/nli-deberta-v3-small."
        )


def _projected(attention: Any, table: Tensor) -> Tensor:
    """The relative positions as (keys and queries, 1, positions, width)."""
    return torch.stack([attention.key_proj(table[None]), attention.query_proj(table[None])])


@torch.no_grad()
def freeze(model: Any, int8: bool = False) -> Any:
    """For inference only. Each layer then projects the positions once, and not for every batch."""
    table = model.deberta.encoder.get_rel_embedding()
    for layer in model.deberta.encoder.layer:
        attention = layer.attention.self
        attention.register_buffer("positions", _projected(attention, table), persistent=False)
    speed_up(model.deberta, int8)
    return model


def _attend(
    projected: list[Tensor], heads: int, positions: Tensor, places: Tensor, padding: Tensor
) -> Tensor:
    """Of (batch, tokens, width) queries, keys and values. `places[i, j]` is j's position from i."""

    def split(states: Tensor) -> Tensor:
        return states.unflatten(2, (heads, -1)).permute(2, 0, 1, 3)

    def against(content: Tensor, table: Tensor, picks: Tensor) -> Tensor:
        scores = content.flatten(1, 2) @ split(table)[:, 0].mT
        scores = scores.unflatten(1, content.shape[1:3])
        return scores.gather(3, picks.expand(*content.shape[:2], -1, -1))

    query, key, value = (split(states).contiguous() for states in projected)
    places = places[: query.shape[2]]
    scores = query @ key.mT + against(query, positions[0], places)
    scores = scores + against(key, positions[1], places.T).mT
    shares = torch.add(padding, scores, alpha=(3 * key.shape[3]) ** -0.5).softmax(3)
    return (shares @ value).permute(1, 2, 0, 3).flatten(2)


class _Batch:
    def __init__(self, model: Any, ids: Tensor, real: Tensor, span: int) -> None:
        self.states = model.deberta.embeddings(input_ids=ids, mask=real)
        places = (model.deberta.encoder.get_rel_pos(self.states)[0] + span // 2).clamp(0, span - 1)
        first, last = int(places.min()), int(places.max())
        self.used, self.places = slice(first, last + 1), places - first
        self.size, self.padding = len(ids), (_MASKED * ~real)[None, :, None]


def classify(model: Any, *batches: tuple[Tensor, Tensor]) -> Tensor:
    """(batch, tokens) ids, and which of them are not padding, to (batch, labels) logits.

    Several batches share the linear layers' calls, and each attends by itself.
    """
    layers, table = model.deberta.encoder.layer, model.deberta.encoder.get_rel_embedding()
    parts = [_Batch(model, ids, real, len(table)) for ids, real in batches]
    sizes = asked = [ids.numel() for ids, _ in batches]
    states = torch.cat([part.states.flatten(0, 1) for part in parts])
    for layer in layers:
        own, read = layer.attention.self, []
        keys, values = own.key_proj(states).split(sizes), own.value_proj(states).split(sizes)
        if layer is layers[-1]:
            pairs = zip(parts, states.split(sizes), strict=True)
            states = torch.cat([rows[:: len(rows) // part.size] for part, rows in pairs])
            asked = [part.size for part in parts]
        known = getattr(own, "positions", None)
        queries = own.query_proj(states).split(asked)
        for part, *flat in zip(parts, queries, keys, values, strict=True):
            positions = (
                _projected(own, table[part.used]) if known is None else known[:, :, part.used]
            )
            projected = [rows.unflatten(0, (part.size, -1)) for rows in flat]
            found = _attend(
                projected, own.num_attention_heads, positions, part.places, part.padding
            )
            read.append(found.flatten(0, 1))
        states = layer.attention.output(torch.cat(read), states)
        states = layer.output(layer.intermediate(states), states)
    return torch.cat([model.classifier(model.pooler(x)) for x in states[:, None].split(asked)])
