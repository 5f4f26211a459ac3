"""From a command's arguments to the source that it reads."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from os.path import isfile
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import DataError, SettingError
from ..formats import FORMATS, format_of, output_format
from ..formats.base import (
    MAX_CHARACTERS,
    SURROGATE,
    TEXT_NAMES,
    Reading,
    Source,
    TextFile,
    extension,
)
from ..formats.plain import Arguments
from ..formats.recognition import recognised
from ..formats.writing import check_output
from .options import Input, Output
from .terminal import note

Names = Sequence[tuple[str, ...]]


def with_file(input_options: Input, file: Path | None) -> Input:
    """Return the options with this file as the input, for commands that take it as an argument."""
    if file and input_options.input:
        raise SettingError(f"Both '{file}' and --input name the input. Give one.")
    return replace(input_options, input=file or input_options.input)


def check_written_back(source: Source, input_options: Input, output: Output) -> None:
    """Refuse an output whose extension is that of another format than the source's."""
    if not output.path:
        return
    if output.json:
        raise SettingError("Here --json is for standard output. Leave it out, or --output.")
    input_suffix, output_suffix = (
        extension(input_options.input) if input_options.input else "",
        extension(output.path),
    )
    is_named_alike = output_suffix in (input_suffix, "") and output_suffix != ".xlsm"
    if not is_named_alike and output_format(output.path, source.format) != source.format:
        raise SettingError(
            f"The output has the format of {source.name}, {source.format}. Give "
            f"'{output.output}' the same extension."
        )
    check_output(source, source.format)


def _reading(input_options: Input, names: Names) -> Reading:
    """Return the settings for reading, from the options and the text columns' usual names."""
    width = len(names[0])
    if (
        input_options.column
        and not len(input_options.column) == len(set(input_options.column)) == width
    ):
        raise SettingError(f"Give --column {'twice, for two columns' if width == 2 else 'once'}.")
    separator = "\t" if input_options.separator in ("tab", "\\t") else input_options.separator
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise SettingError(f"--separator is {separator!r}. Give one character, or the word tab.")
    usual = [("1", "2")[:width]] if input_options.no_header else names
    wanted = [tuple(input_options.column)] if input_options.column else usual
    return Reading(
        wanted,
        input_options.encoding,
        separator,
        input_options.sheet,
        not input_options.no_header,
        bool(input_options.column),
    )


def _arguments(texts: Sequence[str], copy: Path, names: Names) -> Arguments:
    for text in texts:
        if SURROGATE.search(text):
            raise SettingError("A text is not valid in this terminal's encoding. Use UTF-8.")
        if len(text) <= MAX_CHARACTERS and isfile(text):  # noqa: PTH113 - it never raises
            note(f"'{text}' is taken as a text. To read that file, give --input {text}")
    copy.write_text(repr(list(texts)), encoding="utf-8")  # by which a job knows its input
    width = len(names[0])
    rows = [list(texts[i : i + width]) for i in range(0, len(texts), width)]
    return Arguments(copy, Reading(names), rows)


@contextmanager
def open_source(
    input_options: Input, output: Output, texts: Sequence[str] = (), names: Names = TEXT_NAMES
) -> Iterator[Source]:
    """Give the source for a command's texts, its input file or its standard input.

    The source reads a temporary copy, so a pipe can be read twice and a file may change meanwhile.
    """
    path = None if str(input_options.input) == "-" else input_options.input
    if texts and input_options != Input():
        raise SettingError("Texts and options for an input file were both given. Give only one.")
    if not texts and not input_options.input and sys.stdin.isatty():
        raise SettingError("There is no input. See --help, name a file with --input, or pipe one.")
    if path and path.resolve() == output.path:
        raise SettingError(f"'{path}' is both the input and the output. Name another output.")
    name, reading = f"'{path}'" if path else "Standard input", _reading(input_options, names)
    with TemporaryDirectory(prefix="spacy-paraphrase-") as folder:
        copy = Path(folder) / "input"
        if texts:
            yield _arguments(texts, copy, names)
            return
        try:
            file = path.open("rb") if path else nullcontext(sys.stdin.buffer)
            with file as original, copy.open("wb") as target:
                shutil.copyfileobj(original, target)
        except OSError as error:
            raise DataError(
                f"Cannot read {name} ({error.strerror}). Check the path, and the room in {folder}."
            ) from None
        format = named = format_of(path, input_options.format)
        if not (input_options.format and named == "txt"):
            format = recognised(TextFile(copy, name, input_options.encoding, True), named, reading)
        if named == "txt" != format:
            note(f"{name} is read as {format}. For a text on each line, give --format txt.")
        if format == "txt" and (input_options.column or input_options.separator):
            format = "tsv"
        yield FORMATS[format](copy, name, reading)
