"""Making a training Doc from a sentence and its paraphrase.

Both are parsed, and their words are aligned by their vectors. The alignment gives the order that
REAP learns to follow, and the aligned phrases give the rewrites that SOW learns.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...components.targets import Target, set_targets
from ...components.trees import best_constituents
from ...runtime.embedder import WordEmbedder
from ...sow.mining import align_phrases, mine_rewrites
from ...syntax.dependencies import order_from_alignment
from ...text.orders import kendall_tau, ranks
from ...text.words import align_words, kind_of, pieces
from ..corpora.prepared import stripped

Pair = tuple[str, str]
AlignmentFailure = Literal["content_differs", "order_crosses_tree", "no_parse"]

_MIN_TAU = 0.7  # The order on the tree must agree so well with the alignment that it stands for.
_PUNCTUATION_WEIGHT = 0.01  # This takes the place of a mark's inverse document frequency.


class Parsed(NamedTuple):
    """A parsed text, and a vector for each of its tokens."""

    doc: Doc
    vectors: np.ndarray  # (tokens, width)


class Annotator:
    """A callable that turns pairs into training Docs.

    `texts` give the words' inverse document frequencies, which weigh them in the alignment.
    """

    def __init__(self, nlp: Language, embedder: WordEmbedder, texts: Iterable[str]) -> None:
        self.nlp, self.embedder = nlp, embedder
        self.counts: Counter[str] = Counter()
        self.total = 0
        for text in texts:
            self.counts.update(set(pieces(text)))
            self.total += 1

    def idf(self, doc: Doc) -> np.ndarray:
        """Return each token's inverse document frequency."""
        return np.array(
            [
                _PUNCTUATION_WEIGHT
                if t.is_punct
                else math.log((self.total + 2) / (self.counts[t.lower_] + 1))
                for t in doc
            ]
        )

    def __call__(
        self, pairs: Sequence[Pair], *, both_ways: bool, min_overlap: float
    ) -> Iterator[Doc | AlignmentFailure]:
        """Yield, for each pair and direction, a training Doc or the reason why there is none."""
        parsed = self.parse(text for pair in pairs for text in pair)
        for first, second in pairs:
            for source, target in [(first, second), (second, first)][: 1 + both_ways]:
                aligned = self.align(parsed[source], parsed[target], min_overlap)
                yield (
                    aligned
                    if isinstance(aligned, str)
                    else training_doc(parsed[source].doc, [aligned])
                )

    def parse(self, texts: Iterable[str]) -> dict[str, Parsed]:
        """Parse each different text, and give its words their vectors."""
        docs = [stripped(doc) for doc in self.nlp.pipe(dict.fromkeys(texts), batch_size=64)]
        return {doc.text: Parsed(doc, x) for doc, x in zip(docs, self.embedder(docs), strict=True)}

    def align(
        self, first: Parsed, second: Parsed, min_overlap: float = 0
    ) -> Target | AlignmentFailure:
        """Return the second text as a target with its order, or the reason why it has none.

        `min_overlap` is a floor for BERTScore's precision and recall between the two texts.
        """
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
