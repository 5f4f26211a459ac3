"""The sentence as REAP is shown it: with ordinary spacing and letter case, and with a
placeholder, which it copies well, for text that it would spoil.
"""

import re
from collections import Counter
from collections.abc import Iterable

from spacy.tokens import Doc, Span

from ..models.prompts import Prompt, make_prompt
from ..syntax.style import is_shouted
from .plan import Request
from .protection import Anchor
from .sentences import Sentence

_LONGEST_SHOWN = 16  # characters of a literal; a longer one is hidden from the start
_LOSSES = 3  # A name is hidden once so many outputs have lost it.
_CLOSES_UP = re.compile(r"[.,;:?!]+|['’](?:s|re|ve|ll|d|m)|n['’]t")
_STAND_INS = [f"{{{name}}}" for name in "name item product place company user city date".split()]


class Masked:
    """A sentence in which each of `hidden`, a range of tokens, is one placeholder."""

    def __init__(self, sentence: Span, hidden: Iterable[range], glued: set[int]) -> None:
        text, words = sentence.text, [token.text for token in sentence]
        if is_shouted(text):
            words = [word.lower() for word in words]
        spaces = [bool(token.whitespace_) for token in sentence]
        for i in range(1, len(words)):
            ends_word = i + 1 == len(words) or spaces[i]
            if i not in glued and ends_word and _CLOSES_UP.fullmatch(words[i]):
                spaces[i - 1] = False
        self.originals: dict[str, str] = {}
        gone: set[int] = set()
        unused = [stand_in for stand_in in _STAND_INS if stand_in not in text.lower()]
        for tokens, stand_in in zip(sorted(hidden, key=min), unused, strict=False):
            if gone.isdisjoint(tokens) and words[tokens[0]] not in self.originals:
                self.originals[stand_in] = sentence[tokens.start : tokens.stop].text
                words[tokens[0]], spaces[tokens[0]] = stand_in, spaces[tokens[-1]]
                gone.update(tokens[1:])
        shown = [i for i in range(len(words)) if i not in gone]
        self.index = {i: place for place, i in enumerate(shown)}
        self.glued = [self.index[i] for i in glued if i in self.index]
        self.doc = Doc(sentence.vocab, [words[i] for i in shown], [spaces[i] for i in shown])

    def prompt(self, request: Request) -> Prompt:
        """Return the prompt for a request, whose order counts the real sentence's tokens."""
        order = request.order and [self.index[i] for i in request.order if i in self.index]
        return make_prompt(
            self.doc[:], order, request.kind, distant=request.distant, glued=self.glued
        )

    def restore(self, text: str) -> str:
        for stand_in, original in self.originals.items():
            text = text.replace(stand_in, original)
        return text


def _reads_as_a_name(sentence: Sentence, anchor: Anchor) -> bool:
    """Say whether a placeholder can stand for the anchor. In a common word's place, one misleads."""
    tokens = sentence.tokens_of(anchor)
    words = sentence.span[tokens.start : tokens.stop]
    is_name = not words.text.islower() or words[-1].pos_ in ("PROPN", "X") or len(words) > 2
    is_plain = all(word.is_stop or word.like_num for word in words)
    return is_name and not is_plain and anchor.reason != "number_changed"


def mask(sentence: Sentence, lost: Iterable[Anchor | None] = ()) -> Masked:
    """Hide the sentence's long literals, and the names that earlier outputs have often `lost`."""
    losses = Counter(lost)
    hidden = {
        sentence.tokens_of(anchor)
        for anchor in sentence.anchors
        if (anchor.reason == "literal_changed" and anchor.end - anchor.start > _LONGEST_SHOWN)
        or (losses[anchor] >= _LOSSES and _reads_as_a_name(sentence, anchor))
    }
    return Masked(sentence.span, hidden, sentence.glued)
