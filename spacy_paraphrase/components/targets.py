"""What a training Doc carries beside its parse: its rewrites, or a graph.

Both are plain data in `user_data`, with a format version, so that a DocBin keeps them.
"""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc

from ..amr.anchored import AnchoredGraph, Node
from ..errors import DataError
from ..paraphrase.settings import KIND_OF_NOVELTY
from ..reap.codecs import Prompt, make_prompt
from ..results import Kind
from ..sow.abstraction import Abstraction, Rewrite
from ..syntax.constituents import Constituent
from ..text.orders import order_tau
from ..text.words import DISTANT, overlap

FORMAT_VERSION = 2
_GRAPH_VERSION = 1  # Format 2 changed only the rewrites.
_KEY, _GRAPH_KEY = "spacy_paraphrase.target", "spacy_paraphrase.target_graph"
_MOVED_TAU = 0.9  # Below this, an order really moves something.
_SHOWN_IF_MOVED, _SHOWN = 0.8, 0.3  # These shares of the orders are shown in training.


@dataclass(frozen=True)
class Target:
    """A rewrite to learn. One that was aligned has its `order`, and `rewrites` for SOW."""

    text: str
    order: list[int] | None
    kind: Kind
    rewrites: list[Rewrite] = field(default_factory=list)


def set_targets(doc: Doc, targets: Iterable[Target]) -> None:
    """Store the rewrites of a training Doc."""
    stored = [
        {
            "text": target.text,
            "order": target.order,
            "kind": target.kind,
            "rewrites": [
                [[[n.label, n.start, n.end] for n in (p.ancestor, p.first, p.second)], move, output]
                for p, move, output in target.rewrites
            ],
        }
        for target in targets
    ]
    doc.user_data[_KEY] = {"version": FORMAT_VERSION, "targets": stored}


def has_target(doc: Doc) -> bool:
    """Say whether a Doc carries rewrites to learn or to score against."""
    return _KEY in doc.user_data


def _stored(doc: Doc, key: str, what: str, command: str) -> Any:
    """Return a Doc's entry, or raise an error that names the `command` which makes it."""
    stored: Any = doc.user_data.get(key)
    if stored is None or stored["version"] > FORMAT_VERSION:
        raise DataError(
            f"The training Doc {doc.text[:60]!r} has no {what} that this release can read. "
            f"Make the corpus with `spacy-paraphrase {command}` and read it with "
            "spacy_paraphrase.Corpus.v1."
        )
    return stored


def _target(stored: dict[str, Any]) -> Target:
    rewrites = [
        Rewrite(Abstraction(*(Constituent(*node) for node in nodes)), move, tuple(output))
        for nodes, move, output in stored["rewrites"]
    ]
    order = None if stored["order"] is None else list(stored["order"])
    return Target(stored["text"], order, stored["kind"], rewrites)


def get_targets(doc: Doc) -> list[Target]:
    """Return the rewrites of a training Doc. In format 1 it has one, with a novelty level."""
    stored = _stored(doc, _KEY, "paraphrase", "prepare")
    if stored["version"] == 1:
        return [_target(stored | {"kind": KIND_OF_NOVELTY[stored["novelty"]]})]
    return [_target(target) for target in stored["targets"]]


def get_target(doc: Doc) -> Target:
    """Return the rewrite against which a development Doc is scored, which is its first."""
    return get_targets(doc)[0]


def training_pairs(doc: Doc, knows_kinds: bool) -> list[tuple[Prompt, str]]:
    """Return REAP's prompt for each target, with the text that it should write.

    Some orders are held back, so that REAP also learns to find them by itself. A network that
    knows no kinds always reads an order, so it learns from the aligned targets alone.
    """
    pairs = []
    for target in get_targets(doc):
        order = target.order
        if order and knows_kinds:
            moves = order_tau(order, range(len(order))) < _MOVED_TAU
            if random.Random(target.text).random() > (_SHOWN_IF_MOVED if moves else _SHOWN):
                order = None
        if order or knows_kinds:
            distant = overlap(target.text, doc.text) <= DISTANT
            pairs.append((make_prompt(doc[:], order, target.kind, distant=distant), target.text))
    return pairs


def set_target_graph(doc: Doc, text: str, graph: AnchoredGraph) -> None:
    """Store the graph of a training Doc. `text` is the corpus's PENMAN, for scoring."""
    doc.user_data[_GRAPH_KEY] = {"version": _GRAPH_VERSION, "text": text, **vars(graph)}


def has_target_graph(doc: Doc) -> bool:
    """Say whether a Doc carries a graph to learn or to score against."""
    return _GRAPH_KEY in doc.user_data


def get_target_graph(doc: Doc) -> tuple[str, AnchoredGraph]:
    """Return a training Doc's graph, as PENMAN text and anchored to its tokens."""
    stored = _stored(doc, _GRAPH_KEY, "graph", "prepare-amr")
    nodes = [Node(label, tuple(tokens), secondary) for label, tokens, secondary in stored["nodes"]]
    edges = [(source, role, target) for source, role, target in stored["edges"]]
    return stored["text"], AnchoredGraph(nodes, edges, stored["top"])
