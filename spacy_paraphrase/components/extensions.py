"""The extension attributes of the two paraphrasing components.

The components store each passage's results, and the getters join those inside a Doc or Span.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from spacy.tokens import Doc, Span

from ..paraphrase.joining import join_paraphrases, join_reorderings, join_statuses
from ..results import Paraphrase, ParaphraseStatus, Reordering, Rewrites
from .storage import set_getters, store, stored

ORDERS, PARAPHRASES = "spacy_paraphrase.reorderings", "spacy_paraphrase.paraphrases"


def store_reorderings(passage: Span, reorderings: Sequence[Reordering]) -> None:
    """Store a passage's word orders on its Doc."""
    store(passage, ORDERS, results=[asdict(result) for result in reorderings])


def store_paraphrases(
    passage: Span, paraphrases: Sequence[Paraphrase], status: ParaphraseStatus
) -> None:
    """Store a passage's paraphrases and their status on its Doc."""
    results = [asdict(paraphrase) for paraphrase in paraphrases]
    store(passage, PARAPHRASES, version=2, results=results, status=asdict(status))


def _reorderings(entry: dict[str, Any]) -> list[Reordering]:
    return [Reordering(list(r["order"]), r["score"], list(r["rules"])) for r in entry["results"]]


def stored_reorderings(passage: Span) -> list[Reordering] | None:
    """Return the orders stored for exactly this passage, unless its tokens have changed."""
    for part, entry in stored(passage, ORDERS):
        if len(part) == len(passage) and all(
            len(r["order"]) == len(part) for r in entry["results"]
        ):
            return _reorderings(entry)
    return None


def get_reorderings(text: Doc | Span) -> list[Reordering]:
    """Return the value of `._.reorderings`."""
    span = text[:]
    return join_reorderings(span, [(p, _reorderings(entry)) for p, entry in stored(span, ORDERS)])


def final_space(text: Doc | Span) -> str:
    """Return the space after a Doc's last token, which the text of its Span lacks."""
    return text[-1].whitespace_ if isinstance(text, Doc) and len(text) else ""


def get_paraphrases(text: Doc | Span) -> Rewrites[Paraphrase]:
    """Return the value of `._.paraphrases`."""
    parts = [
        (passage, [Paraphrase(**result) for result in entry["results"]])
        for passage, entry in stored(text[:], PARAPHRASES)
    ]
    return Rewrites(join_paraphrases(text[:], parts, final_space(text)), get_status(text))


def get_status(text: Doc | Span) -> ParaphraseStatus:
    """Return the value of `._.paraphrase_status`."""
    statuses = [ParaphraseStatus(**entry["status"]) for _, entry in stored(text[:], PARAPHRASES)]
    return join_statuses(text[:], statuses)


def register(*, force: bool) -> None:
    """Add the three attributes to Doc and Span."""
    getters = {
        "reorderings": get_reorderings,
        "paraphrases": get_paraphrases,
        "paraphrase_status": get_status,
    }
    set_getters(getters, force=force)


register(force=False)  # so that a stored Doc can be read without a pipeline that has the components
