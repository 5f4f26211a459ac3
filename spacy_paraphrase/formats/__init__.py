"""The files that the commands read and write. Each format turns a file into `Record`s."""

import re
from itertools import islice
from pathlib import Path

from ..errors import SettingError
from .base import Source
from .conll import Conll, is_tagged
from .delimited import Csv, Tsv
from .docbin import Docs
from .excel import Excel
from .jsonl import JsonLines
from .labels import LabelledSource
from .lines import extension
from .plain import PlainText
from .rasa import Rasa

FORMATS: dict[str, type[LabelledSource]] = {
    source.format: source for source in (PlainText, Csv, Tsv, Excel, JsonLines, Docs, Conll, Rasa)
}
_ALSO = {"": "txt", "text": "txt", "tab": "tsv", "xlsm": "xlsx", "excel": "xlsx"}
_ALSO |= {"ndjson": "jsonl", "json": "jsonl", "docbin": "spacy", "yml": "rasa", "yaml": "rasa"}
_ALSO |= dict.fromkeys(["bio", "iob", "iob2", "conll2003"], "conll")


def format_of(path: Path | None, named: str | None = None) -> str:
    """The format that is `named`, or else that of the file's extension."""
    given = named or (extension(path) if path else "")
    found = given.lower().lstrip(".")
    if (found := _ALSO.get(found, found)) not in FORMATS:
        subject = f"--format {named}" if named else f"The extension of '{path}'"
        raise SettingError(
            f"{subject} is unknown. The formats are {', '.join(FORMATS)}: save the file as one "
            "of them, or name an input's with --format."
        )
    return found


def recognised(plain: Source) -> str:
    """Tables and CoNLL are often named .txt, and a pipe has no name at all."""
    top = [line.strip() for line in islice(filter(str.strip, plain.lines()), 20)]
    if not top:
        return "txt"
    if re.fullmatch(r'\{\s*"[^"]+"\s*:.*\}', top[0]):
        return "jsonl"
    for format, separator in (("tsv", "\t"), ("csv", ",")):
        names = top[0].split(separator)
        if len(names) > 1 and max(len(x.split()) for x in names) < 3 and plain.reading.find(names):
            return format
    return "conll" if plain.reading.width == 1 and is_tagged(top) else "txt"
