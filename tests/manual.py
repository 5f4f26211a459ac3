"""The manual's pages, and how an example's output is compared with the one that they show."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]

_SCORE = re.compile(r"\b[01]\.\d\d\b")
_SCORE_TOLERANCE = 0.1  # int8 rounds differently from one kind of processor to another.
_OPENING = re.compile(r"\s*(- |[01]\.\d\d  )?")  # the indent, and then a bullet or a score


def assert_as_shown(printed, shown):
    """Check that every line is as shown, and that every score is near the one shown."""
    assert _SCORE.sub("score", printed).rstrip() == _SCORE.sub("score", shown).rstrip()
    scores, wanted = ([*map(float, _SCORE.findall(text))] for text in (printed, shown))
    assert scores == pytest.approx(wanted, abs=_SCORE_TOLERANCE)


def assert_as_shown_but_for_wording(printed, shown, given):
    """Check the output of REAP, whose choice of words depends on the processor.

    The lines that repeat the `given` input must be as shown. The others must be laid out alike.
    """

    def layout(text):
        lines = [line for line in text.splitlines() if line]
        written = (line for line in lines if line not in given)
        openings = {_SCORE.sub("score", _OPENING.match(line)[0]) for line in written}
        return [line for line in lines if line in given], openings

    assert layout(printed) == layout(shown)
