"""What a training Doc carries beside its parse: a paraphrase with its order, or a graph."""

from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc

from ..amr.anchored import AnchoredGraph, Node
from ..errors import DataError
from ..syntax.abstraction import Abstraction
from ..syntax.constituents import Constituent
from ..syntax.novelty import Novelty
from ..syntax.phrases import Rewrite

FORMAT_VERSION = 1
_KEY, _GRAPH_KEY = "spacy_paraphrase.target", "spacy_paraphrase.target_graph"


@dataclass(frozen=True)
class Target:
    text: str
    order: list[int]
    novelty: Novelty
    rewrites: list[Rewrite] = field(default_factory=list)


def set_target(doc: Doc, target: Target) -> None:
    doc.user_data[_KEY] = {
        "version": FORMAT_VERSION,
        "text": target.text,
        "order": target.order,
        "novelty": target.novelty,
        "rewrites": [
            [[[n.label, n.start, n.end] for n in (p.ancestor, p.first, p.second)], move, output]
            for p, move, output in target.rewrites
        ],
    }


def has_target(doc: Doc) -> bool:
    return _KEY in doc.user_data


def _stored(doc: Doc, key: str, what: str, command: str) -> Any:
    stored: Any = doc.user_data.get(key)
    if stored is None or stored["version"] > FORMAT_VERSION:
        raise DataError(
            f"The training Doc {doc.text[:60]!r} has no {what} that this release can read. "
            f"Make the corpus with `spacy-paraphrase {command}` and read it with "
            "spacy_paraphrase.Corpus.v1."
        )
    return stored


def get_target(doc: Doc) -> Target:
    stored = _stored(doc, _KEY, "paraphrase", "prepare")
    rewrites = [
        Rewrite(Abstraction(*(Constituent(*node) for node in nodes)), move, tuple(output))
        for nodes, move, output in stored["rewrites"]
    ]
    return Target(stored["text"], list(stored["order"]), stored["novelty"], rewrites)


def set_target_graph(doc: Doc, text: str, graph: AnchoredGraph) -> None:
    """`text` is the graph in PENMAN as the corpus has it, for scoring."""
    doc.user_data[_GRAPH_KEY] = {"version": FORMAT_VERSION, "text": text, **vars(graph)}


def has_target_graph(doc: Doc) -> bool:
    return _GRAPH_KEY in doc.user_data


def get_target_graph(doc: Doc) -> tuple[str, AnchoredGraph]:
    stored = _stored(doc, _GRAPH_KEY, "graph", "prepare-amr")
    nodes = [Node(label, tuple(tokens), secondary) for label, tokens, secondary in stored["nodes"]]
    edges = [(source, role, target) for source, role, target in stored["edges"]]
    return stored["text"], AnchoredGraph(nodes, edges, stored["top"])
