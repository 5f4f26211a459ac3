"""Units of measure, by their spellings."""

from typing import NamedTuple


class Unit(NamedTuple):
    """A unit of measure, with its size in the dimension's base unit.

    Within a `system` sizes are exact. Between two, such as miles and metres, people round.
    """

    name: str
    dimension: str
    size: float = 1
    system: str = ""


COUNT, PERCENT, CLOCK = Unit("", "count"), Unit("percent", "share"), Unit("", "clock")
HALF_DAY = CLOCK._replace(system="half day")  # a time that may be a.m. or p.m.

# A unit's name comes first. Volumes are the American ones.
_SIZES: dict[tuple[str, str], dict[str, float]] = {
    ("time", "clock"): {
        "millisecond ms": 0.001,
        "second sec": 1,
        "minute min": 60,
        "hour hr h": 3600,
        "day": 86_400,
        "week wk": 7 * 86_400,
        "fortnight": 14 * 86_400,
    },
    ("time", "calendar"): {
        name: months * 365.25 / 12 * 86_400
        for name, months in {
            "month": 1,
            "year yr": 12,
            "decade": 120,
            "century centuries": 1200,
            "millennium millennia": 12_000,
        }.items()
    },
    ("length", "metric"): {
        "millimeter millimetre mm": 0.001,
        "centimeter centimetre cm": 0.01,
        "meter metre m": 1,
        "kilometer kilometre km": 1000,
    },
    ("length", "imperial"): {
        "inch inches": 0.0254,
        "foot feet ft": 0.3048,
        "yard yd": 0.9144,
        "mile mi": 1609.344,
    },
    ("mass", "metric"): {
        "milligram mg": 0.001,
        "gram gramme g": 1,
        "kilogram kilo kg": 1000,
        "tonne": 10**6,
    },
    ("mass", "imperial"): {"ounce oz": 28.349523125, "pound lb": 453.59237},
    ("volume", "metric"): {
        "milliliter millilitre ml": 0.001,
        "centiliter centilitre cl": 0.01,
        "liter litre l": 1,
    },
    ("volume", "imperial"): {
        name: 3.785411784 / in_a_gallon
        for name, in_a_gallon in {
            "teaspoon tsp": 768,
            "tablespoon tbsp": 256,
            "pint": 8,
            "quart": 4,
            "gallon gal": 1,
        }.items()
    },
}
UNITS = {"%": PERCENT, "percent": PERCENT, "pct": PERCENT} | {
    spelling: Unit(names.split()[0], dimension, size, system)
    for (dimension, system), sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
    for spelling in ([name, f"{name}s"] if len(name) > 1 else [name])
}
_PLURALS = {"inch": "inches", "foot": "feet", "century": "centuries", "millennium": "millennia"}
_PLURALS |= {"": "", "percent": "percent"}


def plural(unit: Unit) -> str:
    """Return the plural of the unit's name."""
    return _PLURALS.get(unit.name, f"{unit.name}s")
