"""A pointer is a pair of numbers in a row that gives a stretch of the row's text.

Tools count in different ways. Dataturks' end is inclusive, Azure gives a length, and JavaScript
counts an emoji twice. Where a pointer quotes its words, they show which way it is.

What a key's name says of its value, in any spelling: `start_char`, `startChar`, `Start char`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from .base import Offsets

Ending = Literal["exclusive", "inclusive", "length"]

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,15}(\.0)?")


def whole_number(value: Any) -> int | None:
    """Return the value as an integer, if it is one, also as a table's cell spells it."""
    if isinstance(value, int | float | str) and _WHOLE_NUMBER.fullmatch(text := str(value).strip()):
        return int(float(text))
    return None


class Slot(NamedTuple):
    """A place in a list or dict."""

    holder: Any
    key: Any

    @property
    def value(self) -> Any:
        return self.holder[self.key]

    def put(self, value: int | str) -> None:
        self.holder[self.key] = str(value) if isinstance(self.value, str) else value


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _from_utf16(text: str, offset: int) -> int:
    if offset > _utf16_length(text):
        return offset
    return len(
        text.encode("utf-16-le", "surrogatepass")[: 2 * offset].decode("utf-16-le", "ignore")
    )


class Pointer(NamedTuple):
    """`span` is the stretch as Python counts it. With no `end`, the `quote` gives its length."""

    span: Offsets
    start: Slot
    end: Slot | None
    ending: Ending = "exclusive"
    in_utf16: bool = False
    quote: Slot | None = None

    def move(self, text: str, span: Offsets) -> None:
        """Make the row point to this span of another text, counted in the pointer's own way."""
        start, end = (_utf16_length(text[:i]) for i in span) if self.in_utf16 else span
        self.start.put(start)
        if self.end:
            ends = {"exclusive": end, "inclusive": end - 1, "length": end - start}
            self.end.put(ends[self.ending])
        if self.quote and self.quote.value.strip() == text[span[0] : span[1]]:
            self.quote.put(self.quote.value.strip())


def plain_pointer(start: Slot, end: Slot, ending: Ending) -> Pointer:
    """Return the pointer that two slots with whole numbers make, if they count characters."""
    first, second = whole_number(start.value) or 0, whole_number(end.value) or 0
    ends = {"exclusive": second, "inclusive": second + 1, "length": first + second}
    return Pointer((first, ends[ending]), start, end, ending)


def _readings(
    text: str, start: Slot, end: Slot | None, ending: Ending, quote: Slot
) -> Iterator[Pointer]:
    if end is None:
        first = whole_number(start.value) or 0
        found = [Pointer((first, first + len(quote.value)), start, None)]
    else:
        endings: list[Ending] = [ending, "inclusive"] if ending == "exclusive" else [ending]
        found = [plain_pointer(start, end, own) for own in endings]
    for pointer in found:
        yield pointer
        if not text.isascii() and min(pointer.span) >= 0:
            first, last = (_from_utf16(text, offset) for offset in pointer.span)
            span = first, last if end else first + len(quote.value)
            yield pointer._replace(span=span, in_utf16=True)


def _bare(words: str) -> str:
    return words.strip().lower()


def quoted_pointer(
    text: str, start: Slot, end: Slot | None, ending: Ending, quotes: Sequence[Slot]
) -> Pointer | None:
    """Return the way of counting by which the numbers cover one of the quotes, if there is one."""
    for quote in sorted(quotes, key=lambda slot: -len(slot.value)):
        for tidy in (str, _bare):  # an exact match goes first
            for pointer in _readings(text, start, end, ending, quote):
                first, last = pointer.span
                if 0 <= first < last <= len(text) and tidy(text[first:last]) == tidy(quote.value):
                    return pointer._replace(quote=quote)
    return None


def cuts_a_word(text: str, span: Offsets) -> bool:
    """Say whether an edge of the span lies between two letters, or between two digits."""
    edges = (text[offset - 1 : offset + 1] for offset in span if 0 < offset < len(text))
    return any(edge.isalpha() or edge.isdecimal() for edge in edges)


def covers_words(text: str, span: Offsets) -> bool:
    """Say whether the span is whole words of the text, as few pairs of other numbers would be."""
    covered = text[span[0] : span[1]]
    inside = 0 <= span[0] < span[1] <= len(text)
    return inside and covered == covered.strip() and not cuts_a_word(text, span)


