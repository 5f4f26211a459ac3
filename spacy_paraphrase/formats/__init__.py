"""The file formats that the commands and training read and write.

Each format is a `Source` (see base.py), which turns a file into `Record`s and back.

`_SOURCES` lists them, and every command knows each by its extension and by --format.
CONTRIBUTING.md has the steps for a new one.

>>> format_of(Path("train.ndjson.gz"))
'jsonl'
"""

from pathlib import Path

from ..errors import SettingError
from .base import Source, extension
from .conll import Conll, Conllu, Iob
from .delimited import Csv, Tsv
from .docbin import Docs
from .excel import Excel
from .json_rows import JsonArray, JsonLines
from .plain import PlainText
from .rasa import Rasa

_SOURCES = PlainText, Csv, Tsv, Excel, JsonLines, JsonArray, Docs, Conll, Iob, Conllu, Rasa
FORMATS: dict[str, type[Source]] = {source.format: source for source in _SOURCES}

_ALIASES = {alias: source.format for source in _SOURCES for alias in source.aliases}

# Formats that go by each other's names, so that only a file's content tells them apart.
JSON, TAGGED = ("jsonl", "json"), ("conll", "iob", "conllu")


def format_of(path: Path | None, named: str | None = None) -> str:
    """Return the format that is `named`, or else that of the file's extension."""
    given = named or (extension(path) if path else "")
    name = given.lower().lstrip(".")
    if (format := _ALIASES.get(name, name)) not in FORMATS:
        subject = f"--format {named}" if named else f"The extension of '{path}'"
        raise SettingError(
            f"{subject} is unknown. The formats are {', '.join(FORMATS)}: save the file as one "
            "of them, or name an input's with --format. `generate` also rewords md and prose."
        )
    return format


def output_format(path: Path, source_format: str) -> str:
    """Return the format in which a source is written to a file of this name."""
    if extension(path) == ".xlsm":
        raise SettingError(f"'{path.name}' would need macros, which are not kept. Name it .xlsx.")
    format = format_of(path)
    if format == "json" and source_format != "json":
        return "jsonl"
    return source_format if format in TAGGED and source_format in TAGGED else format
