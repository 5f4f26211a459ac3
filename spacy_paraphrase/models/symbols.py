"""SOW's vocabulary. A rare word becomes a numbered slot, so SOW can copy words it never saw."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..syntax.abstraction import FIRST, MAX_ITEMS, SECOND, Pattern

PAD, START, END, OTHER, FIRST_ID, SECOND_ID = range(6)
_RESERVED = ["<pad>", "<start>", "<end>", "<other>", FIRST, SECOND]
_SLOTS = [f"<slot{i}>" for i in range(MAX_ITEMS)]
_MIN_COUNT = 3

Encoded = tuple[tuple[int, ...], ...]  # for each item: word, tag, role, opening word, head word


class Symbols:
    def __init__(self, words: Sequence[str], labels: Sequence[str]) -> None:
        self.words = [*_RESERVED, *_SLOTS, *words]
        self.labels = ["<pad>", "<other>", *labels]
        self._word_ids = {word: i for i, word in enumerate(self.words)} | {"": PAD}
        self._label_ids = {label: i for i, label in enumerate(self.labels)}

    @staticmethod
    def learn(patterns: Iterable[Pattern], size: int) -> dict[str, list[str]]:
        """The constructor's arguments: the `size` commonest words, and every label."""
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
        slots = self._with_slots(pattern)
        return [START, *(slots.get(w) or self._word_ids.get(w) or OTHER for w in output), END]

    def decode_output(self, pattern: Pattern, ids: Sequence[int]) -> list[str]:
        """The words for `ids`, with the pattern's own words back in their slots."""
        slots = {i: word for word, i in self._with_slots(pattern).items()}
        return [slots.get(i, self.words[i]) for i in ids]
