"""The blocks of a Markdown text that are not prose."""

import re
from collections.abc import Iterator

_VERBATIM = re.compile(
    r"""
      \A---[ \t]*\r?\n(?:[\w-]+:.*\n)(?:.*\n)*?---[ \t]*\r?$                   # front matter
    | ^[ \t>]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*$(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)  # fenced code
    | (?<=\n\n)(?:(?:[ ]{4}|\t)(?![ \t]*(?:[-*+]|\d+[.)])\s).*\n?)+            # indented code
    | ^[ \t]*\|.*\|[ \t]*\r?$                                                  # table row
    | ^[^|\n]*\|.*\n[ \t:-]*-[ \t:]*\|[ \t|:-]*\r?$(?:\n[^|\n]*\|.*)*          # table, no border
    | ^[ \t]*(?:=+|-{2,}|[*_]{3,})[ \t]*\r?$                                   # rule, underline
    | ^[ ]{0,3}\[[^\]\n]+\]:[ \t]*\S+.*                                        # link definition
    | ^[ \t]*<!--(?s:.*?)(?:-->|\Z)
    | ^[ \t]*</?(?:div|p|table|img|details|summary|h\d|br|hr|pre|ul|ol|li)\b.*
    """,
    re.MULTILINE | re.VERBOSE,
)
_HARD_BREAK = re.compile(r"(?<=\S)(?:[ ]{2,}|\\)\r?\n")


def verbatim_blocks(text: str) -> Iterator[tuple[int, int]]:
    """The character ranges of code, tables, rules and the like, and of hard line breaks."""
    for pattern in (_VERBATIM, _HARD_BREAK):
        yield from (match.span() for match in pattern.finditer(text))
