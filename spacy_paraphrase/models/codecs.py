"""Turning prompts and targets into token ids, and ids into text.

A base model reads a novelty word, the source, and the source again in the order wanted:

    BART  <s> low The dog chased the cat. </s></s> the cat chased The dog </s>
    T5    low The dog chased the cat. </s> the cat chased The dog </s>
"""

from collections.abc import Mapping, Sequence
from typing import Any

from .prompts import Prompt

START, PAD, END = 0, 1, 2  # in BART's vocabulary, and in a learnt one

_UNKNOWN, _LOST = "\ue000", "\ufffd"  # a private-use character, and the replacement character
# T5 spells all of these, and English seldom needs them.
_LETTERS, _SYMBOLS, _BRACKETS = "ţßêûôâîăşșțçüáóèäö", "*|#®°•«»", {"{": "[", "}": "]"}


class Codec:
    """`prefix` is what the decoder is given before it writes. `positions` limits an input."""

    pad, end, positions = PAD, END, 1024
    prefix: tuple[int, ...] = (START,)

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer

    def ids(self, text: str, source: str = "") -> list[int]:
        """`source` is the sentence that the text belongs to."""
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, ids: Sequence[int], source: str = "") -> str:
        return str(self.tokenizer.decode(list(ids))).strip()

    def encode(self, prompt: Prompt) -> list[int]:
        raise NotImplementedError

    def fits(self, prompt: Prompt, tokens: int) -> bool:
        """Whether a sentence of so many tokens fits in any order, each of which may cost an id."""
        return len(self.encode(prompt)) + tokens <= self.positions - 4

    def longest(self, size: int) -> int:
        """The most tokens that the output may have, for an input that holds the sentence twice."""
        return min(int(0.8 * size) + 8, self.positions - 24)

    def is_one_token(self, word: str) -> bool:
        """True of common English words, and of few others."""
        return len(self.ids(f" {word}")) == 1

    def opening(self, prompt: Prompt) -> list[int]:
        return self.ids(prompt.source, prompt.source)[:1] if prompt.same_start else []

    def target(self, prompt: Prompt, text: str) -> list[int]:
        return [*self.prefix, *self.ids(text, prompt.source), self.end]


class BartCodec(Codec):
    def __init__(self, tokenizer: Any, config: Mapping[str, Any]) -> None:
        super().__init__(tokenizer)
        self.start = config.get("bos_token_id", START)
        self.pad, self.end = config.get("pad_token_id", PAD), config.get("eos_token_id", END)
        self.prefix = (config.get("decoder_start_token_id", END), self.start)
        self.positions = config.get("max_position_embeddings", self.positions)

    def encode(self, prompt: Prompt) -> list[int]:
        control, view = self.ids(f" {prompt.novelty}"), self.ids(f" {prompt.view}")
        return [self.start, *control, *self.ids(prompt.source), self.end, self.end, *view, self.end]


class T5Codec(Codec):
    """T5 cannot spell braces, emoji or many accents. It is shown each such character of a source
    as one that the source lacks: it copies those well, and its sentinel tokens badly.
    """

    def __init__(self, tokenizer: Any, config: Mapping[str, Any]) -> None:
        super().__init__(tokenizer)
        self.pad, self.end = config.get("pad_token_id", 0), config.get("eos_token_id", 1)
        self.prefix = (config.get("decoder_start_token_id", self.pad),)
        self.special = {i for i, own in tokenizer.get_added_tokens_decoder().items() if own.special}
        self._spelt = {" ": True}

    def _spells(self, character: str) -> bool:
        if character not in self._spelt:
            self._spelt[character] = super().decode(super().ids(character)) == character
        return self._spelt[character]

    def _stand_ins(self, source: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for own in dict.fromkeys(source):
            if not self._spells(own):
                alike = _LETTERS if own.isalpha() else _BRACKETS.get(own, "")
                taken = {*source, *found.values()}
                free = (c for c in alike + _SYMBOLS + _LETTERS if c not in taken)
                found[own] = next(filter(self._spells, free), _UNKNOWN)
        return found

    def ids(self, text: str, source: str = "") -> list[int]:
        shown = self._stand_ins(source)
        return super().ids("".join(c if self._spells(c) else shown.get(c, _UNKNOWN) for c in text))

    def decode(self, ids: Sequence[int], source: str = "") -> str:
        """A token that stands for no text leaves a mark, for which the output is dropped."""
        tokens = [
            _LOST if i in self.special else self.tokenizer.id_to_token(i) or _LOST
            for i in ids
            if i not in (self.pad, self.end)
        ]
        meant = {ord(shown): own for own, shown in self._stand_ins(source).items()}
        return str(self.tokenizer.decoder.decode(tokens)).translate(meant).strip()

    def encode(self, prompt: Prompt) -> list[int]:
        first = self.ids(f"{prompt.novelty} {prompt.source}", prompt.source)
        return [*first, self.end, *self.ids(prompt.view, prompt.source), self.end]
