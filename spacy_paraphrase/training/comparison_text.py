"""A comparison of the parts before and after training, as text for the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from .assembly import SOW
from .comparison import FEWEST_ROWS

_EXAMPLES, _OUTPUTS = 3, 2  # rows for each part, and outputs for each of those


def _examples(part: str, rows: list[dict[str, Any]]) -> Iterator[str]:
    """The rows whose outputs changed come first, whether for better or worse."""
    yield f"{part}, on {min(_EXAMPLES, len(rows))} of {len(rows)} held-out rows:"
    for row in sorted(rows, key=lambda row: row["before"] == row["after"])[:_EXAMPLES]:
        yield from [f"  {row['text']}", f"    yours   {row['wanted']}"]
        for when in ("before", "after"):
            if row[when] is not None:
                for i, output in enumerate(row[when][:_OUTPUTS] or ["(nothing)"]):
                    yield f"    {'' if i else when:6}  {output}"
    yield ""


def _table(parts: Mapping[str, Any]) -> Iterator[str]:
    lines = [["part", "measure", "rows", "before", "after", ""]]
    for part, section in parts.items():
        for i, (name, own) in enumerate(section["measures"].items()):
            means = ("-" if own[x] is None else f"{own[x]:.3f}" for x in ("before", "after"))
            change = own["change"] or "nothing to compare with"
            lines.append(["" if i else part, name, str(own["rows"]), *means, change])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, "<<>>><", widths, strict=True)
        yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip()


def describe(parts: Mapping[str, Any]) -> Iterator[str]:
    """Yield the lines: a few outputs of each part, the table, and what it cannot tell."""
    if not parts:
        yield "No part of the pipeline was trained on this data."
        return
    for part, section in parts.items():
        if section["rows"] and part != SOW:  # Bare orders are hard to read, and REAP's show them.
            yield from _examples(part, section["rows"])
    yield from _table(parts)
    few = {part: n for part, own in parts.items() if (n := len(own["rows"])) < FEWEST_ROWS}
    if few:
        counts = ", ".join(f"{n} for {part}" for part, n in few.items())
        yield ""
        yield f"The data is too small to tell whether training helped. Held-out rows: {counts}."
        yield f"It takes {FEWEST_ROWS}, for which you need some 300 pairs or 400 graphs."
