"""What a format gives to `augment`, and takes back."""

from typing import Any, NamedTuple

from .base import Record, Source


class Copy(NamedTuple):
    """A paraphrase, with the (start, end) of each of the source's spans, in the same sequence."""

    text: str
    spans: list[tuple[int, int]]


class LabelledSource(Source):
    """A format that can make a record for a paraphrase of one of its own."""

    def example(self, record: Record) -> dict[str, Any]:
        """The "text", its "spans" as character offsets, and "split" if only spaces end words.

        A ValueError says what is wrong with the labels.
        """
        return {"text": self.texts_of(record)[0], "spans": []}

    def copy(self, record: Record, found: Any) -> Record:
        """`found` is a `Copy`, as plain data."""
        raise NotImplementedError
