"""The picture of a probe's report."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...probing.report import ProbeReport
from ...probing.trials import Prediction, Trial
from . import fill


class _Stretch(NamedTuple):
    """Words, each with whether it is new. They are an entity if there is a `label`."""

    words: list[tuple[str, bool]]
    label: str = ""
    has_changed: bool = False


def _stretches(own: Prediction, trial: Trial) -> Iterator[_Stretch]:
    known = set(re.findall(r"\w+", trial.original.text.casefold()))

    def words(text: str) -> list[tuple[str, bool]]:
        parts = re.findall(r"\w+|\W+", text)
        return [(part, part[0].isalnum() and part.casefold() not in known) for part in parts]

    done = 0
    for start, end, label in own.entities:
        has_changed = (own.text[start:end].casefold(), label) in trial.changed_mentions
        yield _Stretch(words(own.text[done:start]))
        yield _Stretch(words(own.text[start:end]), label, has_changed)
        done = end
    yield _Stretch(words(own.text[done:]))


def draw_probe(report: ProbeReport, title: str = "Probe", unit: str = "text") -> str:
    """Return the picture. `unit` says what the examples' row numbers count."""
    return fill("probe", report=report, title=title, unit=unit, stretches=_stretches)
