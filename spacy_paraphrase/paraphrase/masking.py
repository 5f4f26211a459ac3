"""The sentence as REAP is shown it, and the way back from what REAP writes.

It has ordinary spacing and letter case. Text that REAP would spoil, such as a long link, is hidden
behind a placeholder, which REAP copies well.
"""

import re
from collections import Counter
from collections.abc import Iterable

from spacy.tokens import Doc, Span

from ..reap.codecs import Prompt, make_prompt
from ..text.literals import EMOJI_RUN
from ..text.typography import conventional, is_shouted
from ..text.words import is_stop
from .plan import Request
from .protection import Anchor
from .sentences import Sentence
from .thresholds import LOSSES_BEFORE_MASKING, MAX_SHOWN_LITERAL

_CLOSES_UP = re.compile(r"[.,;:?!]+|['’](?:s|re|ve|ll|d|m)|n['’]t")
_STAND_INS = [f"{{{name}}}" for name in "name item product place company user city date".split()]
_FIRST_PICTURE, _COVERED = ord("😀"), "\0"


def _replace(characters: list[str], start: int, end: int, stand_in: str) -> None:
    characters[start:end] = [stand_in, *[""] * (end - start - 1)]


def _shown(sentence: Span, characters: list[str], glued: set[int]) -> tuple[dict[int, int], Doc]:
    """Return the place of each token that is left, and the Doc of those tokens.

    `characters` has what is shown for each character of the sentence.
    """
    index: dict[int, int] = {}
    words: list[str] = []
    spaces: list[bool] = []
    for i, token in enumerate(sentence):
        start = token.idx - sentence.start_char
        if word := "".join(characters[start : start + len(token)]):
            ends_word = i + 1 == len(sentence) or token.whitespace_
            if words and i not in glued and ends_word and _CLOSES_UP.fullmatch(word):
                spaces[-1] = False
            index[i] = len(words)
            words.append(word)
            spaces.append(False)
        if words:
            spaces[-1] = bool(token.whitespace_)
    return index, Doc(sentence.vocab, words, spaces)


class Masked:
    """A sentence in which each of `hidden`, a range of tokens, is one placeholder.

    Each run of emoji, which would cost many subwords, is one picture.
    """

    def __init__(self, sentence: Span, hidden: Iterable[range], glued: set[int]) -> None:
        text, offset = sentence.text, sentence.start_char
        self.originals: dict[str, str] = {}
        self.runs: dict[str, str] = {}  # the picture that stands for each run
        characters = [character.lower() for character in text] if is_shouted(text) else list(text)
        unused = [stand_in for stand_in in _STAND_INS if stand_in not in text.lower()]
        for tokens in sorted(hidden, key=min):
            part = sentence[tokens.start : tokens.stop]
            start, end = part.start_char - offset, part.end_char - offset
            if unused and _COVERED not in text[start:end]:
                self.originals[unused[0]] = part.text
                _replace(characters, start, end, unused.pop(0))
                text = text[:start] + _COVERED * (end - start) + text[end:]
        for run in EMOJI_RUN.finditer(text):
            picture = self.runs.setdefault(run[0], chr(_FIRST_PICTURE + len(self.runs)))
            _replace(characters, *run.span(), picture)
        self.index, self.doc = _shown(sentence, characters, glued)
        self.glued = [self.index[i] for i in glued if i in self.index]

    def prompt(self, request: Request) -> Prompt:
        """Return the prompt for a request, whose order counts the real sentence's tokens."""
        order = request.order and [self.index[i] for i in request.order if i in self.index]
        return make_prompt(
            self.doc[:], order, request.kind, distant=request.distant, glued=self.glued
        )

    def hide(self, start: str) -> str:
        """Return the first words of an output as REAP would write them."""
        for stand_in, original in self.originals.items():
            start = start.replace(original, stand_in)
        return conventional(EMOJI_RUN.sub(lambda run: self.runs.get(run[0], run[0]), start), "")

    def restore(self, text: str) -> str:
        """Put back into an output what the placeholders and pictures stand for."""
        text = text.translate({ord(picture): run for run, picture in self.runs.items()})
        for stand_in, original in self.originals.items():
            text = text.replace(stand_in, original)
        return text


def _reads_as_a_name(sentence: Sentence, anchor: Anchor) -> bool:
    """Say whether a placeholder can stand for the anchor. For a common word, one misleads."""
    tokens = sentence.tokens_of(anchor)
    words = sentence.span[tokens.start : tokens.stop]
    is_name = not words.text.islower() or words[-1].pos_ in ("PROPN", "X") or len(words) > 2
    is_plain = all(is_stop(word) or word.like_num for word in words)
    return is_name and not is_plain and anchor.reason != "number_changed"


def _is_long_literal(sentence: Sentence, anchor: Anchor) -> bool:
    text = sentence.span.text[anchor.start : anchor.end]
    is_long = anchor.reason == "literal_changed" and len(text) > MAX_SHOWN_LITERAL
    return is_long and not EMOJI_RUN.fullmatch(text)


def mask(sentence: Sentence, lost: Iterable[Anchor | None] = ()) -> Masked:
    """Hide the sentence's long literals, and the names that earlier outputs have often `lost`."""
    losses = Counter(lost)
    hidden = {
        sentence.tokens_of(anchor)
        for anchor in sentence.anchors
        if _is_long_literal(sentence, anchor)
        or (losses[anchor] >= LOSSES_BEFORE_MASKING and _reads_as_a_name(sentence, anchor))
    }
    return Masked(sentence.span, hidden, sentence.glued)