_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_FUSED = re.compile(r"(start|begin|end)(?=(?:offset|char|pos|index|idx))")

_STARTS = {"start", "starts", "begin", "begins"}
_ENDS = {"end", "ends", "stop", "to", "last"}
_INDICES = {"index", "idx", "indices", "position", "positions", "pos"}
_CHARACTERS = {"char", "chars", "character", "offset", "offsets", "span"}
_TOKENS = {"token", "tokens", "tok", "word", "words"}
_SPANS = {"entities", "entity", "ents", "spans", "span", "mentions", "mention"}
_LABELS = {"label", "labels", "entity", "tag", "tags", "type", "category", "class", "classes"}
_QUOTES = {"text", "quote", "exact", "word", "token", "surface", "mention", "term", "substring"}
_OTHER_MEASURES = set(
    "time times timestamp date day week month year hour minute minutes sec secs second seconds ms "
    "utc tz timezone audio video frame sample page line age price is has of".split()
)
_HASHES = {"hash", "md", "sha", "checksum", "digest", "fingerprint"}
_HASHED = {"input", "task", "text", "content", "row", "example", "sentence", "doc"}


@lru_cache(maxsize=4096)
def words(key: Any) -> tuple[str, ...]:
    """Return the key's words. spaCy stores an extension under ("._.", its name, None, None)."""
    key = key[1] if isinstance(key, tuple) and key[:1] == ("._.",) else key
    return tuple(word.lower() for word in _WORD.findall(_FUSED.sub(r"\1_", str(key))))


def _has(key: Any, among: set[str]) -> bool:
    return not among.isdisjoint(words(key))


def _partner(key: Any, others: Iterable[Any], own: set[str], theirs: set[str]) -> Any:
    """Return the key that differs from this one only in a word of `theirs` for one of `own`."""
    rest = [word for word in words(key) if word not in own]
    for other in others if _has(key, own) else ():
        if _has(other, theirs) and [word for word in words(other) if word not in theirs] == rest:
            return other
    return None


def end_key(key: Any, others: Iterable[Any]) -> Any:
    """Return the key of the end that goes with this start, or None."""
    return _partner(key, others, _STARTS | {"from", "first"}, _ENDS)


def length_key(key: Any, others: Iterable[Any]) -> Any:
    """Return the key of the length that goes with this start, or None."""
    return _partner(key, others, _STARTS | _INDICES | {"offset"}, {"length", "len"})


def is_start(key: Any) -> bool:
    return _has(key, _STARTS | {"offset", "offsets"}) and not _has(key, _ENDS)


def is_index(key: Any) -> bool:
    """Say whether it may give a place in a text, but as well one in a list or a table."""
    return _has(key, _INDICES)


def is_place(key: Any) -> bool:
    """Say whether a small number under this key is most likely a place in the text."""
    named = _has(key, _STARTS | {"end", "ends", "offset", "offsets", "span", "spans"})
    return (named or (is_index(key) and _has(key, _TOKENS | _CHARACTERS))) and not is_measure(key)


def is_measure(key: Any) -> bool:
    """Say whether it counts something other than text, such as seconds or pages."""
    return _has(key, _OTHER_MEASURES)


def counts_characters(key: Any) -> bool:
    return _has(key, _CHARACTERS) and not counts_tokens(key) and not is_measure(key)


def counts_tokens(key: Any) -> bool:
    return _has(key, _TOKENS)


def holds_spans(key: Any) -> bool:
    return not _SPANS.isdisjoint(words(key)[-1:])


def lists_entities(key: Any) -> bool:
    """Say whether every item under this key must be a span."""
    return words(key) in (("entities",), ("ents",), ("spans",))


def is_label(key: Any) -> bool:
    return _has(key, _LABELS)


def is_per_word(key: Any) -> bool:
    """Say whether a list under this key may have an item for each word."""
    return _has(key, _TOKENS | {"ner", "pos", "upos", "slot", "slots", "heads", "deps", "lemmas"})


def is_quote(key: Any) -> bool:
    """Say whether it repeats the words that a span covers."""
    return not _QUOTES.isdisjoint(words(key)[-1:])


def is_hash(key: Any) -> bool:
    """Say whether it is a hash of the row or its text, and not, say, of a user's name."""
    return _has(key, _HASHES) and all(w in _HASHES | _HASHED or w.isdecimal() for w in words(key))
