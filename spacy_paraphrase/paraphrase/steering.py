"""Fitting a caller's `order` or `front`, given for a whole Doc or Span, to its passages."""

from collections.abc import Iterable

from spacy.tokens import Span

from ..errors import OrderError
from ..syntax.orders import check_order
from ..syntax.passages import passages, trimmed


def split_order(span: Span, order: Iterable[int]) -> list[tuple[Span, list[int]]]:
    """Each passage with its own order. One that mixes sentences makes them a single passage."""
    wanted = [span.start + i for i in check_order(order, len(span))]
    parts = passages(span)
    owners = {token.i: number for number, passage in enumerate(parts) for token in passage}
    sequence = [owners[i] for i in wanted if i in owners]
    if sequence != sorted(sequence):
        parts = [span.doc[parts[0].start : parts[-1].end]]
    return [(p, [i - p.start for i in wanted if p.start <= i < p.end]) for p in parts]


def locate_front(parts: Iterable[Span], front: Span) -> tuple[Span, range]:
    """The passage that holds `front`, and the indices of its tokens there."""
    if isinstance(front, Span) and len(inner := trimmed(front)):
        for passage in parts:
            if passage.doc is inner.doc and passage.start <= inner.start < inner.end <= passage.end:
                return passage, range(inner.start - passage.start, inner.end - passage.start)
    raise OrderError(
        f"`front` is {front!r}, which is no Span inside one sentence of this text. "
        "Give a slice of the same Doc, such as doc[3:5]."
    )
