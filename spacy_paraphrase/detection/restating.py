"""Writing two texts' quantities in the same terms, because no model here can do arithmetic.

>>> restate("It took two years.", "It took 36 months.")
('It took 24 months.', 'It took 36 months.')
"""

import math
from collections.abc import Iterator

from .analysis import Range
from .quantities import Quantity, find_quantities
from .units import CLOCK, COUNT, HALF_DAY, PERCENT, Unit, plural

_ROUNDING = 0.02  # People round between systems: five miles are eight kilometres.


def are_equal(a: Quantity, b: Quantity) -> bool:
    """Return whether two quantities are the same, in whatever units."""
    if a.unit.dimension != b.unit.dimension:
        return False
    if a.unit.dimension == CLOCK.dimension:
        return (a.number - b.number) % (720 if HALF_DAY in (a.unit, b.unit) else 1440) == 0
    tolerance = 1e-13 if a.unit.system == b.unit.system else _ROUNDING
    return math.isclose(a.number * a.unit.size, b.number * b.unit.size, rel_tol=tolerance)


def _digits(number: float) -> str:
    for size, name in ((10**12, " trillion"), (10**9, " billion"), (10**6, " million")):
        if number >= size and number % (size / 1000) == 0:
            return _digits(number / size) + name
    commas = "," if number >= 10_000 else ""
    return f"{number:{commas}.{6 if number < 1 else 3}f}".rstrip("0").rstrip(".")


def _written(quantity: Quantity, unit: Unit, text: str, place: Range) -> str:
    """Return the quantity in digits and in `unit`, as it can stand at that place of the text."""
    if unit.dimension == CLOCK.dimension:
        hour, minute = divmod(int(quantity.number), 60)
        half = "" if quantity.unit == HALF_DAY else " pm" if hour >= 12 else " am"
        return f"{hour % 12 or 12}:{minute:02}{half}"
    number = quantity.number * quantity.unit.size / unit.size
    kept = quantity.digits if unit == quantity.unit and number < 10_000 else ""
    digits, old = kept or _digits(number), text[slice(*place)]
    if unit.dimension == PERCENT.dimension:
        needs_of = old[-1].isalpha() and text.startswith(" the ", place[1])  # half the class
        return f"{digits} percent of" if needs_of else f"{digits} percent"
    if unit != COUNT and "-" in old.split()[-1] and not old.endswith("s"):  # a two-year lease
        return f"{digits}-{unit.name}"
    return f"{digits} {unit.name if number == 1 else plural(unit)}".rstrip()


def _changes(
    text: str, quantities: list[Quantity], other: str, others: list[Quantity]
) -> Iterator[tuple[Range, str]]:
    """Yield the places of `text` to rewrite, each with its new words.

    Each choice is one that the other text makes too, so that both end in the same terms.
    """

    def spelling(source: str, quantity: Quantity) -> str:
        return source[slice(*quantity.place)].lower()

    lone = [a for a in quantities if not any(are_equal(a, b) for b in others)]
    rivals = [b for b in others if not any(are_equal(a, b) for a in quantities)]
    for quantity in quantities:
        said, kind = spelling(text, quantity), quantity.unit.dimension
        if twins := [b for b in others if are_equal(quantity, b)]:
            if any(spelling(other, twin) == said for twin in twins):
                continue
            model = min(quantity, *twins, key=lambda q: (not q.digits, q.unit.size, q.number))
            model = quantity if kind == CLOCK.dimension else model
            yield quantity.place, _written(model, model.unit, text, quantity.place)
        elif (said, quantity.unit) != ("one", COUNT):  # more often a pronoun
            kin = [[q for q in side if q.unit.dimension == kind] for side in (lone, rivals)]
            if len(kin[0]) == len(kin[1]) == 1:
                unit = min(quantity.unit, kin[1][0].unit, key=lambda unit: unit.size)
                if not quantity.digits or unit != quantity.unit:
                    yield quantity.place, _written(quantity, unit, text, quantity.place)


def restate(first: str, second: str) -> tuple[str, str]:
    """Return both texts with their quantities in the same terms.

    Equal quantities get one spelling. If each text has one more of a kind, those get one unit.
    """
    sides = [(text, list(find_quantities(text))) for text in (first, second)]
    restated = []
    for (text, quantities), other in zip(sides, sides[::-1], strict=True):
        for (start, end), written in reversed(list(_changes(text, quantities, *other))):
            text = text[:start] + written + text[end:]
        restated.append(text)
    return restated[0], restated[1]
