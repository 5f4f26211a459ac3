"""What only one text has: an added phrase, or a subject of its own."""

import re
from collections.abc import Iterator

from ...syntax.typography import tidy
from ..analysis import Range
from .findings import Finding, contrast, lacking
from .linking import Side
from .phrases import EXACT, Phrase, lone_runs, widened

_SUBJECT_WEIGHT = 5
# Texts have other subjects when each has this share of lone terms, and together so many.
_MIN_OTHER_SHARE, _MIN_OTHER_TERMS = 0.45, 4
_LONGEST_SUBJECT = 11  # This counts terms.
_SENTENCE_BREAK = re.compile(r"[?!(]|\. ")


def _subject(side: Side, lone: list[int]) -> Range:
    """Return a short text's meaningful words, or a long one's stretch with the most lone ones."""
    meaningful = [i for i, term in enumerate(side.terms) if term.has_meaning]
    windows = [
        [
            j
            for j in meaningful
            if 0 <= j - i < _LONGEST_SUBJECT and not _SENTENCE_BREAK.search(side.between(i, j))
        ]
        for i in meaningful
    ]
    best = max(windows, key=lambda window: len(set(window).intersection(lone)))
    return side.place([*widened(side, best[:1]), *widened(side, best[-1:])])


def find_subjects(first: Side, second: Side) -> Finding | None:
    """Return what each text is about, if they share too little for a list of details to help."""
    sides = (first, second)
    lone = [list(filter(side.is_lone, range(len(side.terms)))) for side in sides]
    sizes = [sum(term.has_meaning for term in side.terms) for side in sides]
    if not all(lone) or sum(map(len, lone)) < _MIN_OTHER_TERMS:
        return None
    if any(len(own) < _MIN_OTHER_SHARE * size for own, size in zip(lone, sizes, strict=True)):
        return None
    a, b = _subject(first, lone[0]), _subject(second, lone[1])
    return Finding(contrast("subject", first, a, second, b), _SUBJECT_WEIGHT)


def _with_light_words(side: Side, phrase: Phrase) -> Phrase:
    """Return the phrase with the words beside it that have no counterpart and go with it."""

    def goes_with(i: int, j: int, new: int) -> bool:
        if not 0 <= new < len(side.terms) or new in side.links or new in side.used:
            return False
        return side.terms[new].kind not in ("function", "question") and side.between(i, j) in (
            " ",
            "-",
        )

    start, end = phrase[0], phrase[-1]
    while goes_with(start - 1, start, start - 1):
        start -= 1
    while goes_with(end, end + 1, end + 1):
        end += 1
    return list(range(start, end + 1))


def _additions(side: Side) -> list[Phrase]:
    """Return the stretches of lone terms, each up to the next word that the other text shares."""
    stretches: list[Phrase] = []
    for run in lone_runs(side):
        whole = widened(side, run)
        if side.terms[run[0]].kind in EXACT and any(i in side.links for i in whole):
            continue  # "Maria Lopez" adds nothing to "Lopez".
        gap = range(stretches[-1][-1] + 1, whole[0]) if stretches else None
        if gap is None or any(
            j in side.used or (j in side.links and side.terms[j].has_meaning) for j in gap
        ):
            stretches.append(whole)
        else:
            stretches[-1] += whole
    return [_with_light_words(side, stretch) for stretch in stretches]


def find_additions(first: Side, second: Side) -> Iterator[Finding]:
    """Yield what only one text has. Where both have words left, some may be a rewording."""
    sides = (first, second)
    found = [_additions(side) for side in sides]
    sizes = [
        [sum(map(side.is_lone, phrase)) for phrase in own]
        for side, own in zip(sides, found, strict=True)
    ]
    for number, side in enumerate(sides):
        for phrase, size in zip(found[number], sizes[number], strict=True):
            kinds = {side.terms[i].kind for i in phrase if side.is_lone(i)}
            exact = kinds.intersection(EXACT)
            kind: str = min(kinds) if len(kinds) == 1 else "content"
            place = side.place(phrase)
            is_faint = not exact and size < 2 + min(sum(sizes[1 - number]), 2)
            weight = 2 + 0.8 * min(size, 5) + 1.5 * bool(exact)
            trial = None
            if is_faint and not sizes[1 - number]:  # It rewords nothing, but may say little.
                text = side.analysis.text
                trial, is_faint = (text, tidy(text[: place[0]] + text[place[1] :])[0]), False
            yield Finding(lacking(kind, number, side, place), weight, trial, is_faint)
