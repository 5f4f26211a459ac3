"""Tests on the surface of a candidate. They cost next to nothing, and do not judge its meaning."""

from collections import Counter

from ..syntax.literals import find_literals, find_numbers
from ..syntax.words import fingerprint, pieces


def fault(source: str, text: str) -> str | None:
    """Why `text` cannot be offered as a paraphrase of `source`, or None."""
    if fingerprint(text) == fingerprint(source):
        return "copy"
    before, after = len(pieces(source)), len(pieces(text))
    if not after or not 0.7 * before - 1 <= after <= 1.4 * before + 3:
        return "length_changed"
    if Counter(find_literals(text)) != Counter(find_literals(source)) or (
        "\ufffd" in text and "\ufffd" not in source
    ):
        return "literal_changed"
    if set(find_numbers(text)) != set(find_numbers(source)):
        return "number_changed"
    return None
