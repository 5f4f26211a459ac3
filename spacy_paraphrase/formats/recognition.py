"""Telling a text file's format by its first lines, where its name leaves that open."""

import json
import re
from itertools import islice

from . import JSON, TAGGED
from .base import Reading, TextFile
from .conll import is_conll, is_conllu, is_iob
from .tables import is_label

_OBJECT = re.compile(r'\{\s*"[^"]+"\s*:.*\}')
_ARRAY_OF_OBJECTS = re.compile(r'\[\s*\{\s*"[^"]+"\s*:')
_LINES = 50  # that are read to tell the format


def _is_array(top: list[str]) -> bool:
    """Say whether JSON is one array.

    A line of JSON Lines may be a list too, but then it is whole and other lines follow it.
    """
    if not top or top[0][0] in '{"':
        return False
    if top[0][0] != "[":  # a remark, which the array's reader will name
        return any(line == "[" or line.startswith("[{") for line in top)
    try:
        first = json.loads(top[0])
    except (ValueError, RecursionError):
        return True
    return len(top) == 1 and [type(part) for part in first] != [str, dict]


def _tagged(top: list[str], default: str) -> str:
    if is_conllu(top):
        return "conllu"
    return "iob" if is_iob(top) else "conll" if is_conll(top) else default


def _is_table(top: list[str], separator: str, reading: Reading) -> bool:
    """Say whether the lines are a header and its rows.

    A text such as "Sorry, question" is no header, since most lines below it lack the separator.
    """
    names = [name.strip(' "') for name in top[0].split(separator)]
    is_header = len(names) > 1 and all(map(is_label, names)) and bool(reading.find(names))
    below = [separator in line for line in top[1:]]
    return is_header and reading.header and 2 * sum(below) >= len(below)


def _of_plain_text(top: list[str], reading: Reading) -> str:
    """Return the real format of what is named .txt or comes from a pipe, and so may be anything."""
    if not top:
        return "txt"
    if _OBJECT.fullmatch(top[0]):
        return "jsonl"
    if _ARRAY_OF_OBJECTS.match("".join(top[:3])):
        return "json"
    for format, separator in (("tsv", "\t"), ("csv", ","), ("csv", ";")):
        if _is_table(top, separator, reading):
            return format
    return _tagged(top, "txt") if reading.width == 1 else "txt"


def recognised(file: TextFile, format: str, reading: Reading) -> str:
    """Return the format that a file has, given the one that its name suggests."""
    if format not in ("txt", *JSON, *TAGGED):
        return format
    top = list(islice(filter(None, map(str.strip, file.lines())), _LINES))
    if format in JSON:
        return "json" if _is_array(top) else "jsonl"
    if format in TAGGED:
        return _tagged(top, "conllu" if format == "conllu" else "conll")
    return _of_plain_text(top, reading)
