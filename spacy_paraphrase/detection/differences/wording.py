"""Changes of order and of small words, which explain a rejection when nothing else does."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import combinations
from os.path import commonprefix

from ...english.vocabulary import is_quantifier
from ...results import Difference
from ..analysis import Range
from ..thresholds import MIN_SAME_REST
from .findings import WEIGHTS, Finding, contrast, in_context, lacking, one_sided, quote, swap
from .linking import Side
from .roles import are_alike, is_list

Unit = list[int]  # The indices of a term, or of the terms of a name.
Key = tuple[str, ...]

_LONGEST_EDIT = 3  # This counts units.


def _units(side: Side) -> list[Unit]:
    """Return the terms that are no mere function words, with each name's and date's together."""
    units: list[Unit] = []
    for i, term in enumerate(side.terms):
        goes_on = i > 0 and term.kind == side.terms[i - 1].kind in ("name", "period")
        if goes_on and side.between(i - 1, i) in (" ", "-"):
            units[-1].append(i)
        elif term.kind != "function" or is_quantifier(term.spelling):
            units.append([i])
    return units


def _keys(first: Side, second: Side, units: list[list[Unit]]) -> list[list[Key]]:
    """Return a key for each side's units, which is the same for those that say the same."""

    def key(j: int) -> str:
        return first.terms[second.links[j]].lemma if j in second.links else second.terms[j].lemma

    def whole(side: Side, unit: Unit, parts: Iterable[str]) -> Key:
        is_date = side.terms[unit[0]].kind == "period"  # "8 May" is "May 8".
        return tuple(sorted(parts) if is_date else parts)

    return [
        [whole(first, unit, (first.terms[i].lemma for i in unit)) for unit in units[0]],
        [whole(second, unit, map(key, unit)) for unit in units[1]],
    ]


def _with_neighbour(side: Side, units: list[Unit], at: range) -> Range:
    """Return the place of some units with the word that they go with: a noun, or the one before."""
    start, end = units[at[0]][0], units[at[-1]][-1]
    has_next = at[-1] + 1 < len(units)
    touches = has_next and units[at[-1] + 1][0] == end + 1 and side.between(end, end + 1) == " "
    if has_next and (at[0] == 0 or (touches and side.terms[end + 1].tag.startswith("N"))):
        return side.place([start, *units[at[-1] + 1]])
    return side.place([*units[max(at[0] - 1, 0)], end])


def _exchanges(before: list[Key], after: list[Key]) -> Iterator[tuple[int, int, int, int]]:
    """Yield two units' places in both texts, if each has taken over a neighbour of the other.

    The rest must be much the same, because a free rewording moves words without any swap.
    """

    def is_rest_alike(a: int, b: int) -> bool:
        undone = [before[{a: b, b: a}.get(i, i)] for i in range(len(before))]
        return SequenceMatcher(None, undone, after, autojunk=False).ratio() >= MIN_SAME_REST

    def takes_over(i: int, j: int) -> bool:
        return before[max(i - 1, 0) : i] == after[max(j - 1, 0) : j] or (
            before[i + 1 : i + 2] == after[j + 1 : j + 2]
        )

    single = [
        (i, after.index(key))
        for i, key in enumerate(before)
        if before.count(key) == after.count(key) == 1
    ]
    for (a, new_a), (b, new_b) in combinations(single, 2):
        is_apart = b - a > 1 and new_a - new_b > 1
        if is_apart and takes_over(a, new_b) and takes_over(b, new_a) and is_rest_alike(a, b):
            yield a, b, new_a, new_b


def _moves(before: list[Key], after: list[Key]) -> Iterator[tuple[range, range, bool]]:
    """Yield the two ends of each move, and whether they are the same place of both texts."""
    opcodes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    edits = [(range(a, b), range(c, d)) for change, a, b, c, d in opcodes if change != "equal"]
    left = {before[k]: k for a, _ in edits for k in a}
    arrived = {after[k]: k for _, b in edits for k in b}
    for a, b in edits:
        has_moved = any(before[k] in arrived for k in a) or any(after[k] in left for k in b)
        if has_moved and 0 < len(a) <= _LONGEST_EDIT and 0 < len(b) <= _LONGEST_EDIT:
            yield a, b, True
    for key, k in left.items():
        if key in arrived:
            yield range(k, k + 1), range(arrived[key], arrived[key] + 1), False


