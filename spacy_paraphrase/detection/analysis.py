"""What the detector knows about one text, an `Analysis`, and about a pair, a `Comparison`.

Neither holds a Doc, so that thousands fit in memory.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..amr.ranking import merge, pagerank
from ..amr.roles import bare_concept, unnumbered
from ..amr.scoring import match
from ..amr.triples import INSTANCE, Triples
from ..english.negation import NEGATIVE_ADVERBS
from ..english.numbers import read_number
from ..runtime.embedder import StaticVectors
from ..text.words import fingerprint, is_stop, stem

Range = tuple[int, int]  # These are the start and end of some characters.
NodeKind = Literal["name", "abstract", "concept", "number"]

_NUMERIC = re.compile(r"[-+]?\d[\d.:/]*")
# Concepts that hold a graph together, or that the parser adds to a word's main concept.
_ABSTRACT = re.compile(r"multi-sentence|and|name|person|thing|amr-.*|.*-(91|entity|quantity)")
_MINILM = StaticVectors()


class Word(NamedTuple):
    """A token with letters or digits. `head` is the stem of its head in the dependency parse."""

    lower: str
    stem: str
    is_stop: bool
    relation: str
    head: str
    place: Range
    lemma: str
    tag: str


class Node(NamedTuple):
    """A node of a graph, or a number. Those that stand for the same thing in two texts share a
    `key`.
    """

    key: str
    kind: NodeKind
    place: Range | None


@dataclass(frozen=True, slots=True)
class Analysis:
    """A tidied text with its words and its graph. `nodes` has one for each variable of `graph`."""

    text: str
    words: list[Word]
    graph: Triples
    nodes: list[Node]
    negated: list[Node]
    numbers: list[Node]

    @property
    def links(self) -> set[tuple[str, str, str]]:
        """The edges between keys. The items of a list all have one role."""
        edges = ((self.nodes[s], role, self.nodes[t]) for s, role, t in self.graph.edges)
        return {(s.key, unnumbered(r), t.key) for s, r, t in edges if r != ":name"}

    def find(self, key: str) -> Node | None:
        """Return the node with that key, or else the word."""
        words = (Node(key, "concept", word.place) for word in self.words if word.stem == key)
        return next((node for node in self.nodes if node.key == key), None) or next(words, None)


def dependency_graph(doc: Doc) -> tuple[Triples, dict[str, list[int]]]:
    """Return the parse as a graph of lemmas, with its alignments. It is the paper's control."""
    tokens = [token for token in doc if not token.is_punct] or list(doc)
    index = {token.i: i for i, token in enumerate(tokens)}
    dependents = [token for token in tokens if token.head.i != token.i and token.head.i in index]
    graph = Triples(
        [f"w{token.i}" for token in tokens],
        [(index[t.i], INSTANCE, (t.lemma_ or t.text).lower()) for t in tokens],
        [(index[t.head.i], f":{t.dep_}", index[t.i]) for t in dependents],
        next((index[token.i] for token in tokens if token.head == token), 0),
    )
    return graph, {f"w{token.i}": [token.i] for token in tokens}


def _search(text: str, name: str) -> Range | None:
    occurrence = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE)
    return occurrence.span() if occurrence else None


def _nodes(text: str, words: list[Word], graph: Triples, places: Mapping[str, Range]) -> list[Node]:
    """Return a node for each variable. One that has no alignment is placed by its spelling."""
    concepts, stems = graph.concepts, {word.stem: word.place for word in reversed(words)}
    nodes = []
    for i, variable in enumerate(graph.variables):
        key, place = stem(bare_concept(concepts[i])), places.get(variable)
        kind: NodeKind = "abstract" if _ABSTRACT.fullmatch(concepts[i]) else "concept"
        nodes.append(Node(key, kind, place or stems.get(key)))
    for owner, role, name in graph.edges:
        if role == ":name":
            parts = [(len(r), r, x) for i, r, x in graph.attributes if i == name and r != INSTANCE]
            key = " ".join(value for _, _, value in sorted(parts))
            place = places.get(graph.variables[name]) or _search(text, key)
            nodes[owner] = Node(key, "name", place)
    return nodes


def _negated(words: list[Word], graph: Triples, nodes: list[Node]) -> list[Node]:
    """Return what is negated. If the graph has missed a plain "not", that word's head stands in."""
    negated = [
        nodes[i] for i, role, value in graph.attributes if (role, value) == (":polarity", "-")
    ]
    places = {word.stem: word.place for word in words}
    cues = (word for word in words if word.lower in NEGATIVE_ADVERBS)
    return negated or [Node(w.head, "concept", places.get(w.head, w.place)) for w in cues]


def _numbers(lowers: list[str], places: list[Range], graph: Triples) -> Iterable[Node]:
    """Yield the text's numbers. "One" and "first" count only if the graph too has a 1."""
    constants = {value for _, _, value in graph.attributes}
    end = 0
    for i, lower in enumerate(lowers):
        value, size = read_number(lowers, i) or (lower, 1)
        doubtful = value == "1" and lower != "1" and value not in constants
        if i >= end and _NUMERIC.fullmatch(value) and not doubtful:
            end = i + size
            value = value.rstrip("0").rstrip(".") if value.count(".") == 1 else value
            yield Node(value, "number", (places[i][0], places[end - 1][1]))


def analyse(doc: Doc, graph: Triples, alignments: Mapping[str, list[int]]) -> Analysis:
    """Return the analysis of a Doc. `alignments` gives the tokens of the graph's variables."""
    text, tokens = doc.text, list(doc)
    lemmas = [(token.lemma_ or token.text).lower() for token in tokens]
    stems = list(map(stem, lemmas))
    places = [(token.idx, token.idx + len(token)) for token in tokens]
    words = [
        Word(
            t.norm_,
            stems[t.i],
            is_stop(t),
            t.dep_,
            stems[t.head.i],
            places[t.i],
            lemmas[t.i],
            t.tag_,
        )
        for t in tokens
        if fingerprint(t.text)
    ]
    aligned = {v: (places[at[0]][0], places[at[-1]][1]) for v, at in alignments.items() if at}
    nodes = _nodes(text, words, graph, aligned)
    numbers = list(_numbers([token.lower_ for token in tokens], places, graph))
    return Analysis(text, words, graph, nodes, _negated(words, graph, nodes), numbers)


class Comparison:
    """Two analysed texts, with what several features need to know about them.

    The sides stand in a fixed order, so that no rounding can tell which was given first. A judge
    fills in `cosine`, that of the sentence embeddings, and the encoder's (readings, heads)
    `log_odds`. `features` keeps the groups that have been computed.
    """

    def __init__(self, first: Analysis, second: Analysis, vectors: StaticVectors = _MINILM) -> None:
        self.vectors = vectors
        self.first, self.second = sorted((first, second), key=lambda a: (a.text, a.graph))
        self.cosine = np.nan
        self.log_odds = np.zeros((0, 1))
        self.features: dict[str, list[float]] = {}

    @cached_property
    def smatch(self) -> float:
        """The Smatch F-score of the two graphs."""
        return match(self.first.graph, self.second.graph).f1

    @cached_property
    def ranks(self) -> dict[str, float]:
        """Each label's PageRank in the merged graph."""
        return pagerank(merge(self.first.graph, self.second.graph))
