"""What a training Doc carries beside its parse: the paraphrase, its order and SOW's rewrites."""

from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc

from ..errors import DataError
from ..syntax.abstraction import Abstraction
from ..syntax.constituents import Constituent
from ..syntax.novelty import Novelty
from ..syntax.phrases import Rewrite

FORMAT_VERSION = 1
_KEY = "spacy_paraphrase.target"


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


def get_target(doc: Doc) -> Target:
    stored: Any = doc.user_data.get(_KEY)
    if stored is None or stored["version"] > FORMAT_VERSION:
        raise DataError(
            f"The training Doc {doc.text[:60]!r} has no paraphrase that this release can read. "
            "Make the corpus with `spacy-paraphrase prepare` and read it with "
            "spacy_paraphrase.Corpus.v1."
        )
    rewrites = [
        Rewrite(Abstraction(*(Constituent(*node) for node in nodes)), move, tuple(output))
        for nodes, move, output in stored["rewrites"]
    ]
    return Target(stored["text"], list(stored["order"]), stored["novelty"], rewrites)
