"""Finding a sentence's anchors in a rewrite, and putting their exact text there."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..text.typography import loose_pattern, plain
from ..text.words import pieces, stem
from .protection import Anchor, merged
from .thresholds import MIN_PAIRING_MARGIN

_TAKEN = "\0"
_CONTEXT = 3  # words on each side, by which repeats are told apart
_SIDE_WEIGHTS = 1.0, 0.7  # of the words before and of those after
_OPENING = re.compile(r"[\"'“‘(\[]*")

Range = tuple[int, int]


class Placed(NamedTuple):
    """A rewrite, and the first character of each anchor in it."""

    text: str
    starts: list[int]


def _occurrences(wording: str, text: str, flags: int) -> list[Range]:
    return [match.span() for match in re.finditer(loose_pattern(wording), text, flags)]


def _context(text: str, place: Range) -> tuple[list[str], list[str]]:
    before, after = pieces(text[: place[0]])[::-1], pieces(text[place[1] :])
    return [stem(w) for w in before[:_CONTEXT]], [stem(w) for w in after[:_CONTEXT]]


def _pair_up(
    source: str, old: list[Range], text: str, new: list[Range]
) -> dict[Range, Range] | None:
    """Match up the repeats of one wording by their neighbours. None if those do not decide."""
    if len(old) == 1:
        return {old[0]: new[0]}

    from scipy.optimize import linear_sum_assignment

    gain = np.zeros((len(old), len(new)))
    for i, j in np.ndindex(gain.shape):
        sides = zip(_context(source, old[i]), _context(text, new[j]), _SIDE_WEIGHTS, strict=True)
        for was, now, weight in sides:
            same = [a == b for a, b in zip(was, now, strict=False)]
            gain[i, j] += weight * sum(0.5**k for k, equal in enumerate(same) if equal)
    rows, columns = linear_sum_assignment(gain, maximize=True)
    kept = gain[rows, columns]
    swapped = gain[np.ix_(rows, columns)]
    margins = kept[:, None] + kept - swapped - swapped.T + np.eye(len(old))
    if margins.min() < MIN_PAIRING_MARGIN:
        return None
    return {old[i]: new[j] for i, j in zip(rows, columns, strict=True)}


def _blank(text: str, places: Sequence[Range]) -> str:
    for start, end in places:
        text = text[:start] + _TAKEN * (end - start) + text[end:]
    return text


def _locate(source: str, anchors: Sequence[Anchor], text: str) -> dict[Anchor, Range] | Anchor:
    """Return each anchor's place in the text, or else an anchor that has none.

    A wording must occur as often as in the source, or a copy of it would go unlabelled.
    """
    alike = defaultdict(list)
    for anchor in anchors:
        alike[plain(source[anchor.start : anchor.end]).lower()].append(anchor)
    located: dict[Anchor, Range] = {}
    free_source, free_text = source, text
    for _, group in sorted(alike.items(), key=lambda entry: -len(entry[0])):
        wording, anchored = source[group[0].start : group[0].end], [anchor[:2] for anchor in group]
        for flags in (0, re.IGNORECASE):
            others = _occurrences(wording, _blank(free_source, anchored), flags)
            old, new = sorted(anchored + others), _occurrences(wording, free_text, flags)
            if len(old) == len(new) and (moved := _pair_up(source, old, text, new)):
                break
        else:
            return group[0]
        located |= {anchor: moved[anchor[:2]] for anchor in group}
        free_source = _blank(free_source, anchored)
        free_text = _blank(free_text, [located[anchor] for anchor in group])
    return located


def place(source: str, anchors: Sequence[Anchor], text: str) -> Placed | Anchor:
    """Return the text with every anchor written as in the source, or an anchor that it lacks.

    >>> place("Fly to York", [Anchor(7, 11)], "To york we fly")
    Placed(text='To York we fly', starts=[3])
    """
    located = _locate(source, anchors, text)
    if isinstance(located, Anchor):
        return located
    result, done, starts = "", 0, {}
    for anchor, (start, end) in sorted(located.items(), key=lambda entry: entry[1]):
        wording = source[anchor.start : anchor.end]
        opens = _OPENING.fullmatch(text[:start]) or _OPENING.fullmatch(source[: anchor.start])
        if opens and not anchor.exact:
            wording = text[start] + wording[1:]
        result += text[done:start]
        starts[anchor], done = len(result), end
        result += wording
    return Placed(result + text[done:], [starts[anchor] for anchor in anchors])


def place_spans(source: str, spans: Sequence[Range], text: str) -> list[Range] | None:
    """Return where a rewrite has each of the source's spans, which may overlap, or else None."""
    anchors = merged(Anchor(*span) for span in spans)
    placed = place(source, anchors, text)
    if isinstance(placed, Anchor) or placed.text != text:
        return None
    starts = [anchor.start for anchor in anchors]
    steps = [new - old for new, old in zip(placed.starts, starts, strict=True)]
    shifts = (steps[bisect_right(starts, start) - 1] for start, _ in spans)
    return [(start + step, end + step) for (start, end), step in zip(spans, shifts, strict=True)]
