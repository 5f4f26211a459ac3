"""A line of Markdown as its reader sees it, and the way back.

Links and emphasis are shown as their words, so that a model reads an ordinary sentence. Inline
code keeps its backticks. Each of the three is a `Mark`, which must be put back as it was written.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_PAIRED = {"em", "strong", "s"}  # the tags whose source is only their `markup`


class Mark(NamedTuple):
    """The characters of the shown text from `start` to `end` stand for `source`."""

    start: int
    end: int
    source: str


def _end_of_token(line: str, start: int, parser: "MarkdownIt", references: Any) -> int:
    from markdown_it.rules_inline import StateInline

    state = StateInline(line, parser, references, [])
    state.pos = start
    parser.inline.skipToken(state)
    return state.pos


def _pieces(line: str, parser: "MarkdownIt", references: Any) -> Iterator[tuple[str, str, bool]]:
    """Yield the source of each outermost element, what it shows, and whether it is a mark.

    The parser's inline tokens have no offsets, so the line is walked beside them.
    """
    start = end = links = depth = 0
    shown = ""
    for token in parser.inline.parse(line, parser, references, []):
        token_start = end
        if links:
            pass
        elif token.type == "text" or token.tag in _PAIRED:
            end += len(token.markup or token.content)
        else:
            end = _end_of_token(line, end, parser, references)
        if token.type == "code_inline":
            shown += line[token_start:end] if not links else f"`{token.content}`"
        elif not token.nesting:
            shown += token.content
        links += token.nesting * (token.tag == "a")
        depth += token.nesting
        if not depth:
            is_mark = bool(shown.strip()) and (token.nesting < 0 or token.type == "code_inline")
            yield line[start:end], shown.strip() if is_mark else line[start:end], is_mark
            start, shown = end, ""


def without_markup(line: str, parser: "MarkdownIt", references: Any) -> tuple[str, list[Mark]]:
    """Return the text that a line shows, and its marks. A mark takes in the word that it touches.

    `references` is the parser's environment for the whole page, which has its link definitions.
    """
    text, marks, is_open = "", list[Mark](), False
    for source, shown, is_mark in _pieces(line, parser, references):
        for part in [source] if is_mark else re.findall(r"\w+|\W", source):
            start, is_word = len(text), part[0].isalnum()
            if is_open and (is_mark or is_word):
                start, _, before = marks.pop()
            elif is_mark and (touched := re.search(r"\b\w+$", text[-100:])):
                start, before = start - len(touched[0]), touched[0]
            else:
                before = ""
            text += shown if is_mark else part
            if is_open := is_mark or (is_open and is_word):
                marks.append(Mark(start, len(text), before + part))
    return text, marks


def with_markup(text: str, marks: Sequence[Mark]) -> list[tuple[str, bool]]:
    """Return a text's source in pieces, each with whether it is a mark."""
    pieces, done = [], 0
    for mark in sorted(marks):
        pieces += [(text[done : mark.start], False), (mark.source, True)]
        done = mark.end
    return [*pieces, (text[done:], False)]
