"""A verdict's Smatch and differences, which need the parser and so wait until they are read."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, cast

from ..detection.analysis import Analysis, Range
from ..detection.comparison import Comparison
from ..detection.differences import find_differences
from ..detection.restating import agreed, restate
from ..results import Difference, Explanation
from ..syntax.typography import tidy
from .reading import Reader, Source


class Judged(NamedTuple):
    """A pair that has a verdict, with its texts as the caller gave them and as they were read."""

    texts: tuple[str, str]
    sources: tuple[Source, Source]
    is_paraphrase: bool


def _moved(place: Range | None, origins: list[int]) -> Range | None:
    return place and (origins[place[0]], origins[place[1] - 1] + 1)


def _untidied(found: list[Difference], texts: Sequence[str]) -> list[Difference]:
    """Return the differences with their offsets in the caller's texts."""
    if not found:
        return []
    first, second = (tidy(text)[1] for text in texts)
    return [
        replace(d, first=_moved(d.first, first), second=_moved(d.second, second)) for d in found
    ]


def _differences(first: Analysis, second: Analysis) -> list[Difference]:
    """Return the differences of two texts as given, except in quantities that are equal."""
    if restate(first.text, second.text) == (first.text, second.text):
        return find_differences(first, second)
    return find_differences(
        first.without(agreed(first.text, second.text)),
        second.without(agreed(second.text, first.text)),
    )


def explain(pair: Judged, reader: Reader) -> Explanation:
    first, second = cast(list[Analysis], reader(pair.sources))
    return Comparison(first, second).smatch, _untidied(_differences(first, second), pair.texts)


class Explainer:
    """Explains all its pairs when one is asked for, since the parser is fastest in batches."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader.blank()
        self.pairs: list[Judged] = []

    @cached_property
    def _explanations(self) -> list[Explanation]:
        reader = self.reader.blank()
        reader(source for pair in self.pairs for source in pair.sources)
        return [explain(pair, reader) for pair in self.pairs]

    def __call__(self, index: int) -> Explanation:
        return self._explanations[index]
