"""Phrases that stand in each other's place in two texts, and phrases that only one text has.

Both are made of lone terms, which are those with a meaning that the other text lacks. Texts that
consist mostly of lone terms are reported as having different subjects.
"""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from ...english.negation import SURE_AFFIX
from ...english.vocabulary import ARTICLES, are_opposed
from ...runtime.embedder import StaticVectors
from ...text.typography import tidy
from ..analysis import Range
from ..thresholds import MIN_OTHER_SUBJECT_SHARE, MIN_OTHER_SUBJECT_TERMS, MIN_SUBSTITUTION_FIT
from .findings import WEIGHTS, Finding, contrast, in_context, lacking, substitution
from .linking import Side
from .polarity import are_opposites
from .terms import is_requested

Phrase = list[int]  # The indices of its terms, in order.

EXACT = ("number", "period", "name")  # Another word of these kinds is never a rewording.
_LONGEST_GAP = 3  # So many function words may stand inside a phrase.
_LONGEST_SUBJECT = 11  # This counts terms.
_SENTENCE_BREAK = re.compile(r"[?!(]|\. ")
_ASIDE = re.compile(r"\([^()]*\)")
_START, _END = -1, -2


def lone_runs(side: Side) -> list[Phrase]:
    """Return the runs of lone terms. A name, a number or a period is a run of its own."""
    runs: list[Phrase] = []
    for i in filter(side.is_lone, range(len(side.terms))):
        last = runs[-1][-1] if runs else None
        if last is not None and side.terms[last].kind == side.terms[i].kind:
            gap = range(last + 1, i)
            is_open = not any(j in side.links or side.terms[j].has_meaning for j in gap)
            most = 0 if side.terms[i].kind in EXACT else _LONGEST_GAP
            if is_open and len(gap) <= most and "," not in side.between(last, i):
                runs[-1].append(i)
                continue
        runs.append([i])
    return runs


def widened(side: Side, phrase: Phrase) -> Phrase:
    """Return the phrase with the rest of its name, amount or period, and with a lone negation."""
    start, end, kind = phrase[0], phrase[-1], side.terms[phrase[0]].kind

    def joins(i: int, j: int) -> bool:
        if i < 0 or j >= len(side.terms) or side.between(i, j) not in ("", " ", "-"):
            return False
        return kind in EXACT and side.terms[i].kind == side.terms[j].kind

    while joins(start - 1, start):
        start -= 1
    while joins(end, end + 1):
        end += 1
    for i in range(start - 1, max(start - _LONGEST_GAP, 0) - 1, -1):
        if side.terms[i].kind == "negation" and i not in side.known | side.used:
            glued = i > 0 and not side.between(i - 1, i)  # "n't" needs its verb.
            return list(range(i - glued, end + 1))
        if side.terms[i].has_meaning:
            break
    return list(range(start, end + 1))


def _neighbours(side: Side, phrase: Phrase, strict: bool) -> tuple[int, int]:
    """Return the nearest linked terms before and after. With `strict`, function words count."""

    def counts(i: int) -> bool:
        term = side.terms[i]
        return i in side.links and term.spelling not in ARTICLES and (strict or term.has_meaning)

    before = next(filter(counts, range(phrase[0] - 1, -1, -1)), _START)
    return before, next(filter(counts, range(phrase[-1] + 1, len(side.terms))), _END)


def _beside_lone_words(side: Side, phrase: Phrase) -> list[bool]:
    """Return, for each side of a phrase, whether other lone words part it from its neighbour."""
    whole, (before, after) = widened(side, phrase), _neighbours(side, phrase, strict=False)
    gaps = (
        range(before + 1, whole[0]),
        range(whole[-1] + 1, len(side.terms) if after < 0 else after),
    )
    return [any(side.terms[i].has_meaning for i in gap) for gap in gaps]


def _same_slot(first: Side, a: Phrase, second: Side, b: Phrase) -> float:
    """Return on how many of their two sides the phrases have the same neighbour."""
    agreeing = np.zeros(2)
    for strict in (True, False):
        around = zip(_neighbours(first, a, strict), _neighbours(second, b, strict), strict=True)
        agreement = [(first.links.get(i, i) == j) * (0.6 if i < 0 else 1) for i, j in around]
        agreeing = np.maximum(agreeing, agreement)
    crowded = np.maximum(_beside_lone_words(first, a), _beside_lone_words(second, b))
    return float(agreeing @ (1 - crowded / 2))


