"""Dividing labelled pairs into parts that share no text."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ..detection.labelled import LabelledPair
from ..pipeline.pairs import read_labelled
from ..syntax.words import fingerprint
from .corpus import create_reader

PARTS = ("train", "held", "dev")  # A text that stands in several belongs to the first.


class _Size(NamedTuple):
    """A part takes its `share` of a source, or up to the `largest_share` to have `least` pairs."""

    share: float
    largest_share: float
    least: int

    def of(self, total: int) -> float:
        return max(self.share * total, min(self.largest_share * total, self.least))


_SIZES = {"dev": _Size(0.03, 0.1, 40), "held": _Size(0.07, 0.25, 100)}


def _clusters(pairs: Sequence[LabelledPair]) -> list[list[LabelledPair]]:
    """Return the groups of pairs that are linked by shared texts."""
    from scipy.cluster.hierarchy import DisjointSet

    linked = DisjointSet(fingerprint(text) for pair in pairs for text in pair[:2])
    for pair in pairs:
        linked.merge(fingerprint(pair.first), fingerprint(pair.second))
    clusters: dict[str, list[LabelledPair]] = {}
    for pair in pairs:
        clusters.setdefault(linked[fingerprint(pair.first)], []).append(pair)
    return list(clusters.values())


class Splitter:
    """Remembers each text's part, so that a later source cannot put the text in another."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.parts: dict[str, str] = {}

    def follow(self, corpus: Path, nlp: Language) -> None:
        """Keep the texts of an earlier prepared corpus in the parts that they have there."""
        for part in PARTS:
            for i, example in enumerate(create_reader(corpus / f"{part}.spacy")(nlp)):
                for side in read_labelled(example.reference, f"'{corpus}', Doc {i}")[:2]:
                    self.parts.setdefault(fingerprint(side.text), part)

    def _known_part(self, cluster: Sequence[LabelledPair]) -> str | None:
        known = {self.parts.get(fingerprint(text)) for pair in cluster for text in pair[:2]}
        return next((part for part in PARTS if part in known), None)

    def split(self, pairs: Sequence[LabelledPair]) -> dict[str, list[LabelledPair]]:
        """Return one source's pairs by part."""
        clusters = _clusters(pairs)
        self.rng.shuffle(clusters)
        found: dict[str, list[LabelledPair]] = {part: [] for part in PARTS}
        sizes = {part: size.of(len(pairs)) for part, size in _SIZES.items()}
        for cluster in sorted(clusters, key=lambda cluster: not self._known_part(cluster)):
            room = (part for part, size in sizes.items() if len(found[part]) + len(cluster) <= size)
            part = self._known_part(cluster) or next(room, "train")
            found[part] += [pair for pair in cluster if self._claim(pair, part)]
        return found

    def _claim(self, pair: LabelledPair, part: str) -> bool:
        """Put the pair's texts in the part, unless either already stands in another."""
        keys = [fingerprint(text) for text in pair[:2]]
        if any(self.parts.get(key, part) != part for key in keys):
            return False
        self.parts |= dict.fromkeys(keys, part)
        return True
