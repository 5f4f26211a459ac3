"""Strings that a rewrite must copy whole: placeholders, addresses, versions and the like."""

import re

from spacy.tokens import Span

_LITERAL = re.compile(
    r"""
      `[^`\n]+`                                       # inline code
    | \$?\{\{?\s?[\w.:!-]*\s?\}\}?                    # {city}, {{ name }}, ${HOME}
    | \[[A-Z][A-Z0-9_ ]*\]                            # [NAME]
    | </?[A-Za-z_][\w-]*/?>                           # <user>
    | (?<![\w%])%(?:\(\w+\)|\d+\$)?(?:\.\d+)?[sdf]\b  # %s, %(name)s, %.2f
    | \b(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]
    | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+        # e-mail address
    | (?<!\w)[@\#][A-Za-z]\w+                         # handle, hashtag
    | \b[^\W_]+(?:_[^\W_]+)+\b                        # snake_case
    | \bv?\d+(?:\.\d+){2,}\b | \bv\d+(?:\.\d+)*\b     # version
    | [$€£¥₹]\d+(?:[.,]\d+)*                          # price
    | [\u2600-\u27bf\U0001f300-\U0001faff]            # emoji
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_JOINERS = {"-", "/", "–", "&"}


def find_literals(text: str) -> list[str]:
    """The literals of a text, in order."""
    return _LITERAL.findall(text)


def find_numbers(text: str) -> list[str]:
    """The numbers that a text writes in digits, in order."""
    return _NUMBER.findall(text)


def literal_tokens(sentence: Span) -> list[range]:
    """For each literal, the indices of the tokens that it touches."""
    offset = sentence.start_char
    found = []
    for match in _LITERAL.finditer(sentence.text):
        span = sentence.doc.char_span(
            offset + match.start(), offset + match.end(), alignment_mode="expand"
        )
        if span is not None:
            found.append(range(span.start - sentence.start, span.end - sentence.start))
    return found


def glued_tokens(sentence: Span) -> set[int]:
    """Indices of the tokens that must stay directly after their predecessor."""
    glued = {i for tokens in literal_tokens(sentence) for i in tokens[1:]}
    for i in range(1, len(sentence)):
        left, right = sentence[i - 1], sentence[i]
        if not left.whitespace_ and (
            left.text in _JOINERS
            or right.text in _JOINERS
            or right.text == "%"
            or right.norm_ == "not"
            or (left.text[-1].isalnum() and right.text[0].isalnum())
        ):
            glued.add(i)
    return glued
