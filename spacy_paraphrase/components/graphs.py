"""The AMR extension attributes, and the plain data behind them.

Like paraphrases, each graph lies in `doc.user_data` under its first token, and a longer span's
graph is joined from those inside it when it is read.
"""

from typing import Any

import penman
from spacy.tokens import Doc, Span

from ..amr.documents import Amr, checked, join
from ..errors import GraphError
from ..results import AmrStatus
from ..text.passages import passages, trimmed
from ..text.words import fingerprint
from .extensions import remove, set_getters, store, stored

GRAPHS = "spacy_paraphrase.amr"
GIVEN = "given"
_WORST_FIRST = ["too_long", "fallback", "ok", GIVEN]


def store_graph(passage: Span, amr: Amr, code: str) -> None:
    """Alignments are kept as character offsets, which outlast the merging of tokens."""
    start = passage.start_char
    offsets = {v: [passage[i].idx - start for i in found] for v, found in amr.alignments.items()}
    store(passage, GRAPHS, text=amr.text, offsets=offsets, code=code)


def given_passages(doc: Doc) -> list[Span]:
    return [passage for passage, entry in stored(doc[:], GRAPHS) if entry["code"] == GIVEN]


def clear_parsed(doc: Doc) -> None:
    remove(doc, GRAPHS, lambda start, entry: entry["code"] != GIVEN)


def _amr(passage: Span, entry: dict[str, Any]) -> Amr:
    token_at = {
        t.idx - passage.start_char + k: i for i, t in enumerate(passage) for k in range(len(t))
    }
    offsets = entry["offsets"].items()
    return Amr(entry["text"], {v: sorted({token_at[at] for at in found}) for v, found in offsets})


def _entries(text: Doc | Span) -> list[tuple[Span, dict[str, Any]]] | None:
    """None unless the stored graphs cover every word, so that no graph hides a gap."""
    span = text[:]
    entries = list(stored(span, GRAPHS))
    covered = {token.i for passage, _ in entries for token in passage}
    gaps = {token.i for token in span if token.i not in covered and fingerprint(token.text)}
    if gaps and entries:  # a list's numbers lie outside every passage
        gaps &= {token.i for passage in passages(span) for token in passage}
    return None if gaps else entries


def joined(text: Doc | Span) -> Amr | None:
    entries = _entries(text)
    if entries is None:
        return None
    return join([(p.start - text[:].start, _amr(p, entry)) for p, entry in entries])


def get_text(text: Doc | Span) -> str | None:
    return amr.text if (amr := joined(text)) else None


def get_graph(text: Doc | Span) -> penman.Graph | None:
    return amr.graph() if (amr := joined(text)) else None


def get_alignments(text: Doc | Span) -> dict[str, list[int]]:
    return amr.alignments if (amr := joined(text)) else {}


def get_status(text: Doc | Span) -> AmrStatus:
    entries = _entries(text)
    if not entries:
        return AmrStatus("not_processed" if entries is None else "empty")
    return AmrStatus(min((entry["code"] for _, entry in entries), key=_WORST_FIRST.index))


def set_graph(text: Doc | Span, graph: str | penman.Graph | None) -> None:
    """The graph replaces those that overlap the span. None only removes them."""
    span = trimmed(text[:])
    source = None if graph is None else checked(graph)
    if source and not len(span):
        raise GraphError("A blank text cannot hold a graph. Set it on a text that has words.")
    remove(
        span.doc,
        GRAPHS,
        lambda start, entry: (
            start < span.end_char and span.start_char < start + entry["characters"]
        ),
    )
    if source:
        store_graph(span, Amr(source, {}), GIVEN)


def register(*, force: bool) -> None:
    set_getters({"amr": get_text}, force=force, setter=set_graph)
    getters = {"amr_graph": get_graph, "amr_alignments": get_alignments, "amr_status": get_status}
    set_getters(getters, force=force)


register(force=False)
