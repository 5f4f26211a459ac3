"""Which texts can be compared.

What the models cannot read: other scripts than Latin, and emoji.

To them all such characters look much alike, so two unrelated Chinese questions would score high.
"""

import re

import regex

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


_EMOJI = r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\u20e3]"
_OTHER_LETTER = r"[\p{L}\p{Nd}--[\p{Latin}\p{Common}]]"
_UNREAD = regex.compile(rf"{_EMOJI}|{_OTHER_LETTER}[{_OTHER_LETTER}\p{{M}}]*", regex.V1)
_OTHER = regex.compile(_OTHER_LETTER, regex.V1)
_READ = regex.compile(r"\p{Latin}|[0-9](?!\ufe0f?\u20e3)")  # but no digit on a keycap emoji


def unread_parts(text: str) -> list[str]:
    """Return the text's emoji and its words in other scripts, in order."""
    return [] if text.isascii() else list(_UNREAD.findall(text))


def is_readable(text: str) -> bool:
    """Say whether the text has Latin letters or digits, and more of them than other letters."""
    return len(_READ.findall(text)) > len(_OTHER.findall(text))


def can_be_judged(first: str, second: str) -> bool:
    """Say whether a score would mean anything for these two tidied texts.

    It would not if either is unreadable, or if one has an unread part in place of another.
    Equal texts need no reading.
    """
    if first == second:
        return True
    own, theirs = set(unread_parts(first)), set(unread_parts(second))
    return is_readable(first) and is_readable(second) and (own <= theirs or theirs <= own)
