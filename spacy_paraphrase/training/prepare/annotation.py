"""From a pair of sentences to a training Doc: parse, align, derive the order, mine rewrites.

Choosing pairs from groups by checks that need no parse.
"""

import math
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...components.ordering import best_constituents
from ...components.targets import Target, set_targets
from ...runtime.embedder import WordEmbedder
from ...sow.abstraction import align_phrases, mine_rewrites
from ...syntax.dependencies import order_from_alignment
from ...text.literals import find_numbers
from ...text.orders import kendall_tau, ranks
from ...text.typography import plain
from ...text.words import align_words, fingerprint, kind_of, pieces, realised_tau
from ..corpora.prepared import stripped

Pair = tuple[str, str]

MAX_WORDS = 50
_MAX_GROUP = 8
_SEVERAL_SENTENCES = re.compile(r"[a-z]{3}[.?!] +[A-Z]|[?!] +[A-Z]|\b[ap]m\. [A-Z]")


def fault(first: str, second: str) -> str | None:
    """Why a pair is no use for training, or None."""
    short, long = sorted(len(pieces(text)) for text in (first, second))
    if fingerprint(first) == fingerprint(second):
        return "copy"
    if short < 3 or long > MAX_WORDS or long > 1.4 * short + 2:
        return "length"
    if set(find_numbers(first)) != set(find_numbers(second)):
        return "numbers_differ"
    if _SEVERAL_SENTENCES.search(first) or _SEVERAL_SENTENCES.search(second):
        return "several_sentences"
    return None


def _movement(pair: Pair) -> float:
    words = pair[0].split()
    return 1 - realised_tau(words, pair[1], range(len(words)))[0]


def select(groups: Iterable[list[str]], rng: random.Random, skipped: Counter[str]) -> list[Pair]:
    """Usable pairs, best first: every group's first pair precedes any group's second.

    Most paraphrases keep the word order, so reordered pairs are favoured.
    """
    ranked: dict[frozenset[str], tuple[float, Pair]] = {}
    for group in groups:
        texts = list(dict.fromkeys(map(plain, group)))
        if len(texts) < 2:
            skipped["no_paraphrase"] += 1
        if len(texts) > _MAX_GROUP:
            texts = rng.sample(texts, _MAX_GROUP)
        pairs = []
        for first, second in combinations(texts, 2):
            if reason := fault(first, second):
                skipped[reason] += 1
            else:
                pair = (first, second) if rng.random() < 0.5 else (second, first)
                pairs.append((rng.random() + 0.5 * (_movement(pair) < 0.2), pair))
        for place, (priority, pair) in enumerate(sorted(pairs)):
            ranked.setdefault(frozenset(pair), (place + priority, pair))
    return [pair for _, pair in sorted(ranked.values())]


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
