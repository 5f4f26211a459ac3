"""How the components keep their results on a Doc: plain data for each passage, in `user_data`.

An entry lies under the key that spaCy would give an extension of the passage's first token. It
therefore survives DocBin, worker processes and `Doc.from_docs`.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import UPGRADE, DataError

FORMAT_VERSION = 2  # It adds `kind` to paraphrases. All other entries keep format 1.

Entry = dict[str, Any]


def store(passage: Span, name: str, version: int = 1, **fields: Any) -> None:
    """Store an entry. `version` is the earliest format that has all of its fields."""
    size = passage.end_char - passage.start_char
    entry = {"version": version, "characters": size, **fields}
    passage.doc.user_data["._.", name, passage.start_char, None] = entry  # type: ignore[index]


def _readable(entry: Entry) -> Entry:
    if entry["version"] > FORMAT_VERSION:
        raise DataError(
            f"This Doc's results have format {entry['version']}, and this release reads up "
            f"to {FORMAT_VERSION}. {UPGRADE}"
        )
    return entry


def _keys(doc: Doc, name: str) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[1:2] == (name,)]


def entries(doc: Doc, name: str) -> list[tuple[int, Entry]]:
    """Return every entry in order, each with the place of its first character."""
    keys = sorted(_keys(doc, name), key=lambda key: key[2])
    return [(key[2], _readable(doc.user_data[key])) for key in keys]


def stored(span: Span, name: str) -> Iterator[tuple[Span, Entry]]:
    """Yield the passages that lie wholly inside the span, with their entries."""
    data: dict[Any, Any] = span.doc.user_data
    for token in span:
        if (entry := data.get(("._.", name, token.idx, None))) is None:
            continue
        passage = span.doc.char_span(token.idx, token.idx + _readable(entry)["characters"])
        if passage is not None and passage.end <= span.end:
            yield passage, entry


def remove(doc: Doc, name: str, where: Callable[[int, Entry], bool] | None = None) -> None:
    """Remove every entry, or those that `where` accepts by first character and content."""
    data: dict[Any, Any] = doc.user_data
    for key in _keys(doc, name):
        if where is None or where(key[2], data[key]):
            del data[key]


def set_extension(kind: type[Doc] | type[Span], name: str, *, force: bool, **settings: Any) -> None:
    """Add an attribute. Without `force`, someone else's of the same name is left alone."""
    if force or not kind.has_extension(name):
        kind.set_extension(name, force=True, **settings)


def set_getters(getters: Mapping[str, Callable], *, force: bool, **settings: Any) -> None:
    """Add each getter to both Doc and Span."""
    for kind in (Doc, Span):
        for name, getter in getters.items():
            set_extension(kind, name, force=force, getter=getter, **settings)
