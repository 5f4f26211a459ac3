"""What a format gives to `augment`, and takes back."""

from typing import Any, NamedTuple

from .base import Record, Source

Offsets = tuple[int, int]


class Copy(NamedTuple):
    """A paraphrase, with the (start, end) of each of the source's spans, in the same sequence."""

    text: str
    spans: list[Offsets]

    def fits(self, example: dict[str, Any]) -> bool:
        """Say whether each span covers the same text as it does in the example."""
        before = [example["text"][start:end] for start, end in example["spans"]]
        return [self.text[start:end] for start, end in self.spans] == before


def trimmed(text: str, span: Offsets) -> Offsets:
    """Return the span without the spaces at its edges, which annotators often select too."""
    covered = text[span[0] : span[1]]
    if not covered.strip():
        raise ValueError(f"has a span from {span[0]} to {span[1]} with no word in it. Remove it.")
    start = span[0] + len(covered) - len(covered.lstrip())
    return start, start + len(covered.strip())


class LabelledSource(Source):
    """A format that can make a record for a paraphrase of one of its own."""

    def spans(self, record: Record) -> list[Offsets]:
        """Return the stretches of the text that the record's labels point to.

        A ValueError says why the labels cannot be carried over to a paraphrase.
        """
        return []

    def example(self, record: Record) -> dict[str, Any]:
        """Return the "text", the "spans" to keep, and "split" if only spaces end its words."""
        text = self.texts_of(record)[0]
        return {"text": text, "spans": [trimmed(text, span) for span in self.spans(record)]}

    def copy(self, record: Record, found: Any) -> Record:
        """Return the record of a paraphrase. `found` is a `Copy`, as plain data."""
        raise NotImplementedError
