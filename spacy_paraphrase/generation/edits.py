"""The small changes of wording within REAP's outputs, which can be tested and combined one by one.

One wrong word spoils an output, so few long outputs with several changes are sound, and those with
one change are near copies. Changes that are sound alone are mostly sound together.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from ..models.checkers import Marked
from ..syntax.inflection import article
from ..syntax.words import fingerprint, stem

_TOKEN = re.compile(r"\s*(?:\w+(?:['.,:-]\w+)*|\S)")
_LONGEST = 5  # tokens on either side of an edit


class Edit(NamedTuple):
    """`new` takes the place of the source's tokens from `start` to `end`, with its own spaces."""

    start: int
    end: int
    new: str

    def clashes(self, other: "Edit") -> bool:
        """Whether the two touch, or would bring in the same word."""
        touch = self.start <= other.end and other.start <= self.end
        return touch or self.new.lower() == other.new.lower()


def apart(edits: Iterable[Edit], most: int) -> list[list[Edit]]:
    """Groups of up to `most` edits that do not clash. Each goes into the first that has room."""
    groups: list[list[Edit]] = []
    for edit in edits:
        for group in groups:
            if len(group) < most and not any(map(edit.clashes, group)):
                group.append(edit)
                break
        else:
            groups.append([edit])
    return [sorted(group) for group in groups]


def _tokens(text: str) -> list[str]:
    """Each with the space before it."""
    return _TOKEN.findall(f" {text}")


def _keys(tokens: Iterable[str]) -> list[str]:
    return [token.strip().lower() for token in tokens]


def _content(keys: Iterable[str]) -> set[str]:
    return {stem(key) for key in keys if key[0].isalnum() and key.split("'")[0] not in STOP_WORDS}


def _capitalised(text: str) -> str:
    return re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)


def _fitted(new: str, *, opened: bool, opens: bool) -> str:
    """With the capital that suits a new place."""
    if opened and not opens:
        return re.sub(r"^ (?!I\b)[A-Z](?![A-Z])", lambda letter: letter[0].lower(), new)
    return _capitalised(new) if opens else new


class Editor:
    def __init__(self, source: str) -> None:
        self.source, self.tokens = source, _tokens(source)
        self.keys = _keys(self.tokens)
        self.letters = [0, *accumulate(len(fingerprint(key)) for key in self.keys)]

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

    def replacing(self, before: str, old: str, new: str) -> Edit | None:
        """Of the words `old`, which follow `before`. Case and punctuation there do not count."""
        first, last = len(fingerprint(before)), len(fingerprint(before + old))
        start, end = bisect_right(self.letters, first) - 1, bisect_left(self.letters, last)
        if "".join(self.keys[start:end]) != "".join(old.lower().split()):
            return None
        replaced = self.tokens[start]
        space = replaced.removesuffix(replaced.lstrip())
        opens = replaced.lstrip()[0].isupper() and (old != "I" and old[:2] not in ("I ", "I'"))
        return Edit(start, end, space + (_capitalised(new) if opens or not first else new))

    def _place(self, edit: Edit, keys: list[str]) -> int | None:
        """In a rewrite, by a neighbour. A function word or an insertion needs both of them."""
        own, keys = ["", *self.keys, ""], ["", *keys, ""]
        sides = [(1, 0), (0, 1)] if _content(self.keys[edit.start : edit.end]) else [(1, 1)]
        for left, right in sides:
            wanted = own[edit.start + 1 - left : edit.end + 1 + right]
            places = [i for i in range(len(keys)) if keys[i : i + len(wanted)] == wanted]
            if len(places) == 1:
                return places[0] + left - 1
        return None

    def marked(self, text: str, edits: Iterable[Edit]) -> Marked:
        """The source or a rewrite of it, with those of the edits that have a clear place there."""
        tokens = _tokens(text)
        keys, written, done, ranges = _keys(tokens), "", 0, []
        places = ((e.start if text == self.source else self._place(e, keys), e) for e in edits)
        for at, (start, end, new) in sorted((at, e) for at, e in places if at is not None):
            if at < done:
                continue
            written += "".join(tokens[done:at])
            if new.strip() and at != start:
                new = _fitted(new, opened=not start, opens=not at)
            if new.strip() and at > done and keys[at - 1] in ("a", "an"):
                written = written.removesuffix("n") + article(new.strip())[1:]
            ranges.append(range(len(written) + new.startswith(" ") - 1, len(written + new) - 1))
            written, done = written + new, at + end - start
        return Marked((written + "".join(tokens[done:])).removeprefix(" "), ranges)

    def apply(self, text: str, edits: Iterable[Edit]) -> str:
        return self.marked(text, edits).text
