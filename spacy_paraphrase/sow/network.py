"""SOW's network: a small Transformer that rewrites a pattern under the MONOTONE/FLIP switch.

A second head on the encoder says how likely the pair is to move at all. It costs far less than
decoding, so the search uses it to choose which patterns to decode.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import nn
from torch.nn.functional import cross_entropy

from ..runtime.batching import stack
from ..runtime.network import LazyNetwork
from .abstraction import FIRST, FLIP, KEEP, MAX_ITEMS, MOVES, SECOND, Pattern

PAD, START, END, OTHER, FIRST_ID, SECOND_ID = range(6)
_RESERVED = ["<pad>", "<start>", "<end>", "<other>", FIRST, SECOND]
_SLOTS = [f"<slot{i}>" for i in range(MAX_ITEMS)]
_MIN_COUNT = 3

Encoded = tuple[tuple[int, ...], ...]  # for each item: word, tag, role, opening word, head word


class Symbols:
    """SOW's vocabulary. A rare word becomes a numbered slot, so that SOW can copy any word."""

    def __init__(self, words: Sequence[str], labels: Sequence[str]) -> None:
        self.words = [*_RESERVED, *_SLOTS, *words]
        self.labels = ["<pad>", "<other>", *labels]
        self._word_ids = {word: i for i, word in enumerate(self.words)} | {"": PAD}
        self._label_ids = {label: i for i, label in enumerate(self.labels)}

    @staticmethod
    def learn(patterns: Iterable[Pattern], size: int) -> dict[str, list[str]]:
        """Return the constructor's arguments: the `size` commonest words, and every label."""
        words: Counter[str] = Counter()
        labels: set[str] = set()
        for pattern in patterns:
            for item in pattern:
                words.update((item.opening, item.head) if item.opening else (item.word,))
                labels.update((item.tag, item.role))
        common = [
            word
            for word, count in words.most_common()
            if count >= _MIN_COUNT and word.strip() and not word.startswith("<")
        ]
        return {"words": common[:size], "labels": sorted(labels)}

    def _with_slots(self, pattern: Pattern) -> dict[str, int]:
        rare = dict.fromkeys(item.word for item in pattern if item.word not in self._word_ids)
        return {word: len(_RESERVED) + i for i, word in enumerate(rare)}

    def encode(self, pattern: Pattern) -> Encoded:
        """Return the ids of each item's five features."""
        slots = self._with_slots(pattern)
        return tuple(
            (
                slots.get(item.word) or self._word_ids[item.word] or OTHER,
                self._label_ids.get(item.tag, 1),
                self._label_ids.get(item.role, 1),
                self._word_ids.get(item.opening, OTHER),
                self._word_ids.get(item.head, OTHER),
            )
            for item in pattern
        )

    def encode_output(self, pattern: Pattern, output: Sequence[str]) -> list[int]:
        """Return the ids of a pattern's rewrite, between the start and end marks."""
        slots = self._with_slots(pattern)
        return [START, *(slots.get(w) or self._word_ids.get(w) or OTHER for w in output), END]

    def decode_output(self, pattern: Pattern, ids: Sequence[int]) -> list[str]:
        """Return the words for `ids`, with the pattern's own words back in their slots."""
        slots = {i: word for word, i in self._with_slots(pattern).items()}
        return [slots.get(i, self.words[i]) for i in ids]


