"""Running SOW's network: the odds of each move, and a constrained beam search."""

from collections.abc import Sequence

import torch

from .abstraction import (
    FLIP,
    MAX_ITEMS,
)
from .network import END, FIRST_ID, PAD, SECOND_ID, START, Encoded, SowLayers

_MAX_GROWTH = 5  # the words that an output may have beyond its pattern's
_BEAM_WIDTH = 2.5  # in log-probability: hypotheses this far behind their best are given up


def move_odds(layers: SowLayers, patterns: Sequence[Encoded]) -> list[list[float]]:
    """Return for each pattern the log-probabilities of KEEP, MONOTONE and FLIP."""
    items = layers.batch(patterns)
    logits = layers.move_logits(items[..., 0], layers.encode(items))
    return logits.log_softmax(1).tolist()


def beam_search(
    layers: SowLayers, requests: Sequence[tuple[Encoded, int]], beams: int
) -> list[list[tuple[float, list[int]]]]:
    """Return for each pattern and move the outputs with their log-probabilities, best first.

    An output holds each placeholder once, in the order that the move demands.
    """
    items = layers.batch([pattern for pattern, _ in requests])
    words = items[..., 0]
    moves = torch.tensor([move for _, move in requests], device=items.device)
    memory = layers.switched(words, layers.encode(items), moves)
    finished: list[list[tuple[float, list[int]]]] = [[] for _ in requests]
    live = [(owner, 0.0, [START]) for owner in range(len(requests))]
    while live:
        owners = [owner for owner, _, _ in live]
        prefixes = layers.batch([prefix for _, _, prefix in live])
        scores = layers.decode(words[owners], memory[owners], prefixes)[:, -1].log_softmax(1)
        banned = torch.zeros_like(scores, dtype=torch.bool)
        banned[:, [PAD, START, END, FIRST_ID, SECOND_ID]] = True
        banned[range(len(live)), [_due(prefix, requests[o][1]) for o, _, prefix in live]] = False
        best = scores.masked_fill(banned, -torch.inf).topk(beams)

        grown: dict[int, list[tuple[float, list[int]]]] = {}
        for (owner, score, prefix), gains, ids in zip(
            live, best.values.tolist(), best.indices.tolist(), strict=True
        ):
            grown.setdefault(owner, []).extend(
                (score + gain, [*prefix, word]) for gain, word in zip(gains, ids, strict=True)
            )
        live = []
        for owner, hypotheses in grown.items():
            longest = min(MAX_ITEMS, len(requests[owner][0]) + _MAX_GROWTH)
            floor = max(score for score, _ in hypotheses + finished[owner]) - _BEAM_WIDTH
            for score, prefix in sorted(hypotheses, reverse=True)[: beams - len(finished[owner])]:
                if score >= floor and prefix[-1] == END:
                    finished[owner].append((score, prefix[1:-1]))
                elif score >= floor and len(prefix) <= longest + 1:
                    live.append((owner, score, prefix))
    return [sorted(hypotheses, reverse=True) for hypotheses in finished]


def _due(prefix: list[int], move: int) -> int:
    """Return which of the two placeholders and the end mark may come next."""
    marks = (SECOND_ID, FIRST_ID) if move == FLIP else (FIRST_ID, SECOND_ID)
    return next((mark for mark in marks if mark not in prefix), END)
