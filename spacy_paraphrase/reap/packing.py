"""Training T5 without padding, on rows that hold several sentences each.

Block-diagonal masks keep the sentences apart, and T5's positions are relative, so each gets the
states that it would get alone. Targets that share an input also share its encoding.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

# Attention grows with the square of a row's length, and the linear layers like long rows.
_ROW_TOKENS = {"cpu": 256}
_GPU_ROW_TOKENS = 1024

Ids = Sequence[int]


def _rows(
    inputs: Sequence[Ids], targets: Sequence[Ids], limit: int
) -> Iterator[dict[Ids, list[int]]]:
    """Yield rows of about equal length, each as its inputs with the numbers of their targets."""
    shared: dict[Ids, list[int]] = {}
    for number, ids in enumerate(inputs):
        shared.setdefault(tuple(ids), []).append(number)
    rows: list[dict[Ids, list[int]]] = [{} for _ in range(-(-sum(map(len, targets)) // limit))]
    for ids, numbers in sorted(shared.items(), key=lambda item: -len(item[1])):
        emptiest = min(rows, key=lambda row: sum(len(targets[n]) for x in row.values() for n in x))
        emptiest[ids] = numbers
    return filter(None, rows)


def _mask(allowed: Tensor) -> Tensor:
    """Turn (queries, keys) booleans into the additive 4D mask that transformers takes."""
    return torch.where(allowed, 0.0, -1e9)[None, None]


def packed_states(model: Any, inputs: Sequence[Ids], targets: Sequence[Ids]) -> list[Tensor]:
    """Return the decoder's (tokens, width) states for each target, given the matching input."""
    device, states_of = model.device, dict[int, Tensor]()

    def flat(parts: Sequence[Ids], owners: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Return the parts' ids in one row, and for each id the owner of its part."""
        pairs = [(i, owner) for ids, owner in zip(parts, owners, strict=True) for i in ids]
        ids, owner_of_id = torch.tensor(pairs, device=device).T
        return ids[None], owner_of_id

    for row in _rows(inputs, targets, _ROW_TOKENS.get(device.type, _GPU_ROW_TOKENS)):
        numbers = [number for group in row.values() for number in group]
        row_targets = [targets[number] for number in numbers]
        source, source_owner = flat([*row], range(len(row)))
        target, target_owner = flat(row_targets, numbers)
        _, reads = flat(row_targets, [i for i, group in enumerate(row.values()) for _ in group])
        memory = model.get_encoder()(
            input_ids=source, attention_mask=_mask(source_owner[:, None] == source_owner)
        )
        states = model.get_decoder()(
            input_ids=target,
            attention_mask=_mask((target_owner[:, None] == target_owner).tril()),
            encoder_hidden_states=memory.last_hidden_state,
            encoder_attention_mask=_mask(reads[:, None] == source_owner),
            use_cache=False,
        ).last_hidden_state[0]
        states_of.update(zip(numbers, states.split([*map(len, row_targets)]), strict=True))
    return [states_of[number] for number in range(len(targets))]
