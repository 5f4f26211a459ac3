"""The picture of a probe's report: its rates, and its worst examples with their changes marked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..probing.report import Prediction, ProbeReport, Trial
from . import fill


class _Stretch(NamedTuple):
    """Words, each with whether it is new. They are an entity if there is a `label`."""

    words: list[tuple[str, bool]]
    label: str = ""
    has_changed: bool = False


def _stretches(prediction: Prediction, trial: Trial) -> Iterator[_Stretch]:
    """Yield the text of one of a trial's predictions, cut at the edges of its entities."""
    known = set(re.findall(r"\w+", trial.original.text.casefold()))

    def words(text: str) -> list[tuple[str, bool]]:
        parts = re.findall(r"\w+|\W+", text)
        return [(part, part[0].isalnum() and part.casefold() not in known) for part in parts]

    done = 0
    for start, end, label in prediction.entities:
        has_changed = (prediction.text[start:end].casefold(), label) in trial.changed_mentions
        yield _Stretch(words(prediction.text[done:start]))
        yield _Stretch(words(prediction.text[start:end]), label, has_changed)
        done = end
    yield _Stretch(words(prediction.text[done:]))


def draw_probe(report: ProbeReport, title: str = "Probe", unit: str = "text") -> str:
    """Return the HTML of a report. `unit` says what the examples' row numbers count."""
    return fill("probes", report=report, title=title, unit=unit, stretches=_stretches)
