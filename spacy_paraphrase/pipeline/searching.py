"""Grouping a collection, and looking one list up in another."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from spacy.util import minibatch

from ..detection.duplicates import Pair, group, look_up, shortlist
from ..detection.limits import describe, fault
from ..errors import ParaphraseWarning, SettingError
from ..models.embedder import TextEmbedder
from ..results import Match
from ..syntax.limits import check_range
from .judging import Judge
from .reading import Source, TextLike

_CHUNK, _LISTED = 1024, 20

Scores = list[float | None]
Scorer = Callable[[list[tuple[Source, Source]]], Scores]


class Collection:
    """The distinct texts that can be compared, each with the places where it stands."""

    def __init__(self, name: str, texts: Iterable[TextLike]) -> None:
        if isinstance(texts, TextLike):
            raise SettingError(f"`{name}` is one text. Give a list of texts.")
        self.name, self.size = name, 0
        self.places: dict[Source, list[int]] = {}
        for text in texts:
            self.places.setdefault(Source.of(text), []).append(self.size)
            self.size += 1
        self.sources = [source for source in self.places if not fault(source.text)]

    def warn(self, judge: Judge) -> None:
        """Name the texts that were left out."""
        flagged: dict[str, list[int]] = {}
        for source, places in self.places.items():
            if isinstance(code := fault(source.text) or judge.reader.known.get(source), str):
                flagged.setdefault(code, []).extend(places)
        for code, places in flagged.items():
            more = f" and {len(places) - _LISTED} more" if len(places) > _LISTED else ""
            subject = f"Each of `{self.name}` at {sorted(places)[:_LISTED]}{more} was left out: it"
            warnings.warn(describe(code, subject), ParaphraseWarning, stacklevel=4)


@dataclass
class Search:
    """`remember` wraps the scoring of a chunk of pairs, to keep scores for a run that stops."""

    judge: Judge
    embedder: TextEmbedder
    candidates: int
    min_similarity: float
    remember: Callable[[Scorer], Scorer] = lambda scorer: scorer

    def __post_init__(self) -> None:
        check_range("candidates", self.candidates, 1, 1000)
        if not -1 <= self.min_similarity <= 1:
            raise SettingError(f"`min_similarity` is {self.min_similarity}. Give -1 to 1.")

    def _embed(self, texts: Collection) -> np.ndarray:
        return self.embedder([source.text for source in texts.sources], self.judge.reader.threads)

    def _accept(self, first: Collection, second: Collection, pairs: list[Pair]) -> Scores:
        """Each pair's score, if it reaches the threshold."""
        judge, sources = self.judge, ((first.sources[i], second.sources[j]) for i, j in pairs)
        scorer = self.remember(lambda chunk: judge.scores(judge.compare(chunk)))
        scores = (score for chunk in minibatch(sources, _CHUNK) for score in scorer(chunk))
        return [None if score is None or score < judge.threshold else score for score in scores]

    def groups(self, texts: Collection) -> list[list[int]]:
        near = shortlist(self._embed(texts), None, self.candidates, self.min_similarity)
        groups = [
            sorted(place for i in members for place in texts.places[texts.sources[i]])
            for members in group(near, partial(self._accept, texts, texts))
        ]
        texts.warn(self.judge)
        return sorted(places for places in groups if len(places) > 1)

    def matches(self, queries: Collection, texts: Collection) -> list[list[Match]]:
        found: list[list[Match]] = [[] for _ in range(queries.size)]
        if queries.sources:
            vectors = self._embed(texts), self._embed(queries)
            near = shortlist(*vectors, self.candidates, self.min_similarity)
            for (q, i), score in look_up(near, partial(self._accept, queries, texts)).items():
                for place in queries.places[queries.sources[q]]:
                    found[place] += [Match(at, score) for at in texts.places[texts.sources[i]]]
        queries.warn(self.judge)
        texts.warn(self.judge)
        return [sorted(matches, key=lambda m: (-m.score, m.index)) for matches in found]
