"""The sentence as REAP is shown it: conventionally written, which it rewrites best, and with a
placeholder, which it copies well, for text that it would spoil.
"""

import re
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span

from ..models.prompts import Prompt, make_prompt
from ..syntax.style import is_shouted

_CLOSES_UP = re.compile(r"[.,;:?!]+|['’](?:s|re|ve|ll|d|m)|n['’]t")
_STAND_INS = [f"{{{name}}}" for name in "name item product place company user city date".split()]


class Masked:
    """A sentence in which each of `hidden`, a range of tokens, is one placeholder.

    It ends with `mark` if it had no ending.
    """

    def __init__(self, sentence: Span, hidden: Iterable[range], glued: set[int], mark: str) -> None:
        text, words = sentence.text, [token.text for token in sentence]
        if is_shouted(text):
            words = [word.lower() for word in words]
        words = ["I" if word == "i" else word for word in words]
        if words[0].isalpha() and words[0].islower():
            words[0] = words[0].title()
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
        if text[-1].isalnum():
            words, spaces = [*words, mark], [*spaces, False]
        shown = [i for i in range(len(words)) if i not in gone]
        if len(words) > len(sentence):
            spaces[shown[-2]] = False
        self.index = {i: place for place, i in enumerate(shown)}
        self.glued = [self.index[i] for i in glued if i in self.index]
        self.doc = Doc(sentence.vocab, [words[i] for i in shown], [spaces[i] for i in shown])

    def prompt(self, order: Sequence[int], novelty: str) -> Prompt:
        shown = [self.index[i] for i in order if i in self.index]
        return make_prompt(self.doc[:], shown, novelty, self.glued)

    def hide(self, text: str) -> str:
        for stand_in, original in self.originals.items():
            text = text.replace(original, stand_in)
        return text

    def restore(self, text: str) -> str:
        for stand_in, original in self.originals.items():
            text = text.replace(stand_in, original)
        return text