def _vector(side: Side, phrase: Phrase, vectors: StaticVectors) -> np.ndarray:
    return vectors([side.analysis.text[slice(*side.terms[i].place)] for i in phrase]).sum(0)


def _fit(first: Side, a: Phrase, second: Side, b: Phrase, vectors: StaticVectors) -> float:
    """Return how well one phrase would stand for the other, by their places and their words."""
    x, y = first.terms[a[-1]], second.terms[b[-1]]
    slot = _same_slot(first, a, second, b)
    if {x.kind, y.kind} & {"number", "period"}:
        if x.kind != y.kind and not (x.quantity and y.quantity):
            return 0
        units = {term.quantity.unit.dimension if term.quantity else "" for term in (x, y)}
        if x.kind == y.kind == "period":
            return slot + 0.9 * (len(units) == 1)
        return 0.3 + slot + (-0.7 if len(units) > 1 else 0.6 * (units != {"count"}))
    if are_opposites(x, y) or (
        is_requested(first.terms, a[0]) and is_requested(second.terms, b[0])
    ):
        return 2 + slot
    one, two = _vector(first, a, vectors), _vector(second, b, vectors)
    cosine = float(one @ two / np.linalg.norm(one) / np.linalg.norm(two))
    unlike = (x.kind != y.kind) + (x.tag[:1] != y.tag[:1]) + (abs(len(a) - len(b)) > 2)
    return 0.75 * slot + 2 * cosine - 0.3 * unlike + 0.3 * (x.kind == y.kind == "name")


def _substituted(first: Side, a: Phrase, second: Side, b: Phrase) -> Finding:
    """Return the finding that two phrases stand in each other's place, and mark them as used."""
    x, y = first.terms[a[-1]], second.terms[b[-1]]
    kind: str = x.kind if x.kind == y.kind and x.kind in EXACT else "content"
    if {x.kind, y.kind} & {"number", "period"} and kind == "content":
        kind = "number"
    elif is_requested(first.terms, a[0]) and is_requested(second.terms, b[0]):
        kind = "action"
    whole_a, whole_b = widened(first, a), widened(second, b)
    first.used.update(whole_a)
    second.used.update(whole_b)
    places = first, first.place(whole_a), second, second.place(whole_b)
    is_negated = are_opposites(x, y) and any(SURE_AFFIX.search(term.spelling) for term in (x, y))
    is_sure = kind in EXACT or is_negated
    return Finding(
        contrast(kind, *places), WEIGHTS[kind], None if is_sure else substitution(*places)
    )


def _in_place_of(side: Side, phrase: Phrase, other: Side) -> Phrase:
    """Return the light or repeated words that the other text has just where this has the phrase."""
    before, after = _neighbours(side, phrase, strict=True)
    start = side.links.get(before, -1) + 1
    end = side.links.get(after, len(other.terms))
    gap = [j for j in range(start, end) if other.terms[j].spelling not in ARTICLES]
    if not 0 < len(gap) <= _LONGEST_GAP or any(j in other.links or j in other.used for j in gap):
        return []
    is_number = side.terms[phrase[0]].kind in ("number", "period")
    return [
        j
        for j in gap
        if other.terms[j].kind not in ("function", "negation", "question")
        and is_number == (other.terms[j].tag == "CD")
    ]


def find_substitutions(first: Side, second: Side, vectors: StaticVectors) -> Iterator[Finding]:
    """Yield the phrases that stand for each other, the best fitting first."""
    pairs = product(lone_runs(first), lone_runs(second))
    fits = [(_fit(first, a, second, b, vectors), a, b) for a, b in pairs]
    for fit, a, b in sorted(fits, key=lambda row: -row[0]):
        if fit >= MIN_SUBSTITUTION_FIT and first.used.isdisjoint(a) and second.used.isdisjoint(b):
            yield _substituted(first, a, second, b)
    for a in lone_runs(first):
        if len(a) <= 2 and (b := _in_place_of(first, a, second)):
            yield _substituted(first, a, second, b)
    for b in lone_runs(second):
        if len(b) <= 2 and (a := _in_place_of(second, b, first)):
            yield _substituted(first, a, second, b)


