"""Which texts can be compared, and what a caller is told about the others.

A text is refused if it is empty, invalid or too long. It is unreadable if it is mostly in another
script than Latin, or has only emoji. To the models all such characters look much alike, so two
unrelated Chinese questions would score high.

>>> fault("  "), fault("Hello.")
('empty', None)
>>> can_be_judged("I love it 😀", "I love it 😡")
False
"""

import re

import regex

from ..results import TextFault

MAX_WORDS, MAX_CHARACTERS, MAX_SUBWORDS = 200, 1500, 512
UNREADABLE: TextFault = "unreadable"

_SURROGATE = re.compile("[\ud800-\udfff]")
_EMOJI = r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\u20e3]"
_OTHER_LETTER = r"[\p{L}\p{Nd}--[\p{Latin}\p{Common}]]"
_UNREAD = regex.compile(rf"{_EMOJI}|{_OTHER_LETTER}[{_OTHER_LETTER}\p{{M}}]*", regex.V1)
_OTHER = regex.compile(_OTHER_LETTER, regex.V1)
_READ = regex.compile(r"\p{Latin}|[0-9](?!\ufe0f?\u20e3)")  # A digit on a keycap emoji is not read.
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


def fault(text: str | None) -> TextFault | None:
    """Return why a text is refused, if it is. A run of white space counts as one character."""
    if text is None:
        return "invalid"
    words = text.split(maxsplit=MAX_WORDS)
    if len(words) > MAX_WORDS or len(" ".join(words)) > MAX_CHARACTERS:
        return "too_long"
    return "empty" if not words else "invalid" if _SURROGATE.search(text) else None


def describe(code: str, subject: str) -> str:
    """Return a message about `subject` that explains a verdict's status and names the remedy."""
    return f"{subject} {_MESSAGES[code]}"


def unread_parts(text: str) -> list[str]:
    """Return the text's emoji and its words in other scripts, in order."""
    return [] if text.isascii() else list(_UNREAD.findall(text))


def is_readable(text: str) -> bool:
    """Return whether the text has Latin letters or digits, and more of them than other letters."""
    return len(_READ.findall(text)) > len(_OTHER.findall(text))


def can_be_judged(first: str, second: str) -> bool:
    """Return whether a score would mean anything for these two tidied texts.

    It would not if either is unreadable, or if one has an unread part in place of another. Equal
    texts need no reading.
    """
    if first == second:
        return True
    first_parts, second_parts = set(unread_parts(first)), set(unread_parts(second))
    return (
        is_readable(first)
        and is_readable(second)
        and (first_parts <= second_parts or second_parts <= first_parts)
    )