def _has_new_words(side: Side, place: Range) -> bool:
    """Say whether a place has words that the other text lacks, which another finding names."""
    inside = (i for i, term in enumerate(side.terms) if place[0] <= term.place[0] < place[1])
    return any(side.terms[i].has_meaning and i not in side.known for i in inside)


def find_moves(first: Side, second: Side) -> Iterator[Finding]:
    """Yield the clearest case of words that both texts have, but in different places."""
    units, others = _units(first), _units(second)
    keys = _keys(first, second, [units, others])
    for a, b, new_a, new_b in _exchanges(*keys):
        left, right = units[a], units[b]
        is_listed = is_list(first, left, right) or is_list(second, others[new_b], others[new_a])
        if first.used.isdisjoint(left + right) and are_alike(first, left, right) and not is_listed:
            difference = swap(first, left, right, second, others[new_a] + others[new_b])
            yield Finding(difference, WEIGHTS["exchanged_words"], faint=True)
            return
    findings = []
    for origin, destination, is_one_place in _moves(*keys):
        moved = [i for k in origin for i in units[k]]
        one, two = (
            _with_neighbour(first, units, origin),
            _with_neighbour(second, others, destination),
        )
        kinds = {first.terms[i].kind for i in moved if first.terms[i].has_meaning}
        differs = quote(first, one).lower() != quote(second, two).lower()
        is_only_moved = not (_has_new_words(first, one) or _has_new_words(second, two))
        if kinds and differs and is_only_moved and first.used.isdisjoint(moved):
            weight = WEIGHTS["moved_name"] if "name" in kinds else WEIGHTS["moved_words"]
            message = f"Words have moved: {quote(first, one)} against {quote(second, two)}."
            difference = Difference("wording", message, one, two)
            findings.append(
                Finding(
                    difference, WEIGHTS["moved_into_slot"] if is_one_place else weight, faint=True
                )
            )
    yield from sorted(findings, key=lambda finding: -finding.weight)[:1]


def _changed_characters(first: str, second: str) -> tuple[Range, Range]:
    """Return the words around the first characters in which two texts differ."""
    at = len(commonprefix([first, second]))

    def widened(text: str) -> Range:
        start = text.rfind(" ", 0, max(min(at, len(text)) - 1, 0)) + 1
        return start, f"{text} ".find(" ", min(at + 1, len(text)))

    return widened(first), widened(second)


def changed_wording(first: Side, second: Side) -> Difference:
    """Return the largest change between two different texts, however little it means."""
    sides = (first, second)
    before, after = (
        [x.analysis.text[slice(*term.place)].lower() for term in x.terms] for x in sides
    )
    opcodes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    edits = [(range(a, b), range(c, d)) for change, a, b, c, d in opcodes if change != "equal"]
    if not edits:
        one, two = _changed_characters(first.analysis.text, second.analysis.text)
        return contrast("wording", first, one, second, two)

    def size(edit: tuple[range, range]) -> int:
        terms = ((side, i) for side, in_first in zip(sides, edit, strict=True) for i in in_first)
        return sum(1 + 2 * x.terms[i].has_meaning + 2 * (i not in x.known) for x, i in terms)

    in_first, in_second = max(edits, key=size)
    if in_first and in_second:
        return contrast(
            "wording", first, in_context(first, in_first), second, in_context(second, in_second)
        )
    number, words = int(bool(in_second)), in_first or in_second
    side = sides[number]
    moved = [i for i in words if side.terms[i].has_meaning]
    if moved and all(i in side.links for i in moved):
        place, other = side.place(moved), sides[1 - number].place([side.links[i] for i in moved])
        message = f"Words have moved: {quote(side, place)}."
        return one_sided("wording", message, number, place, other)
    return lacking("wording", number, side, in_context(side, words))
