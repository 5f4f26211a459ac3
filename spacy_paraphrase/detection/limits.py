"""Which texts can be compared."""

import re

MAX_WORDS, MAX_CHARACTERS, MAX_SUBWORDS = 200, 1500, 512
UNREADABLE = "unreadable"

_SURROGATE = re.compile("[\ud800-\udfff]")
_MESSAGES = {
    "empty": "is empty. Give a text with something in it.",
    "too_long": (
        f"is over the limit of {MAX_WORDS} words, {MAX_CHARACTERS:,} characters or "
        f"{MAX_SUBWORDS} subword tokens (an emoji takes one or more), or has a sentence too long "
        "for the AMR parser's `max_tokens`. Compare it in parts."
    ),
    "invalid": "is no valid text. Give a Doc, a Span, or a string with no lone surrogate in it.",
    UNREADABLE: (
        "is in another script than Latin or has no words, or differs from the other text in such "
        "words or in emoji. The models cannot read that. Give English text."
    ),
}


def fault(text: str | None) -> str | None:
    """Why a text cannot be compared, if it cannot. A run of white space counts as one character."""
    if text is None:
        return "invalid"
    words = text.split(maxsplit=MAX_WORDS)
    if len(words) > MAX_WORDS or len(" ".join(words)) > MAX_CHARACTERS:
        return "too_long"
    return "empty" if not words else "invalid" if _SURROGATE.search(text) else None


def describe(code: str, subject: str) -> str:
    return f"{subject} {_MESSAGES[code]}"
