"""Cutting text into passages: the stretches that are rewritten, one at a time.

A passage is a sentence without its layout. Blank lines, list markers and heading marks lie between
passages, so a rewrite leaves them where they are. `verbatim_blocks` finds the blocks of a Markdown
text that are no prose at all.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from spacy.pipeline import Sentencizer
from spacy.tokens import Span

from .words import fingerprint

_MARKERS = re.compile(r"^[^\S\n]*(?:(?:[-*+•>]|#{1,6}|\d{1,3}[.)])[^\S\n]+)+(?:\[[ x]\] )?", re.M)
_BREAKS = re.compile(r"\n[^\S\n]*\n|(?<=[.?!:])[^\S\n]*\n")


def trimmed(span: Span) -> Span:
    """Return the span without whitespace tokens at its ends."""
    visible = [token.i for token in span if not token.is_space]
    return span.doc[visible[0] : visible[-1] + 1] if visible else span[:0]


def _sentence_starts(span: Span) -> Iterator[int]:
    if span.doc.has_annotation("SENT_START"):
        yield from (token.i for token in span if token.is_sent_start)
    else:
        doc = span.doc if len(span) == len(span.doc) else span.as_doc()
        starts = Sentencizer().predict([doc])[0]
        yield from (span.start + i for i, starts_here in enumerate(starts) if starts_here)


def passages(span: Span) -> list[Span]:
    """Return the span's passages, in order. Each has a letter or a digit."""
    if not len(span):
        return []
    text, offset = span.text, span.start_char
    layout = bytearray(len(text))
    for match in _MARKERS.finditer(text):
        layout[match.start() : match.end()] = b"\1" * len(match[0])
        line_end = text.find("\n", match.end())
        if "#" in match[0] and line_end >= 0:
            layout[line_end] = 1
    for match in _BREAKS.finditer(text):
        layout[match.end() - 1] = 1

    skipped = {t.i for t in span if any(layout[t.idx - offset : t.idx - offset + len(t)])}
    cuts = {span.start, span.end, *_sentence_starts(span), *skipped, *(i + 1 for i in skipped)}
    stretches = [trimmed(span.doc[a:b]) for a, b in pairwise(sorted(cuts)) if a not in skipped]
    return [passage for passage in stretches if fingerprint(passage.text)]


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
    """Yield the character ranges of code, tables, rules and the like, and of hard line breaks."""
    for pattern in (_VERBATIM, _HARD_BREAK):
        yield from (match.span() for match in pattern.finditer(text))