def find_last_pair(first: Side, second: Side) -> Iterator[Finding]:
    """Yield two words that stand for each other, wherever they are, as nothing else is left."""
    left, right = lone_runs(first), lone_runs(second)
    if len(left) == len(right) == 1 and len(left[0]) == len(right[0]) == 1:
        x, y = first.terms[left[0][0]], second.terms[right[0][0]]
        if x.tag[:1] == y.tag[:1] in ("N", "C"):  # Both are nouns, or both numbers.
            yield _substituted(first, left[0], second, right[0])


def _has_same_frame(first: Side, i: int, second: Side, j: int) -> bool:
    """Return whether two terms stand right between the same words, or at the same end."""
    ends = {-1: -1, len(first.terms): len(second.terms)}
    return all(first.links.get(i + step, ends.get(i + step)) == j + step for step in (-1, 1))


def find_opposed_words(first: Side, second: Side) -> Iterator[Finding]:
    """Yield small words that change the sense in one place, as "after" does for "before"."""
    first_unlinked, second_unlinked = (
        [i for i in range(len(side.terms)) if i not in side.links] for side in (first, second)
    )
    for i, j in product(first_unlinked, second_unlinked):
        x, y = first.terms[i], second.terms[j]
        is_light = x.kind == y.kind == "light" and x.tag[:1] == y.tag[:1]
        if not (is_light or are_opposed(x.spelling, y.spelling)):
            continue
        if i not in first.used and j not in second.used and _has_same_frame(first, i, second, j):
            first.used.add(i)
            second.used.add(j)
            a, b = in_context(first, [i]), in_context(second, [j])
            trial = substitution(first, x.place, second, y.place)
            weight = WEIGHTS["light_words" if is_light else "opposed_words"]
            yield Finding(contrast("content", first, a, second, b), weight, trial, is_light)


def _subject(side: Side, lone: list[int]) -> Range:
    """Return a short text's meaningful words, or a long one's stretch with the most lone ones.

    What stands in brackets is an aside, and no text's subject.
    """
    asides = [match.span() for match in _ASIDE.finditer(side.analysis.text)]
    meaningful = [i for i, term in enumerate(side.terms) if term.has_meaning]
    meaningful = [
        i for i in meaningful if not any(a < side.terms[i].place[0] < b for a, b in asides)
    ] or meaningful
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
    if not all(lone) or sum(map(len, lone)) < MIN_OTHER_SUBJECT_TERMS:
        return None
    if any(
        len(terms) < MIN_OTHER_SUBJECT_SHARE * size for terms, size in zip(lone, sizes, strict=True)
    ):
        return None
    a, b = _subject(first, lone[0]), _subject(second, lone[1])
    return Finding(contrast("subject", first, a, second, b), WEIGHTS["subject"])


def _with_light_words(side: Side, phrase: Phrase) -> Phrase:
    """Return the phrase with the words beside it that have no counterpart and go with it."""

    def goes_with(i: int, j: int, new: int) -> bool:
        if not 0 <= new < len(side.terms) or new in side.links or new in side.used:
            return False
        touches = side.between(i, j) in (" ", "-")
        return touches and side.terms[new].kind not in ("function", "question")

    start, end = phrase[0], phrase[-1]
    while goes_with(start - 1, start, start - 1):
        start -= 1
    while goes_with(end, end + 1, end + 1):
        end += 1
    return list(range(start, end + 1))


def _with_preposition(side: Side, phrase: Phrase) -> Phrase:
    """Return the phrase from its preposition on, if the other text lacks that too."""
    start = phrase[0] - 1
    start -= start > 0 and side.terms[start].spelling in ARTICLES
    is_own = start >= 0 and side.terms[start].relation == "prep" and start not in side.links
    if is_own and side.terms[start].kind == "function" and side.between(start, start + 1) == " ":
        return list(range(start, phrase[-1] + 1))
    return phrase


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
    return [_with_preposition(side, _with_light_words(side, stretch)) for stretch in stretches]


def find_additions(first: Side, second: Side) -> Iterator[Finding]:
    """Yield what only one text has. Where both have words left, some may be a rewording."""
    sides = (first, second)
    additions = [_additions(side) for side in sides]
    sizes = [
        [sum(map(side.is_lone, phrase)) for phrase in phrases]
        for side, phrases in zip(sides, additions, strict=True)
    ]
    for number, side in enumerate(sides):
        for phrase, size in zip(additions[number], sizes[number], strict=True):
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