class SowLayers(nn.Module):
    """The encoder, the decoder, and the head that gives each move's prior."""

    def __init__(self, symbols: Symbols, width: int, depth: int, heads: int) -> None:
        super().__init__()
        self.symbols, self.heads = symbols, heads
        words, labels = len(symbols.words), len(symbols.labels)
        self.features = nn.ModuleList(
            nn.Embedding(size, width) for size in (words, labels, labels, words, words)
        )
        self.positions = nn.Embedding(MAX_ITEMS + 2, width)
        self.switch = nn.Embedding(3, width)
        for table in (*self.features, self.positions, self.switch):
            nn.init.normal_(table.get_parameter("weight"), std=width**-0.5)
        shape = (width, heads, 4 * width)
        self.encoder = nn.ModuleList(
            nn.TransformerEncoderLayer(*shape, batch_first=True, norm_first=True)
            for _ in range(depth)
        )
        self.decoder = nn.ModuleList(
            nn.TransformerDecoderLayer(*shape, batch_first=True, norm_first=True)
            for _ in range(depth)
        )
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.prior = nn.Linear(2 * width, len(MOVES))
        self.scale = width**0.5

    def batch(self, rows: Sequence[Encoded] | Sequence[Sequence[int]]) -> torch.Tensor:
        """Return the rows as one padded tensor on the layers' device."""
        return stack(rows, self.positions.weight.device)

    def encode(self, items: torch.Tensor) -> torch.Tensor:
        """Map (batch, items, features) ids to (batch, items, width) states."""
        states = self.positions.weight[: items.shape[1]]
        for column, table in enumerate(self.features):
            states = states + table(items[..., column])
        states = states * self.scale / 2
        for layer in self.encoder:
            states = layer(states, src_key_padding_mask=items[..., 0] == PAD)
        return self.encoder_norm(states)

    def move_logits(self, words: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
        """Return the (batch, moves) logits, from the states of the two placeholders."""
        return self.prior(torch.cat([states[words == FIRST_ID], states[words == SECOND_ID]], dim=1))

    def switched(
        self, words: torch.Tensor, states: torch.Tensor, moves: torch.Tensor
    ) -> torch.Tensor:
        """Add each placeholder's wanted rank, 1 or 2, to its state. Other items have rank 0."""
        flip = (moves == FLIP).long()[:, None]
        wanted = (words == FIRST_ID) * (1 + flip) + (words == SECOND_ID) * (2 - flip)
        return states + self.switch(wanted) * self.scale * (wanted > 0)[..., None]

    def decode(
        self, words: torch.Tensor, memory: torch.Tensor, prefix: torch.Tensor
    ) -> torch.Tensor:
        """Return the logits for the word after each position of `prefix`."""
        length = prefix.shape[1]
        states = (self.features[0](prefix) + self.positions.weight[:length]) * self.scale
        future = torch.ones(length, length, dtype=torch.bool, device=prefix.device).triu(1)
        # Given as a padding mask, this would make torch import SymPy, which takes a second or two.
        padding = (words == PAD)[:, None].expand(-1, length, -1).repeat_interleave(self.heads, 0)
        for layer in self.decoder:
            states = layer(states, memory, tgt_mask=future, memory_mask=padding)
        return self.decoder_norm(states) @ self.features[0].get_parameter("weight").T


class SowNetwork(LazyNetwork):
    """SOW's weights. The sizes are for a new network: saved weights bring their own."""

    kind = "sow"

    def __init__(self, width: int = 128, depth: int = 2, heads: int = 4, words: int = 400) -> None:
        super().__init__()
        self.shape = {"width": width, "depth": depth, "heads": heads}
        self.vocabulary_size = words

    def build(self) -> SowLayers:
        """Return untrained layers."""
        return SowLayers(Symbols(**self.settings["symbols"]), **self.settings["shape"])

    def forward(self, examples: Sequence[tuple[Pattern, int, Sequence[str]]]) -> torch.Tensor:
        """Return for each pattern the negative log-likelihood of its move and its output."""
        layers: SowLayers = self.ready()
        items = layers.batch([layers.symbols.encode(pattern) for pattern, _, _ in examples])
        moves = torch.tensor([move for _, move, _ in examples], device=self.device)
        words, states = items[..., 0], layers.encode(items)
        losses = cross_entropy(layers.move_logits(words, states), moves, reduction="none")
        moved = moves != KEEP
        if not moved.any():
            return losses
        outputs = layers.batch(
            [
                layers.symbols.encode_output(p, output)
                for p, move, output in examples
                if move != KEEP
            ]
        )
        memory = layers.switched(words[moved], states[moved], moves[moved])
        logits = layers.decode(words[moved], memory, outputs[:, :-1])
        written = cross_entropy(logits.mT, outputs[:, 1:], ignore_index=PAD, reduction="none")
        return losses + losses.new_zeros(len(examples)).masked_scatter(moved, written.sum(1) / 4)
