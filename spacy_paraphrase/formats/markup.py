"""The way from a Markdown paragraph to the text that its reader sees, and back.

Links and emphasis are shown as their words, so that a model reads an ordinary sentence. Inline code
keeps its backticks. Each of the three is a `Mark`, which must be put back as it was written.

The line breaks that an author chose stay. Those that only wrap are removed, and the new text is
wrapped to the page's width.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_PAIRED = {"em", "strong", "s"}  # the tags whose source is only their `markup`
_LINE = re.compile(
    r"([ \t]*(?:(?:[-*+•–]|\d{1,9}[.)]|\(?[a-z]\)|\(\d+\))[ \t]+)*(?:\[[ xX]\] +)?)(.*)", re.DOTALL
)
_STOP = re.compile(r"[.?!][\"'”’)\]*_]*$")
_ABBREVIATION = re.compile(r"\b(?:[A-Z][a-z]?|Mrs|Prof|e\.g|i\.e|vs|cf)\.$")
_DIRECTIVE = re.compile(r"[:!?/]{3}|: |\.\. |\[\^\w+\]:")  # of Markdown's dialects
_OPENS_A_BLOCK = re.compile(r"[-+*_=•–]+$|[#>|<:]|```|~~~|\$\$|\(?(?:\d+|[a-z])[.)]$|\[.*\]:")
_UNBREAKABLE = re.compile("[`\"'<]")  # in code, and in a link's title or address

_SHORT = 40  # A line that could hold the next word within so many characters was not wrapped.
_WIDEST = 1.15  # times the median; a longer line holds something that could not be wrapped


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


class Line(NamedTuple):
    """A line of a page. `prefix` is its indent and list marker, and `ending` its last spaces."""

    prefix: str
    text: str
    ending: str

    @classmethod
    def of(cls, line: str) -> "Line":
        r"""Return a line's three parts.

        >>> Line.of("  - Buy milk.\n")
        Line(prefix='  - ', text='Buy milk.', ending='\n')
        """
        body = line.rstrip(" \t\r\n")
        prefix, text = _LINE.findall(body)[0]
        return cls(prefix, text, line[len(body) :])

    @property
    def width(self) -> int:
        """The number of characters, without the ending."""
        return len(self.prefix + self.text)

    @property
    def ends_a_sentence(self) -> bool:
        """Whether the line ends with a stop that is no abbreviation's."""
        return bool(_STOP.search(self.text[-10:])) and not _ABBREVIATION.search(self.text[-10:])


def _is_wrap(line: Line, following: Line) -> bool:
    """Say whether the break between two lines only wraps the text."""
    if following.prefix.strip() or line.ending.startswith("  ") or line.text.endswith("\\"):
        return False
    if _DIRECTIVE.match(line.text) or _DIRECTIVE.match(following.text):
        return False
    is_short = line.width + len(following.text.partition(" ")[0]) < _SHORT
    return following.text[:1].islower() or not (line.ends_a_sentence or is_short)


def wrapped_runs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Cut a paragraph at the breaks that are to stay, such as those after a sentence."""
    run = [lines[0]]
    for line in lines[1:]:
        if not _is_wrap(run[-1], line):
            yield run
            run = []
        run.append(line)
    yield run


def page_width(runs: Iterable[Sequence[Line]]) -> int | None:
    """Return the width at which a page is wrapped, or None if it is not."""
    widths = [line.width for run in runs for line in run[:-1]]
    limit = _WIDEST * median(widths or [0])
    return max((width for width in widths if width <= limit), default=None)


def _words(pieces: Iterable[tuple[str, bool]]) -> list[str]:
    """Return the stretches between the possible breaks, each with the spaces before it."""
    words = [""]
    for source, is_mark in pieces:
        is_whole = is_mark and _UNBREAKABLE.search(source)
        first, *rest = [source] if is_whole else re.split(r"(?<![ \\])(?= )", source)
        words[-1] += first
        words += rest
    joined = words[:1]
    for word in words[1:]:
        if _OPENS_A_BLOCK.match(word.lstrip(" ")) or _DIRECTIVE.match(word.lstrip(" ")):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def rewrapped(run: Sequence[Line], pieces: Iterable[tuple[str, bool]], width: int | None) -> str:
    """Lay out new text as the run was. `pieces` are its source, each with whether it is a mark."""
    first, last = run[0], run[-1]
    indent = last.prefix if len(run) > 1 else re.sub(r"\S", " ", first.prefix)
    newline = first.ending.lstrip(" \t") or "\n"
    is_wrapped = width is not None and (len(run) > 1 or first.width <= width)
    opening, *words = _words(pieces)
    lines = [first.prefix + opening]
    for word in words:
        if is_wrapped and len(lines[-1] + word) > (width or 0):
            lines.append(indent + word.lstrip(" "))
        else:
            lines[-1] += word
    return newline.join(lines) + last.ending
