"""Turning sentences and graphs into the AMR network's inputs and targets."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .anchored import AnchoredGraph, Node
from .inventory import Inventory, token_labels
from .roles import forward
from .words import Words

IGNORED = -100
MAX_PIECES = 510  # the encoder has 512 positions
_PIECES_A_TOKEN = 8  # the encoder reads the start of a longer token; labels come from all of it


def _word_pieces(words: Words, tokenizer: Any) -> tuple[list[int], list[int]]:
    """Return a sentence's `pieces` and `owners`."""
    encoding = tokenizer.encode([text[:100] for text in words.texts], is_pretokenized=True)
    by_token: list[list[int]] = [[] for _ in words.texts]
    for piece, owner in zip(encoding.ids[1:-1], encoding.word_ids[1:-1], strict=True):
        by_token[owner].append(piece)
    most = min(_PIECES_A_TOKEN, MAX_PIECES // len(words))
    by_token = [pieces[:most] or [tokenizer.token_to_id("[UNK]")] for pieces in by_token]
    return (
        [encoding.ids[0], *(piece for pieces in by_token for piece in pieces), encoding.ids[-1]],
        [-1, *(i for i, pieces in enumerate(by_token) for _ in pieces), -1],
    )


class Sentence(NamedTuple):
    """The network's input. `owners` gives each word piece's token, or -1 for the two end marks."""

    words: Words
    pieces: list[int]
    owners: list[int]
    features: np.ndarray
    paths: np.ndarray

    @classmethod
    def of(cls, words: Words, tokenizer: Any, inventory: Inventory) -> "Sentence":
        """Return the input for some words. With no tokenizer, it has no word pieces."""
        pieces, owners = ([], []) if tokenizer is None else _word_pieces(words, tokenizer)
        features = [
            [ids.get(feature, 0) for ids, feature in zip(inventory.feature_ids, row, strict=True)]
            for row in words.features
        ]
        return cls(words, pieces, owners, np.array(features), words.paths())

    def node_table(self, nodes: Sequence[Node], inventory: Inventory) -> list[tuple[int, ...]]:
        """Return each node's token, its label's id, and 1 if it is primary or 2 if secondary."""
        return [
            (self.words.focus(node.tokens), inventory.label_id(node.label), 1 + node.secondary)
            for node in nodes
        ]


class TokenTarget(NamedTuple):
    """A token's table of candidates, the right one's row or `IGNORED`, and the right bundle."""

    table: np.ndarray
    right: int
    bundle: int


def token_targets(
    words: Words, graph: AnchoredGraph, inventory: Inventory, forget: np.ndarray
) -> list[TokenTarget]:
    """Return each token's target. Those marked in `forget` are treated as unseen words.

    A token's own occurrence is taken out of the counts, so they are as a new text has them.
    """
    targets = []
    for i, (label, bundle) in enumerate(zip(*token_labels(words, graph), strict=True)):
        candidates = inventory.candidates(words, i, forget=bool(forget[i]))
        table, right = candidates.table.copy(), IGNORED
        if label in candidates.labels:
            right = candidates.labels.index(label)
            table[right, 2:5] -= 1
            table[:, 5:] -= 1
            if not table[right, 1] and table[right, 2:4].max() <= 0:
                right = IGNORED  # only this very occurrence made it a candidate
        targets.append(TokenTarget(table.clip(min=0), right, inventory.bundle_id(bundle)))
    return targets


def edge_targets(graph: AnchoredGraph, roles: Sequence[str]) -> np.ndarray:
    """Return the (nodes, nodes) classes of the edges, in which only pairs with i < j count.

    A class is 0 for no edge, 1 + r for role r from i to j, and 1 + len(roles) + r from j to i.
    """
    size = len(graph.nodes)
    targets = np.where(np.tri(size, dtype=bool), IGNORED, 0)
    for source, role, target in (forward(*edge) for edge in graph.edges):
        if source != target:
            first = 1 + len(roles) * (source > target)
            wanted = first + roles.index(role) if role in roles else IGNORED
            targets[min(source, target), max(source, target)] = wanted
    return targets
