"""The small changes of wording within REAP's outputs, which can be tested and combined one by one.

One wrong word spoils an output, so few long outputs with several changes are sound, and those with
one change are near copies. Changes that are sound alone are mostly sound together.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from ..syntax.words import stem

_TOKEN = re.compile(r"\s*(?:\w+(?:['.,:-]\w+)*|\S)")
_LONGEST = 5  # tokens on either side of an edit


class Edit(NamedTuple):
    """`new` takes the place of the source's tokens from `start` to `end`, with its own spaces."""

    start: int
    end: int
    new: str

    def touches(self, other: "Edit") -> bool:
        return self.start <= other.end and other.start <= self.end


def _tokens(text: str) -> list[str]:
    """Each with the space before it."""
    return _TOKEN.findall(f" {text}")


def _keys(tokens: Iterable[str]) -> list[str]:
    return [token.strip().lower() for token in tokens]


def _content(keys: Iterable[str]) -> set[str]:
    return {stem(key) for key in keys if key[0].isalnum() and key.split("'")[0] not in STOP_WORDS}


class Editor:
    def __init__(self, source: str) -> None:
        self.source, self.keys = source, _keys(_tokens(source))

    def _changes(self, keys: list[str]) -> list[tuple[int, int, int, int]]:
        """Ranges of the source and of the text. A word that others move past lies within one."""
        found: list[tuple[int, int, int, int]] = []
        for tag, a, b, c, d in SequenceMatcher(None, self.keys, keys, False).get_opcodes():
            if tag == "equal":
                continue
            if a == c == 0 and tag != "replace" and b < len(self.keys) and d < len(keys):
                b, d = b + 1, d + 1  # the next word's capital changes too
            if found and a - found[-1][1] == 1:
                first, last, start, end = found[-1]
                if tag != "replace" or first == last or start == end:
                    a, _, c, _ = found.pop()
            found.append((a, b, c, d))
        return found

    def edits(self, text: str) -> Iterator[Edit]:
        """Those that replace words where they stand, and neither add, drop nor move content."""
        tokens = _tokens(text)
        keys = _keys(tokens)
        for a, b, c, d in self._changes(keys):
            old, new = _content(self.keys[a:b]), _content(keys[c:d])
            moved = (new - old) & _content(self.keys) or (old - new) & _content(keys)
            worded = any(key[0].isalpha() for key in self.keys[a:b] + keys[c:d])
            lopsided = (old and not new and b - a >= d - c) or (new and a == b)
            if worded and max(b - a, d - c) <= _LONGEST and not (moved or lopsided):
                yield Edit(a, b, "".join(tokens[c:d]))

    def apply(self, text: str, edits: Iterable[Edit]) -> str:
        """To the source or a rewrite of it. An edit that has no clear place there is left out."""
        tokens = ["", *_tokens(text), ""]
        keys, own = _keys(tokens), ["", *self.keys, ""]
        for start, end, new in edits:
            wanted = own[start : end + 2 - bool(_content(self.keys[start:end]))]
            size = len(wanted)
            places = [i for i in range(len(keys)) if keys[i : i + size] == wanted]
            if text == self.source or len(places) == 1:
                at = start if text == self.source else places[0]
                tokens[at + 1 : at + 1 + end - start] = [""] * (end - start)
                tokens[at] += new
        return "".join(tokens).strip()
