"""From a pair of sentences to a training Doc: parse, align, derive the order, mine rewrites."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..models.embedder import WordEmbedder
from ..pipeline.targets import Target, set_targets
from ..pipeline.trees import best_constituents
from ..syntax.dependencies import order_from_alignment
from ..syntax.kinds import kind_of
from ..syntax.orders import kendall_tau, ranks
from ..syntax.phrases import align_phrases, mine_rewrites
from ..syntax.words import align_words, pieces
from .corpus import stripped
from .selection import Pair

_MIN_TAU = 0.7  # between the order on the tree and the alignment that it stands for


class Parsed(NamedTuple):
    doc: Doc
    vectors: np.ndarray  # (tokens, width)


class Annotator:
    def __init__(self, nlp: Language, embedder: WordEmbedder, texts: Iterable[str]) -> None:
        """`texts` give the words' inverse document frequencies."""
        self.nlp, self.embedder = nlp, embedder
        self.counts: Counter[str] = Counter()
        self.total = 0
        for text in texts:
            self.counts.update(set(pieces(text)))
            self.total += 1

    def idf(self, doc: Doc) -> np.ndarray:
        return np.array(
            [
                0.01 if t.is_punct else math.log((self.total + 2) / (self.counts[t.lower_] + 1))
                for t in doc
            ]
        )

    def __call__(
        self, pairs: Sequence[Pair], *, both_ways: bool, min_overlap: float
    ) -> Iterator[Doc | str]:
        """For each pair and direction, a training Doc or the reason why there is none."""
        known = self.parse(text for pair in pairs for text in pair)
        for first, second in pairs:
            for source, target in [(first, second), (second, first)][: 1 + both_ways]:
                found = self.align(known[source], known[target], min_overlap)
                yield found if isinstance(found, str) else training_doc(known[source].doc, [found])

    def parse(self, texts: Iterable[str]) -> dict[str, Parsed]:
        """Parse each different text, and give its words their vectors."""
        docs = [stripped(doc) for doc in self.nlp.pipe(dict.fromkeys(texts), batch_size=64)]
        return {doc.text: Parsed(doc, x) for doc, x in zip(docs, self.embedder(docs), strict=True)}

    def align(self, first: Parsed, second: Parsed, min_overlap: float = 0) -> Target | str:
        """Return the second text as a target with its order, or the reason why it has none."""
        source, target, similarity = first.doc, second.doc, first.vectors @ second.vectors.T
        weights = self.idf(source), self.idf(target)
        recall = np.average(similarity.max(1), weights=weights[0])
        precision = np.average(similarity.max(0), weights=weights[1])
        if min(recall, precision) < min_overlap:
            return "content_differs"
        links = align_words([t.text for t in source], [t.text for t in target], similarity)
        order = order_from_alignment(source[:], links)
        places = ranks(order)
        if kendall_tau([places[i] for i in links], list(links.values())) < _MIN_TAU:
            return "order_crosses_tree"
        tree, other = best_constituents(source[:]), best_constituents(target[:])
        if tree is None or other is None:
            return "no_parse"
        phrases = align_phrases(tree, other, similarity, *weights)
        rewrites = list(mine_rewrites(source[:], tree, target[:], phrases, links))
        return Target(target.text, order, kind_of(source.text, target.text), rewrites)


def training_doc(source: Doc, targets: Iterable[Target]) -> Doc:
    """Return a copy of a parsed source that carries its targets."""
    doc = Doc(source.vocab).from_bytes(source.to_bytes(exclude=["tensor"]))
    set_targets(doc, targets)
    return doc
