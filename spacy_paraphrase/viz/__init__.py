"""Pictures as HTML with inline SVG. They hold no script and load nothing.

Each view (moves.py, graphs.py, probes.py) lays its picture out and fills the template of the same
name, which escapes all text. `render`, in rendering.py, chooses among them.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any


@cache
def _templates() -> Any:
    import jinja2

    loader = jinja2.PackageLoader(__name__, "templates")
    return jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )


def fill(template: str, **values: Any) -> str:
    """Return the HTML of a template, filled with these values."""
    return str(_templates().get_template(f"{template}.html").render(**values))


def as_page(pictures: Iterable[str]) -> str:
    """Return a whole document around pictures that `fill` made."""
    return fill("page", pictures=list(pictures))


def text_width(text: str, size: int) -> int:
    """Return a generous guess at a text's width in pixels, since the reader's font is unknown."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1.25
        if character in "mwMW@%":
            return 0.95
        return 0.33 if character in "fijlrtI.,;:'!|()- " else 0.74 if character.isupper() else 0.6

    return round(size * sum(map(ems, text)))
