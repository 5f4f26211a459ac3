"""Literals, the strings that a rewrite must copy whole: placeholders, addresses and the like.

>>> find_literals("Send {name} the file report.pdf for $40.")
['{name}', 'report.pdf', '$40']
"""

import re

from spacy.tokens import Span

_PICTURE = r"[\u231a-\u23ff\u2600-\u27bf\u2b05-\u2b55\U0001f000-\U0001faff]"
_MODIFIER = r"[\ufe0f\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
EMOJI = rf"{_PICTURE}(?:{_MODIFIER}|\u200d{_PICTURE})*+"  # A modifier is a picture too.
EMOJI_RUN = re.compile(rf"{EMOJI}(?:[^\S\n]*{EMOJI})*+")
EMOTICON = r"(?<!\w)(?:[:;=]-?[()DPp]+|<3)(?!\w)"

_LITERAL = re.compile(
    r"""
      ``[^`\n].{0,200}?`` | `[^`\n]+`                 # inline code
    | !?\[[^\[\]\n]*\](?:\([^()\n]*\)|\[[\w -]*\])    # Markdown link
    | \[\^\w+\]                                       # footnote mark
    | (?<![\w*])\*{1,3}[^\s*][^*\n]*(?<!\s)\*{1,3}    # emphasis
    | (?<!\w)_{1,2}[^\s_][^_\n]*(?<!\s)_{1,2}(?!\w) | ~~[^~\n]+~~
    | <(?:a|b|i|u|em|strong|code|span)\b[^<>\n]*>[^<>\n]*</\w+>
    | \$?\{\{?\s?[\w.:!-]*\s?\}\}?                    # {city}, {{ name }}, ${HOME}
    | \[[A-Z][A-Z0-9_ ]*\]                            # [NAME]
    | </?[A-Za-z_][\w-]*/?>                           # <user>
    | (?<![\w%])%(?:\(\w+\)|\d+\$)?(?:\.\d+)?[sdf]\b  # %s, %(name)s, %.2f
    | \b(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]
    | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+        # e-mail address
    | (?<!\w)[@\#][A-Za-z]\w+                         # handle, hashtag
    | (?<![\w/\\.~])(?:~|\.\.?|[A-Z]:)?[/\\][\w.-]*\w(?:[/\\][\w.-]*\w)*  # path
    | (?<![\w.])[^\W\d][\w.]*\([^\s()]*\)(?<!\(s\))   # call
    | (?<![\w./-])\w[\w/-]+(?:\.[a-z][a-z0-9]+)+\b    # file name, domain
    | (?<![\w-])--?[a-z][\w-]*(?:=\w+)?               # command-line flag
    | \b[^\W_]+(?:_[^\W_]+)+\b                        # snake_case
    | \bv?\d+(?:\.\d+){2,}\b | \bv\d+(?:\.\d+)*\b     # version
    | [$€£¥₹]\d+(?:[.,]\d+)*                          # price
    | """
    + f"{EMOJI} | {EMOTICON}",
    re.VERBOSE,
)
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_JOINERS = {"-", "/", "–", "&"}


def find_literals(text: str) -> list[str]:
    """Return the literals of a text, in order."""
    return _LITERAL.findall(text)


def literal_places(text: str) -> list[tuple[int, int]]:
    """Return the character range of each literal."""
    return [match.span() for match in _LITERAL.finditer(text)]


def without_literals(text: str) -> str:
    """Return the text with a space in place of each literal."""
    return _LITERAL.sub(" ", text)


def find_numbers(text: str) -> list[str]:
    """Return the numbers that a text writes in digits, in order."""
    return _NUMBER.findall(text)


def literal_tokens(sentence: Span) -> list[range]:
    """Return, for each literal, the indices of the tokens that it touches."""
    offset = sentence.start_char
    ranges = []
    for match in _LITERAL.finditer(sentence.text):
        span = sentence.doc.char_span(
            offset + match.start(), offset + match.end(), alignment_mode="expand"
        )
        if span is not None:
            ranges.append(range(span.start - sentence.start, span.end - sentence.start))
    return ranges


def glued_tokens(sentence: Span) -> set[int]:
    """Return the indices of the tokens that must stay directly after their predecessor.

    These are called glued. They lie inside a literal, a hyphenated word or a contraction.
    """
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
