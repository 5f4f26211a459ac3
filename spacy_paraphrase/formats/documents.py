"""Markdown and plain documents. A row is a stretch of prose, and all else is written as it was."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import IO, Any, Literal, NamedTuple

from .base import Copy, Offsets, Record, Source, TextFile, extension
from .markup import Line, Mark, page_width, rewrapped, with_markup, without_markup, wrapped_runs

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[ \t]*\S)(?:.*\n)*?(?:\1|\.\.\.)[ \t]*\n")
_PROGRAM = re.compile(r"\{%|\{\{[<%]|\$\$|>>> |(?:import|export) .*(?:from ['\"]|=)")
_HEADING, _FENCE = re.compile(r"#{1,6} \S"), re.compile(r"```[\w+-]*$")
_OPAQUE = {"html_inline", "image"}
_CODE_INDENT = 4
_SAMPLE = 200  # the lines that are read to recognise a document
_WRAPPED_WIDTH = 50  # a line with fewer characters is no sign of wrapping


class _Prose(NamedTuple):
    """A run of wrapped lines that begins at index `start`, with the `text` that they show.

    `place` is "item" at the start of a list item, "middle" after a line that ends no sentence, and
    otherwise "start".
    """

    start: int
    lines: list[Line]
    text: str
    marks: list[Mark]
    place: Literal["start", "item", "middle"]


def _joined(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines)


def _indent(line: str) -> int:
    return len(line.expandtabs(_CODE_INDENT)) - len(line.expandtabs(_CODE_INDENT).lstrip(" "))


class Markdown(Source):
    """A document in CommonMark, with tables, strikethrough and front matter."""

    format = "md"
    disabled_rules: tuple[str, ...] = ()

    def open(self) -> None:
        from markdown_it import MarkdownIt

        self.columns = ["line", "text"]
        self._lines = list(self.file.verbatim_lines())
        self._parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        self._parser.disable(list(self.disabled_rules))
        self._references: dict[str, Any] = {}
        runs = (
            prose for start, end, _ in self._paragraphs() for prose in self._prose_in(start, end)
        )
        self._prose = {prose.start + 1: prose for prose in runs}
        self._width = page_width(prose.lines for prose in self._prose.values())

    @property
    def text(self) -> str:
        """The whole document, with its markup."""
        return "".join(self.file.lines())

    def _paragraphs(self) -> Iterator[tuple[int, int, bool]]:
        """Yield the lines of each paragraph that may change, and whether it is in a list.

        A quotation is someone else's words, and HTML may hold anything.
        """
        text = self.text
        if front := _FRONT_MATTER.match(text):
            text = "\n" * front[0].count("\n") + text[front.end() :]
        quotes = lists = 0
        for token, inline in pairwise(self._parser.parse(text, self._references)):
            quotes += token.nesting * (token.tag == "blockquote")
            lists += token.nesting * (token.tag == "li")
            is_opaque = any(child.type in _OPAQUE for child in inline.children or ())
            if token.type == "paragraph_open" and token.map and not (quotes or is_opaque):
                yield token.map[0], token.map[1], bool(lists)

    def _shown(self, lines: Iterable[Line]) -> tuple[str, list[Mark]]:
        return without_markup(_joined(lines), self._parser, self._references)

    def _prose_in(self, start: int, end: int) -> list[_Prose]:
        """Return a paragraph's runs of prose, or none if it cannot safely be reworded."""
        lines, runs = list(map(Line.of, self._lines[start:end])), list[_Prose]()
        if any(_PROGRAM.match(line.text) for line in lines):
            return []
        for run in wrapped_runs(lines):
            is_whole = not runs or runs[-1].lines[-1].ends_a_sentence
            place: Literal["start", "item", "middle"] = (
                "item" if run[0].prefix.strip() else "start" if is_whole else "middle"
            )
            runs.append(_Prose(start, run, *self._shown(run), place))
            start += len(run)
        if len(runs) > 1:  # A mark must not reach over a break that stays.
            sources = [mark.source for prose in runs for mark in prose.marks]
            if sources != [mark.source for mark in self._shown(lines)[1]]:
                return []
        return [prose for prose in runs if prose.text.strip()]

    def read(self) -> Iterator[Record]:
        done = 0
        for line, prose in self._prose.items():
            yield Record(done + 1, raw="".join(self._lines[done : prose.start]), row=False)
            done = prose.start + len(prose.lines)
            raw = "".join(self._lines[prose.start : done])
            yield Record(line, {"line": line, "text": prose.text}, raw)
        yield Record(done + 1, raw="".join(self._lines[done:]), row=False)

    def spans(self, record: Record) -> list[Offsets]:
        return [(mark.start, mark.end) for mark in self._prose[record.line].marks]

    def example(self, record: Record) -> dict[str, Any]:
        return super().example(record) | {"place": self._prose[record.line].place}

    def copy(self, record: Record, paraphrase: Any) -> Record:
        new, prose = Copy(*paraphrase), self._prose[record.line]
        if new.text == prose.text:
            return record
        marks = [Mark(*span, old.source) for span, old in zip(new.spans, prose.marks, strict=True)]
        raw = rewrapped(prose.lines, with_markup(new.text, marks), self._width)
        return Record(record.line, record.fields | {"text": new.text}, raw)

    def write(self, records: Iterable[Record], file: IO[bytes]) -> None:
        if self.file.codec() in ("utf-8-sig", "utf-16"):
            file.write(codecs.BOM_UTF8)
        super().write(records, file)


class PlainDocument(Markdown):
    """Paragraphs between blank lines. Only a block that is indented beyond the rest is code."""

    format = "prose"
    disabled_rules = ("code", "html_block", "html_inline")

    def _paragraphs(self) -> Iterator[tuple[int, int, bool]]:
        margin = median([_indent(line) for line in self._lines if line.strip()] or [0])
        for start, end, in_list in super()._paragraphs():
            if in_list or min(map(_indent, self._lines[start:end])) < margin + _CODE_INDENT:
                yield start, end, in_list


DOCUMENTS = {source.format: source for source in (Markdown, PlainDocument)}


def named_document(path: Path | None, named: str | None = None) -> str | None:
    """Return the format of a document that is `named`, or else that of the file's extension."""
    given = (named or (extension(path) if path else "")).lower().lstrip(".")
    given = "md" if given == "markdown" else given
    return given if given in DOCUMENTS else None


def recognised_document(file: TextFile) -> str | None:
    """Return the format of a text file that is plainly a document, and no list of texts.

    Markdown shows in a code fence, or in a heading above a blank line. In prose, a sentence that
    began with a capital goes on in lower case after a long line, and ends with a stop.
    """
    lines = [line.strip() for line in islice(file.lines(), _SAMPLE)]
    has_heading = any(_HEADING.match(line) and not after for line, after in pairwise(lines))
    if has_heading or sum(bool(_FENCE.match(line)) for line in lines) > 1:
        return "md"
    blocks = [block.split("\n") for block in re.split(r"\n\n+", "\n".join(lines).strip())]
    wraps = breaks = 0
    for block in blocks:
        if block[0][:1].isupper() and any(Line.of(line).ends_a_sentence for line in block[1:]):
            for line, after in pairwise(block):
                if not Line.of(line).ends_a_sentence:
                    breaks += 1
                    wraps += len(line) >= _WRAPPED_WIDTH and after[:1].islower()
    return "prose" if 2 * wraps > breaks else None
