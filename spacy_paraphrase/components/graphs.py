"""The AMR extension attributes, and the plain data behind them.

Like paraphrases, each graph lies in `doc.user_data` under its first token, and a longer span's
graph is joined from those inside it when it is read.
"""

from typing import Any

import penman
from spacy.tokens import Doc, Span

from ..amr.documents import Amr, checked, join
from ..errors import GraphError
from ..results import AmrCode, AmrStatus
from ..text.passages import passages, trimmed
from ..text.words import fingerprint
from .storage import remove, set_getters, store, stored

GRAPHS = "spacy_paraphrase.amr"
GIVEN: AmrCode = "given"
_WORST_FIRST: list[AmrCode] = ["too_long", "fallback", "ok", GIVEN]


def store_graph(passage: Span, amr: Amr, code: AmrCode) -> None:
    """Store a passage's graph, with alignments as character offsets that outlast retokenizing."""
    start = passage.start_char
    offsets = {v: [passage[i].idx - start for i in tokens] for v, tokens in amr.alignments.items()}
    store(passage, GRAPHS, text=amr.text, offsets=offsets, code=code)


def given_passages(doc: Doc) -> list[Span]:
    """Return the passages whose graphs the user has set."""
    return [passage for passage, entry in stored(doc[:], GRAPHS) if entry["code"] == GIVEN]


def clear_parsed(doc: Doc) -> None:
    """Remove the graphs that a parser gave, and keep those that the user has set."""
    remove(doc, GRAPHS, lambda start, entry: entry["code"] != GIVEN)


def _amr(passage: Span, entry: dict[str, Any]) -> Amr:
    token_at = {
        t.idx - passage.start_char + k: i for i, t in enumerate(passage) for k in range(len(t))
    }
    offsets = entry["offsets"].items()
    return Amr(entry["text"], {v: sorted({token_at[at] for at in starts}) for v, starts in offsets})


def _entries(text: Doc | Span) -> list[tuple[Span, dict[str, Any]]] | None:
    """Return the stored graphs, or None unless they cover every word, so that none hides a gap."""
    span = text[:]
    entries = list(stored(span, GRAPHS))
    covered = {token.i for passage, _ in entries for token in passage}
    gaps = {token.i for token in span if token.i not in covered and fingerprint(token.text)}
    if gaps and entries:  # The numbers of a list lie outside every passage.
        gaps &= {token.i for passage in passages(span) for token in passage}
    return None if gaps else entries


def joined(text: Doc | Span) -> Amr | None:
    """Return one graph for the whole text, or None if a part of it has none."""
    entries = _entries(text)
    if entries is None:
        return None
    return join([(p.start - text[:].start, _amr(p, entry)) for p, entry in entries])


def get_text(text: Doc | Span) -> str | None:
    """Return `._.amr`, the graph as PENMAN text."""
    return amr.text if (amr := joined(text)) else None


def get_graph(text: Doc | Span) -> penman.Graph | None:
    """Return `._.amr_graph`, the graph as penman's object."""
    return amr.graph() if (amr := joined(text)) else None


def get_alignments(text: Doc | Span) -> dict[str, list[int]]:
    """Return `._.amr_alignments`, the tokens of each variable."""
    return amr.alignments if (amr := joined(text)) else {}


def get_status(text: Doc | Span) -> AmrStatus:
    """Return `._.amr_status`, the worst status among the text's sentences."""
    entries = _entries(text)
    if not entries:
        return AmrStatus("not_processed" if entries is None else "empty")
    return AmrStatus(min((entry["code"] for _, entry in entries), key=_WORST_FIRST.index))


def set_graph(text: Doc | Span, graph: str | penman.Graph | None) -> None:
    """Set `._.amr`. The graph replaces those that overlap the span, and None only removes them."""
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
    """Set the extensions. Without `force`, someone else's of the same name stay."""
    set_getters({"amr": get_text}, force=force, setter=set_graph)
    getters = {"amr_graph": get_graph, "amr_alignments": get_alignments, "amr_status": get_status}
    set_getters(getters, force=force)


register(force=False)
