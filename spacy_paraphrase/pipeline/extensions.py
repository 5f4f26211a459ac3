"""The extension attributes, and the plain data behind them.

Each passage's results lie in `doc.user_data` under the key that spaCy would give an extension of
its first token. They therefore survive DocBin, worker processes and `Doc.from_docs`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import DataError
from ..generation.joining import join_paraphrases, join_reorderings, join_statuses
from ..results import Paraphrase, ParaphraseStatus, Reordering

FORMAT_VERSION = 1
ORDERS, PARAPHRASES = "spacy_paraphrase.reorderings", "spacy_paraphrase.paraphrases"


def clear(doc: Doc, name: str) -> None:
    for key in [key for key in doc.user_data if isinstance(key, tuple) and key[1:2] == (name,)]:
        del doc.user_data[key]


def _store(passage: Span, name: str, **fields: Any) -> None:
    size = passage.end_char - passage.start_char
    entry = {"version": FORMAT_VERSION, "characters": size, **fields}
    passage.doc.user_data["._.", name, passage.start_char, None] = entry  # type: ignore[index]


def store_reorderings(passage: Span, reorderings: Sequence[Reordering]) -> None:
    _store(passage, ORDERS, results=[asdict(result) for result in reorderings])


def store_paraphrases(
    passage: Span, paraphrases: Sequence[Paraphrase], status: ParaphraseStatus
) -> None:
    _store(passage, PARAPHRASES, results=[asdict(p) for p in paraphrases], status=asdict(status))


def _stored(span: Span, name: str) -> Iterator[tuple[Span, dict[str, Any]]]:
    """The passages that lie wholly inside the span, with their entries."""
    data: dict[Any, Any] = span.doc.user_data
    for token in span:
        if (entry := data.get(("._.", name, token.idx, None))) is None:
            continue
        if entry["version"] > FORMAT_VERSION:
            raise DataError(
                f"This Doc's paraphrases have format {entry['version']}, and this release reads up "
                f"to {FORMAT_VERSION}. Run: pip install --upgrade spacy-paraphrase"
            )
        passage = span.doc.char_span(token.idx, token.idx + entry["characters"])
        if passage is not None and passage.end <= span.end:
            yield passage, entry


def _reorderings(entry: dict[str, Any]) -> list[Reordering]:
    return [Reordering(list(r["order"]), r["score"], list(r["rules"])) for r in entry["results"]]


def stored_reorderings(passage: Span) -> list[Reordering] | None:
    """What `reorder_sow` found for exactly this passage, unless its tokens have changed since."""
    for found, entry in _stored(passage, ORDERS):
        if len(found) == len(passage) and all(
            len(r["order"]) == len(found) for r in entry["results"]
        ):
            return _reorderings(entry)
    return None


def get_reorderings(text: Doc | Span) -> list[Reordering]:
    span = text[:]
    return join_reorderings(span, [(p, _reorderings(entry)) for p, entry in _stored(span, ORDERS)])


def final_space(text: Doc | Span) -> str:
    return text[-1].whitespace_ if isinstance(text, Doc) and len(text) else ""


def get_paraphrases(text: Doc | Span) -> list[Paraphrase]:
    parts = [
        (passage, [Paraphrase(**result) for result in entry["results"]])
        for passage, entry in _stored(text[:], PARAPHRASES)
    ]
    return join_paraphrases(text[:], parts, final_space(text))


def get_status(text: Doc | Span) -> ParaphraseStatus:
    statuses = [ParaphraseStatus(**entry["status"]) for _, entry in _stored(text[:], PARAPHRASES)]
    return join_statuses(text[:], statuses)


def register(*, force: bool) -> None:
    """Without `force`, an attribute of the same name that someone else has set is left alone."""
    getters = {
        "reorderings": get_reorderings,
        "paraphrases": get_paraphrases,
        "paraphrase_status": get_status,
    }
    for kind in (Doc, Span):
        for name, getter in getters.items():
            if force or not kind.has_extension(name):
                kind.set_extension(name, getter=getter, force=True)


register(force=False)  # so that a stored Doc can be read without a pipeline that has the components
