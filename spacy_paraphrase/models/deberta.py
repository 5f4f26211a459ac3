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
def freeze(model: Any) -> Any:
    """For inference only. Each layer then projects the positions once, and not for every batch."""
    table = model.deberta.encoder.get_rel_embedding()
    for layer in model.deberta.encoder.layer:
        attention = layer.attention.self
        attention.register_buffer("positions", _projected(attention, table), persistent=False)
    speed_up(model.deberta)
    return model


def _attend(
    attention: Any, states: Tensor, rows: int, positions: Tensor, places: Tensor, padding: Tensor
) -> Tensor:
    """What the first `rows` tokens read. `places[i, j]` is the position of j as i sees it."""

    def heads(projected: Tensor) -> Tensor:
        return projected.unflatten(2, (attention.num_attention_heads, -1)).permute(2, 0, 1, 3)

    def against(content: Tensor, table: Tensor, picks: Tensor) -> Tensor:
        scores = content.flatten(1, 2) @ heads(table)[:, 0].mT
        scores = scores.unflatten(1, content.shape[1:3])
        return scores.gather(3, picks.expand(*content.shape[:2], -1, -1))

    query = heads(attention.query_proj(states[:, :rows])).contiguous()
    key = heads(attention.key_proj(states)).contiguous()
    scores = query @ key.mT + against(query, positions[0], places[:rows])
    scores = scores + against(key, positions[1], places[:rows].T).mT
    shares = torch.add(padding, scores, alpha=(3 * key.shape[3]) ** -0.5).softmax(3)
    return (shares @ heads(attention.value_proj(states))).permute(1, 2, 0, 3).flatten(2)


def classify(model: Any, ids: Tensor, real: Tensor) -> Tensor:
    """(batch, tokens) ids, and which of them are not padding, to (batch, labels) logits."""
    encoder = model.deberta.encoder
    states = model.deberta.embeddings(input_ids=ids, mask=real)
    table = encoder.get_rel_embedding()
    places = (encoder.get_rel_pos(states)[0] + len(table) // 2).clamp(0, len(table) - 1)
    first, last = int(places.min()), int(places.max())
    used, places = slice(first, last + 1), places - first
    padding = (_MASKED * ~real)[None, :, None]
    for layer in encoder.layer:
        rows = 1 if layer is encoder.layer[-1] else ids.shape[1]
        attention = layer.attention.self
        known = getattr(attention, "positions", None)
        positions = _projected(attention, table[used]) if known is None else known[:, :, used]
        read = _attend(attention, states, rows, positions, places, padding)
        states = layer.attention.output(read, states[:, :rows])
        states = layer.output(layer.intermediate(states), states)
    return model.classifier(model.pooler(states))
