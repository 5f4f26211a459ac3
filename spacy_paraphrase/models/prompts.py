"""REAP's input: a novelty word, the source, and the source again in the order wanted.

    <s> low The dog chased the cat. </s></s> the cat chased The dog </s>

The second view has no free punctuation, because REAP places that anew.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ..syntax.literals import glued_tokens
from ..syntax.typography import plain
from .hub import BaseModel

START, PAD, END = 0, 1, 2

_FREE_PUNCTUATION = frozenset(',.;:?!"—')


class Prompt(NamedTuple):
    """With `same_start`, the output is made to begin with the source's first token."""

    source: str
    view: str
    novelty: str
    same_start: bool = False


def make_prompt(
    sentence: Span, order: Sequence[int], novelty: str, glued: Iterable[int] = ()
) -> Prompt:
    """Punctuation that is `glued` to the token before it stays in the second view."""
    glued = glued_tokens(sentence).union(glued)
    view, previous = "", -2
    for i in order:
        word = plain(sentence[i].text)
        if not word or (word in _FREE_PUNCTUATION and i not in glued):
            continue
        joined = i == previous + 1 and not sentence[previous].whitespace_
        view += word if joined else f" {word}"
        previous = i
    return Prompt(plain(sentence.text), view.strip(), novelty)


class Codec:
    """Turns prompts and targets into BART's token ids, and ids into text."""

    def __init__(self, base: BaseModel) -> None:
        self.tokenizer = base.tokenizer()

    def ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def is_one_token(self, word: str) -> bool:
        """True of common English words, and of few others."""
        return len(self.ids(f" {word}")) == 1

    def encode(self, prompt: Prompt) -> list[int]:
        control, view = self.ids(f" {prompt.novelty}"), self.ids(f" {prompt.view}")
        return [START, *control, *self.ids(prompt.source), END, END, *view, END]

    def opening(self, prompt: Prompt) -> list[int]:
        return self.ids(prompt.source)[:1] if prompt.same_start else []

    def decode(self, ids: Sequence[int]) -> str:
        return str(self.tokenizer.decode(list(ids))).strip()
