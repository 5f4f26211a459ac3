"""What converters yield: rows in the data folder's formats, and rows that they leave out."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...syntax.typography import plain

_INVISIBLE = str.maketrans("", "", "\u200b\ufeff")


class Row(NamedTuple):
    """`record` is written to `file`, and holds the sentences `texts`. `dropped` says why not."""

    file: str
    texts: Sequence[str]
    record: bytes
    dropped: str = ""


def required(text: str) -> str:
    """The text without the space around it. Call this while the reader is at the text's row."""
    if not text.strip():
        raise ValueError("a text is empty")
    return text.strip()


def dropped(file: str, reason: str) -> Row:
    return Row(file, (), b"", reason)


def record(file: str, **fields: Any) -> Row:
    """A line of JSON, with its sentences under "texts", "text", or "text1" and "text2"."""
    texts = fields.get("texts") or [fields[k] for k in ("text", "text1", "text2") if k in fields]
    line = json.dumps(fields, ensure_ascii=False)
    return Row(file, list(map(required, texts)), f"{line}\n".encode())


def group(file: str, name: str, texts: Iterable[str], machine: Iterable[str] = ()) -> Row:
    """Texts that mean the same, without those that repeat one but for case and punctuation."""
    distinct: dict[str, tuple[str, bool]] = {}
    for written, human in ((texts, True), (machine, False)):
        for text in map(required, written):
            if words := " ".join(re.findall(r"\w+", text.lower())):
                distinct.setdefault(words, (plain(text.translate(_INVISIBLE)), human))
    if len(distinct) < 2:
        return dropped(file, "no_paraphrase")
    kept, by_human = zip(*distinct.values(), strict=True)
    return record(file, id=name, texts=kept, human=by_human)


def graph(file: str, name: str, sentence: str, penman: str, **fields: str) -> Row:
    sentence = required(sentence).replace("\n", " ")
    if not penman.strip():
        raise ValueError("the sentence has no graph")
    comments = {"id": name, "snt": sentence, **fields}
    head = "".join(f"# ::{key} {value}\n" for key, value in comments.items())
    return Row(file, [sentence], f"{head}{penman.strip()}\n\n".encode())
