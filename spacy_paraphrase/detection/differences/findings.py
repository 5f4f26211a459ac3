"""A difference that has been found, before it is weighed against the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...results import Difference
from ..analysis import Range
from .linking import Side

Trial = tuple[str, str]

# What each sort of finding weighs. An addition's weight grows with its size instead.
WEIGHTS = {
    "negation": 10,
    "roles": 9,
    "question": 8,
    "number": 8,
    "period": 7,
    "name": 7,
    "action": 7,
    "exchanged_words": 6,
    "roles_in_graphs": 5,
    "content": 5,
    "subject": 5,
    "moved_into_slot": 4.9,
    "moved_name": 4.5,
    "opposed_words": 4.5,
    "open_question": 4,
    "light_words": 3.5,
    "moved_words": 2.5,
}

SIDES = ("first", "second")
_LONGEST_QUOTE = 14  # This counts words.
_REACH = 3  # So many terms after a function word are searched for its noun or verb.


@dataclass(frozen=True)
class Finding:
    """A difference with its `weight`, which is higher the likelier it is to decide the verdict.

    One that might be a mere rewording has a `trial`: one of the texts, and that text with this
    change alone. One that is `faint` is worth reporting only if the pair was rejected.
    """

    difference: Difference
    weight: float
    trial: Trial | None = None
    faint: bool = False


def quote(side: Side, place: Range) -> str:
    """Return the words at a place in quotation marks, without the middle of a long passage."""
    words = side.analysis.text[slice(*place)].split()
    if len(words) > _LONGEST_QUOTE:
        words = [*words[:8], "...", *words[-4:]]
    return f'"{" ".join(words)}"'


def in_context(side: Side, indices: Sequence[int]) -> Range:
    """Return the place of some terms. Mere function words get the nearest word that is none."""
    if all(side.terms[i].kind == "function" for i in indices):
        after = range(indices[-1] + 1, min(indices[-1] + 1 + _REACH, len(side.terms)))
        for i in (*after, *range(indices[0] - 1, -1, -1)):
            if side.terms[i].kind != "function":
                return side.place([*indices, i])
    return side.place(indices)


def contrast(kind: str, first: Side, a: Range, second: Side, b: Range) -> Difference:
    """Return the difference of two texts that each have their own words for something."""
    one, two = quote(first, a), quote(second, b)
    messages = {
        "action": f"The action is {one} in the first text and {two} in the second.",
        "question": f"The first text asks {one}, the second {two}.",
        "subject": f"The first text is about {one}, the second about {two}.",
        "period": f"The time is {one} in the first text and {two} in the second.",
    }
    message = messages.get(kind, f"The first text has {one}, the second {two}.")
    return Difference(kind, message, a, b)


def one_sided(
    kind: str, message: str, number: int, place: Range, other: Range | None = None
) -> Difference:
    """Return a difference whose `place` is in the text with this `number`, 0 or 1."""
    return Difference(kind, message, *((other, place) if number else (place, other)))


def lacking(kind: str, number: int, side: Side, place: Range) -> Difference:
    """Return the difference of words that only the text with this `number`, 0 or 1, has."""
    return one_sided(
        kind, f"Only the {SIDES[number]} text has {quote(side, place)}.", number, place
    )


def swap(
    first: Side, left: list[int], right: list[int], second: Side, counterparts: list[int]
) -> Difference:
    """Return the difference of two runs of terms that have exchanged their roles."""
    one, two = (quote(first, first.place(run)) for run in (left, right))
    message = f"{one} and {two} have swapped roles."
    return Difference("roles", message, first.place(left + right), second.place(counterparts))


def substitution(first: Side, a: Range, second: Side, b: Range) -> Trial:
    """Return the shorter text, and that text with the other's words in place of its own."""
    sides = sorted(
        [(first.analysis.text, a), (second.analysis.text, b)], key=lambda x: (len(x[0]), x)
    )
    (text, (start, end)), (other, place) = sides
    return text, text[:start] + other[slice(*place)] + text[end:]
