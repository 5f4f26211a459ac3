"""What the parser and the aligner read from a sentence's tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Span

from ..english.numbers import read_number, read_spaced_number

PATH_STEPS = 4
FAR = PATH_STEPS**2  # This codes a longer path, and any path where there is no parse.


@dataclass(frozen=True)
class Words:
    """A sentence's tokens as plain lists.

    `heads` count from the sentence's start. A root, or a token with no parse, heads itself.
    """

    texts: list[str]
    spaces: list[bool]
    lowers: list[str]
    lemmas: list[str]
    heads: list[int]
    features: list[tuple[str, str, str, str]]  # shape, tag, dependency label, entity
    spaced_numbers: bool = True  # Whether "4 500 000" is read as one number.

    @classmethod
    def of(cls, sentence: Span, *, annotated: bool = True) -> "Words":
        """Return a sentence's words, without `annotated` as a blank pipeline gives them."""
        tokens, size = list(sentence), len(sentence)
        lowers = [token.lower_.replace("’", "'") for token in tokens]
        lemmas, heads, features = list(lowers), list(range(size)), []
        for i, token in enumerate(tokens):
            shape = token.shape_[:3] + ("" if token.whitespace_ or token.is_punct else "+")
            if annotated:
                lemmas[i] = token.lemma_.lower() or lowers[i]
                head = token.head.i - sentence.start
                heads[i] = head if 0 <= head < size else i
                features.append((shape, token.tag_, token.dep_, token.ent_iob_ + token.ent_type_))
            else:
                features.append((shape, "", "", ""))
        spaces = [bool(token.whitespace_) for token in tokens]
        return cls([token.text for token in tokens], spaces, lowers, lemmas, heads, features)

    def __len__(self) -> int:
        return len(self.texts)

    def text(self, tokens: Sequence[int]) -> str:
        """Return the text of some tokens, with single spaces."""
        return " ".join("".join(self.texts[i] + " " * self.spaces[i] for i in tokens).split())

    def spaced_number(self, start: int) -> tuple[str, int] | None:
        """Return the value and length in tokens of digits that are grouped by spaces."""
        return read_spaced_number(self.lowers, start) if self.spaced_numbers else None

    def number(self, start: int) -> tuple[str, int] | None:
        """Return the value and length in tokens of the number that starts at a token, if any."""
        return self.spaced_number(start) or read_number(self.lowers, start)

    def focus(self, tokens: Sequence[int]) -> int:
        """Return the token through which a run of tokens hangs in the parse."""
        return next((i for i in reversed(tokens) if self.heads[i] not in tokens), tokens[-1])

    def paths(self) -> np.ndarray:
        """Return the (tokens, tokens) codes of the paths through the parse.

        A code is the steps up times PATH_STEPS plus the steps down, or FAR.
        """
        if self.heads == list(range(len(self))):
            return FAR * (1 - np.eye(len(self), dtype=int))
        heads, ancestors = np.array(self.heads), [np.arange(len(self))]
        for _ in range(PATH_STEPS - 1):
            ancestors.append(heads[ancestors[-1]])
        codes = np.full((len(self), len(self)), FAR)
        for code in reversed(range(FAR)):
            up, down = divmod(code, PATH_STEPS)
            codes[ancestors[up][:, None] == ancestors[down]] = code
        return codes
