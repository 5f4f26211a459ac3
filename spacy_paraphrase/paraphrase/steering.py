"""Fitting a caller's `order` or `front`, given for a whole Doc or Span, to its passages."""

import re
from collections.abc import Iterable, Iterator, Sequence

from spacy.tokens import Span

from ..errors import OrderError, SettingError
from ..text.orders import check_order
from ..text.passages import passages, trimmed
from ..text.typography import loose_pattern
from ..text.words import fingerprint

_PAUSES = ",;:.?!"  # At the edge of `front`, these do not move with it.


def split_order(span: Span, order: Iterable[int]) -> list[tuple[Span, list[int]]]:
    """Return each passage with its part of the order.

    An order that mixes sentences makes them a single passage.
    """
    wanted = [span.start + i for i in check_order(order, len(span))]
    parts = passages(span)
    owners = {token.i: number for number, passage in enumerate(parts) for token in passage}
    sequence = [owners[i] for i in wanted if i in owners]
    if sequence != sorted(sequence):
        parts = [span.doc[parts[0].start : parts[-1].end]]
    return [(p, [i - p.start for i in wanted if p.start <= i < p.end]) for p in parts]


def check_steering(order: object, front: object, construction: object) -> None:
    """Refuse two ways to set the word order at once, and a `front` that could begin no sentence."""
    ways = {"`order`": order, "`front`": front, "`construction`": construction}
    if len(given := [name for name, value in ways.items() if value is not None]) > 1:
        raise SettingError(f"{' and '.join(given)} each set the word order. Give only one.")
    if front is not None and not (isinstance(front, str | Span) and fingerprint(str(front))):
        raise OrderError(
            f"`front` is {front!r}. Give words of the text, as a string or as a slice of its Doc."
        )


def _occurrences(words: str, passage: Span) -> Iterator[Span]:
    """Yield each run of whole tokens that has these words, in any letter case and spacing."""
    offset = passage.start_char
    for match in re.finditer(loose_pattern(words.strip()), passage.text, re.IGNORECASE):
        if span := passage.doc.char_span(offset + match.start(), offset + match.end()):
            yield span


def locate_front(parts: Sequence[Span], front: str | Span) -> tuple[Span, range] | None:
    """Return the passage that holds `front`, and the indices of its tokens there.

    A string stands for its first occurrence. If no passage has it, the result is None.
    """
    for passage in parts:
        for inner in _occurrences(front, passage) if isinstance(front, str) else [trimmed(front)]:
            if passage.doc is inner.doc and passage.start <= inner.start < inner.end <= passage.end:
                words = [t.i - passage.start for t in inner if t.text.strip(_PAUSES)]
                return passage, range(words[0], words[-1] + 1)
    if isinstance(front, str):
        return None
    raise OrderError(
        f"`front` is {front!r}, which is no Span inside one sentence of this text. "
        "Give a slice of the same Doc, such as doc[3:5], or the words as a string."
    )
