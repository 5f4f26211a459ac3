"""The extension attributes of the two paraphrasing components.

Plain data for each passage, kept in `doc.user_data`.

An entry lies under the key that spaCy would give an extension of the passage's first token. It
therefore survives DocBin, worker processes and `Doc.from_docs`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import UPGRADE, DataError
from ..paraphrase.candidates import join_paraphrases, join_reorderings, join_statuses
from ..results import Paraphrase, ParaphraseStatus, Reordering, Rewrites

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
    """Every entry, after its first character, in order."""
    keys = sorted(_keys(doc, name), key=lambda key: key[2])
    return [(key[2], _readable(doc.user_data[key])) for key in keys]


def stored(span: Span, name: str) -> Iterator[tuple[Span, Entry]]:
    """The passages that lie wholly inside the span, with their entries."""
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
    """Without `force`, an attribute of the same name that someone else has set is left alone."""
    if force or not kind.has_extension(name):
        kind.set_extension(name, force=True, **settings)


def set_getters(getters: Mapping[str, Callable], *, force: bool, **settings: Any) -> None:
    for kind in (Doc, Span):
        for name, getter in getters.items():
            set_extension(kind, name, force=force, getter=getter, **settings)


ORDERS, PARAPHRASES = "spacy_paraphrase.reorderings", "spacy_paraphrase.paraphrases"


def store_reorderings(passage: Span, reorderings: Sequence[Reordering]) -> None:
    store(passage, ORDERS, results=[asdict(result) for result in reorderings])


def store_paraphrases(
    passage: Span, paraphrases: Sequence[Paraphrase], status: ParaphraseStatus
) -> None:
    results = [asdict(paraphrase) for paraphrase in paraphrases]
    store(passage, PARAPHRASES, version=2, results=results, status=asdict(status))


def _reorderings(entry: dict[str, Any]) -> list[Reordering]:
    return [Reordering(list(r["order"]), r["score"], list(r["rules"])) for r in entry["results"]]


def stored_reorderings(passage: Span) -> list[Reordering] | None:
    """What `reorder_sow` found for exactly this passage, unless its tokens have changed since."""
    for found, entry in stored(passage, ORDERS):
        if len(found) == len(passage) and all(
            len(r["order"]) == len(found) for r in entry["results"]
        ):
            return _reorderings(entry)
    return None


def get_reorderings(text: Doc | Span) -> list[Reordering]:
    span = text[:]
    return join_reorderings(span, [(p, _reorderings(entry)) for p, entry in stored(span, ORDERS)])


def final_space(text: Doc | Span) -> str:
    return text[-1].whitespace_ if isinstance(text, Doc) and len(text) else ""


def get_paraphrases(text: Doc | Span) -> Rewrites[Paraphrase]:
    parts = [
        (passage, [Paraphrase(**result) for result in entry["results"]])
        for passage, entry in stored(text[:], PARAPHRASES)
    ]
    return Rewrites(join_paraphrases(text[:], parts, final_space(text)), get_status(text))


def get_status(text: Doc | Span) -> ParaphraseStatus:
    statuses = [ParaphraseStatus(**entry["status"]) for _, entry in stored(text[:], PARAPHRASES)]
    return join_statuses(text[:], statuses)


def register(*, force: bool) -> None:
    getters = {
        "reorderings": get_reorderings,
        "paraphrases": get_paraphrases,
        "paraphrase_status": get_status,
    }
    set_getters(getters, force=force)


register(force=False)  # so that a stored Doc can be read without a pipeline that has the components
