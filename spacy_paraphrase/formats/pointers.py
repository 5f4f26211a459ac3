"""A pointer is a pair of numbers in a row that gives a stretch of the row's text.

Tools count in different ways. Dataturks' end is inclusive, Azure gives a length, and JavaScript
counts an emoji twice. Where a pointer quotes its words, they show which way it counts.

>>> span = {"start": 7, "end": 10, "text": "Oslo"}
>>> start, end, quote = (Slot(span, key) for key in span)
>>> pointer = quoted_pointer("Fly to Oslo", start, end, "exclusive", [quote])
>>> pointer.span, pointer.ending
((7, 11), 'inclusive')
>>> pointer.move("Oslo it is", (0, 4))
>>> span
{'start': 0, 'end': 3, 'text': 'Oslo'}
"""

import re
from collections.abc import Iterator, Sequence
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
        """What the place holds."""
        return self.holder[self.key]

    def put(self, value: int | str) -> None:
        """Store a value, as a string if the place held one."""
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
    """The slots of a row that give a `span` of its text, which is as Python counts it.

    With no `end`, the `quote` gives the span's length.
    """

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
    """Yield the pointer that the slots make under each way of counting."""
    if end is None:
        first = whole_number(start.value) or 0
        pointers = [Pointer((first, first + len(quote.value)), start, None)]
    else:
        endings: list[Ending] = [ending, "inclusive"] if ending == "exclusive" else [ending]
        pointers = [plain_pointer(start, end, way) for way in endings]
    for pointer in pointers:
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
