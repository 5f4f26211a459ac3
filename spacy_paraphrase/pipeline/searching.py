"""Grouping a collection, and looking one list up in another."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.util import minibatch

from ..detection.duplicates import Duplicates, find_duplicates
from ..detection.limits import UNREADABLE, describe
from ..detection.matching import Pair, look_up, shortlist
from ..detection.particulars import differing_particular
from ..detection.scripts import can_be_judged, is_readable
from ..errors import ParaphraseWarning, SettingError
from ..models.embedder import TextEmbedder
from ..results import Match
from ..syntax.limits import check_range
from ..syntax.words import fingerprint
from .judging import Judge
from .reading import Reader, Source, TextLike

_CHUNK, _LISTED = 1024, 20

Scores = list[float | None]
Scorer = Callable[[list[tuple[Source, Source]]], Scores]


def listed(items: Sequence[object]) -> str:
    """Return the start of a list, for a message."""
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return f"{list(items[:_LISTED])}{more}"


class Collection:
    """The distinct texts, each with the places where it stands.

    The models can read those in `readable`. Those in `unreadable` match only their equals, and
    the rest cannot be compared at all.
    """

    def __init__(self, name: str, texts: Iterable[TextLike], reader: Reader) -> None:
        if isinstance(texts, TextLike):
            raise SettingError(f"`{name}` is one text. Give a list of texts.")
        self.name, self.reader, self.size = name, reader, 0
        self.places: dict[Source, list[int]] = {}
        for text in texts:
            self.places.setdefault(Source.of(text), []).append(self.size)
            self.size += 1
        self.readable: list[Source] = []
        self.unreadable: list[Source] = []
        for source in self.places:
            if not reader.fault(source):
                (self.readable if is_readable(source.text) else self.unreadable).append(source)

    def statuses(self) -> dict[str, list[int]]:
        """Return the places of the texts that the models did not compare, by the reason."""
        flagged: dict[str, list[int]] = {}
        unreadable = set(self.unreadable)
        for source, places in self.places.items():
            code = UNREADABLE if source in unreadable else self.reader.known.get(source)
            if isinstance(code, str):
                flagged.setdefault(code, []).extend(places)
        return {code: sorted(places) for code, places in flagged.items()}

    def warn(self) -> None:
        """Name the texts that were left out."""
        for code, places in self.statuses().items():
            if code != UNREADABLE:
                subject = f"Each of `{self.name}` at {listed(places)} was left out: it"
                warnings.warn(describe(code, subject), ParaphraseWarning, stacklevel=3)


@dataclass
class Search:
    """`remember` wraps the scoring of a chunk of pairs, to keep scores for a run that stops."""

    judge: Judge
    embedder: TextEmbedder
    candidates: int
    min_similarity: float
    threshold: float
    remember: Callable[[Scorer], Scorer] = lambda scorer: scorer

    def __post_init__(self) -> None:
        check_range("candidates", self.candidates, 1, 1000)
        if not -1 <= self.min_similarity <= 1:
            raise SettingError(f"`min_similarity` is {self.min_similarity}. Give -1 to 1.")

    def collect(self, name: str, texts: Iterable[TextLike]) -> Collection:
        return Collection(name, texts, self.judge.reader)

    def _embed(self, sources: list[Source]) -> np.ndarray:
        return self.embedder([source.text for source in sources], self.judge.reader.threads)

    def _accept(
        self, pairs: list[tuple[Source, Source]], may_match: Callable[[str, str], bool]
    ) -> Scores:
        """Return the score of each pair that passes `may_match` and reaches the threshold."""
        scorer = self.remember(lambda chunk: self.judge.scores(self.judge.compare(chunk)))
        scores: dict[tuple[Source, Source], float | None] = {
            (a, b): 1.0 for a, b in pairs if a == b
        }
        wanted = [(a, b) for a, b in dict.fromkeys(pairs) if a != b and may_match(a.text, b.text)]
        for chunk in minibatch(wanted, _CHUNK):
            scores.update(zip(chunk, scorer(chunk), strict=True))
        found = map(scores.get, pairs)
        return [None if score is None or score < self.threshold else score for score in found]

    def _among_readable(self, rows: list[tuple[Source, Hashable]]) -> Duplicates:
        sources, labels = [source for source, _ in rows], [label for _, label in rows]

        def accept(pairs: list[Pair]) -> Scores:
            texts = [(sources[i], sources[j]) for i, j in pairs]
            return self._accept(texts, lambda a, b: not differing_particular(a, b))

        # Punctuation moves a short text's vector far, so texts of one wording share a vector.
        wordings = [fingerprint(source.text) for source in sources]
        firsts: dict[str, int] = {}
        alike = [firsts.setdefault(wording, i) for i, wording in enumerate(wordings)]
        vectors = self._embed(sources)[alike]
        return find_duplicates(vectors, labels, accept, self.candidates, self.min_similarity)

    def duplicates(self, texts: Collection, labels: Sequence[Hashable]) -> Duplicates:
        """Return the duplicates by their places. `labels` has one for each place."""
        rows: dict[tuple[Source, Hashable], list[int]] = {}
        for source in [*texts.readable, *texts.unreadable]:
            for place in texts.places[source]:
                rows.setdefault((source, labels[place]), []).append(place)
        readable = set(texts.readable)
        judged = sorted((row for row in rows if row[0] in readable), key=rows.__getitem__)
        among = self._among_readable(judged)
        dropped, conflicts = (
            {judged[i]: Match(rows[judged[m.index]][0], m.score) for i, m in matches.items()}
            for matches in (among.dropped, among.conflicts)
        )

        found = Duplicates()
        for row, (first, *repeats) in rows.items():
            if row in dropped:
                found.dropped |= dict.fromkeys([first, *repeats], dropped[row])
            else:
                found.dropped |= dict.fromkeys(repeats, Match(first, 1.0))
            earliest = texts.places[row[0]][0]  # of the same text, under any label
            if conflict := conflicts.get(row) or (first != earliest and Match(earliest, 1.0)):
                found.conflicts[first] = conflict
        return found

    def matches(self, queries: Collection, texts: Collection) -> list[list[Match]]:
        """Return, for each query, the texts that reach the threshold, best first."""
        scores = {(source, source): 1.0 for source in queries.unreadable if source in texts.places}

        def sources(pair: Pair) -> tuple[Source, Source]:
            return queries.readable[pair[0]], texts.readable[pair[1]]

        if queries.readable:
            vectors = self._embed(texts.readable), self._embed(queries.readable)
            near = shortlist(*vectors, self.candidates, self.min_similarity)
            accepted = look_up(
                near, lambda pairs: self._accept([*map(sources, pairs)], can_be_judged)
            )
            scores |= {sources(pair): score for pair, score in accepted.items()}
        found: list[list[Match]] = [[] for _ in range(queries.size)]
        for (query, text), score in scores.items():
            for place in queries.places[query]:
                found[place] += [Match(at, score) for at in texts.places[text]]
        return [sorted(matches, key=lambda m: (-m.score, m.index)) for matches in found]
