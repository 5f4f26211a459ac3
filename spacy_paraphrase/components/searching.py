"""Grouping a collection, and looking one list up in another.

What a search asks of the detector's models: texts' vectors, and pairs' scores.
"""

import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real

import numpy as np
from spacy.util import minibatch

from ..detection.duplicates import Duplicates, find_duplicates
from ..detection.limits import UNREADABLE, can_be_judged, describe, is_readable
from ..detection.matching import MAX_CANDIDATES, Index, Pair, Steps, look_up, ranked, steps
from ..detection.particulars import differing_particular
from ..errors import ParaphraseWarning, SettingError
from ..results import Match
from ..text.limits import check_range
from ..text.words import fingerprint
from .judging import Judge
from .reading import Source, TextLike

# A judge remembers what it has read, so it is replaced once that comes to about `_MEMORY`.
_MEMORY, _TEXT_SIZE, _PAIR_SIZE = 300_000, 2, 50  # kilobytes
_PAIRS_AT_ONCE = 1024

TextPair = tuple[Source, Source]
Scores = list[float | None]


class SearchModels:
    """Runs the models in this process, in a memory that does not grow with the collection."""

    def __init__(self, new_judge: Callable[[], Judge]) -> None:
        self.new_judge = new_judge
        self.judge, self._used = new_judge(), 0

    def _make_room(self, kilobytes: int) -> None:
        self._used += kilobytes
        if self._used > _MEMORY:
            self.judge, self._used = self.new_judge(), kilobytes

    def fault(self, source: Source) -> str | None:
        """Return the status of a text that is refused."""
        return self.judge.reader.status(source)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return a vector for each of one or more texts, in float16, as a job saves them."""
        self._make_room(_TEXT_SIZE * len(texts))
        return self.judge.embed(texts).astype(np.float16)

    def score(self, pairs: Sequence[TextPair]) -> Scores:
        """Return each pair's score."""
        found: Scores = []
        for chunk in minibatch(pairs, _PAIRS_AT_ONCE):
            self._make_room(_PAIR_SIZE * len(chunk))
            found += self.judge.scores(chunk)
        return found


_CHUNK, _QUERIES = 4096, 1024  # texts that are embedded, and queries that are judged, together
_LISTED = 20


def listed(items: Sequence[object]) -> str:
    """Return the start of a list, for a message."""
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return f"{list(items[:_LISTED])}{more}"


def _equal(place: int) -> Match:
    """Return the match with the very same text."""
    return Match(place, 1.0, 1.0)


class Collection:
    """The distinct texts, each with the places where it stands.

    The models can read those in `readable`. Those in `unreadable` match only their equals, and
    the rest cannot be compared at all: `faults` says why.
    """

    def __init__(self, name: str, texts: Iterable[TextLike], models: SearchModels) -> None:
        if isinstance(texts, TextLike):
            raise SettingError(f"`{name}` is one text. Give a list of texts.")
        self.name, self.size = name, 0
        self.places: dict[Source, list[int]] = {}
        for text in texts:
            self.places.setdefault(Source.of(text), []).append(self.size)
            self.size += 1
        self.readable: list[Source] = []
        self.unreadable: list[Source] = []
        self.faults: dict[Source, str] = {}
        for source in self.places:
            if code := models.fault(source):
                self.faults[source] = code
            else:
                (self.readable if is_readable(source.text) else self.unreadable).append(source)

    def statuses(self) -> dict[str, list[int]]:
        """Return the places of the texts that the models did not compare, by the reason."""
        flagged: dict[str, list[int]] = {}
        for source, code in (dict.fromkeys(self.unreadable, UNREADABLE) | self.faults).items():
            flagged.setdefault(code, []).extend(self.places[source])
        return {code: sorted(places) for code, places in flagged.items()}

    def warn(self) -> None:
        """Name the texts that were left out."""
        for code, places in self.statuses().items():
            if code != UNREADABLE:
                subject = f"Each of `{self.name}` at {listed(places)} was left out: it"
                warnings.warn(describe(code, subject), ParaphraseWarning, stacklevel=3)


@dataclass
class Search:
    """The commands replace `models`, to spread and save their work, and `steps`, to show it."""

    models: SearchModels
    candidates: int
    min_similarity: float
    threshold: float
    steps: Steps = steps

    def __post_init__(self) -> None:
        check_range("candidates", self.candidates, 1, MAX_CANDIDATES)
        if not isinstance(self.min_similarity, Real) or not -1 <= self.min_similarity <= 1:
            raise SettingError(f"`min_similarity` is {self.min_similarity!r}. Give -1 to 1.")

    def collect(self, name: str, texts: Iterable[TextLike]) -> Collection:
        """Return the texts in the form that `duplicates` and `matches` take."""
        return Collection(name, texts, self.models)

    def _embed(self, what: str, sources: list[Source]) -> np.ndarray:
        """Return a unit vector for each of one or more texts."""
        chunks = self.steps(f"Reading {what}", len(sources), _CHUNK)
        parts = [self.models.embed([sources[i].text for i in chunk]) for chunk in chunks]
        vectors = np.concatenate(parts, dtype=np.float32)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return vectors

    def _accept(self, pairs: list[TextPair], may_match: Callable[[str, str], bool]) -> Scores:
        """Return the score of each pair that passes `may_match` and reaches the threshold."""
        wanted = [(a, b) for a, b in dict.fromkeys(pairs) if a != b and may_match(a.text, b.text)]
        scores = dict(zip(wanted, self.models.score(wanted), strict=True))
        scores |= {(a, b): 1.0 for a, b in pairs if a == b}
        found = map(scores.get, pairs)
        return [None if score is None or score < self.threshold else score for score in found]

    def _among_readable(self, name: str, rows: list[tuple[Source, Hashable]]) -> Duplicates:
        if not rows:
            return Duplicates()
        sources, labels = [source for source, _ in rows], [label for _, label in rows]

        def accept(pairs: list[Pair]) -> Scores:
            both = [(sources[i], sources[j]) for i, j in pairs]
            return self._accept(both, lambda a, b: not differing_particular(a, b))

        # Punctuation moves a short text's vector far, so texts of one wording share a vector.
        wordings: dict[str, tuple[int, Source]] = {}
        alike = [wordings.setdefault(fingerprint(x.text), (len(wordings), x))[0] for x in sources]
        vectors = self._embed(name, [first for _, first in wordings.values()])[alike]
        settings = self.candidates, self.min_similarity, self.steps
        return find_duplicates(vectors, labels, accept, *settings)

    def duplicates(self, texts: Collection, labels: Sequence[Hashable]) -> Duplicates:
        """Return the duplicates by their places. `labels` has one for each place."""
        rows: dict[tuple[Source, Hashable], list[int]] = {}
        for source in [*texts.readable, *texts.unreadable]:
            for place in texts.places[source]:
                rows.setdefault((source, labels[place]), []).append(place)
        readable = set(texts.readable)
        judged = sorted((row for row in rows if row[0] in readable), key=rows.__getitem__)
        among = self._among_readable(texts.name, judged)
        dropped, conflicts = (
            {judged[i]: replace(m, index=rows[judged[m.index]][0]) for i, m in matches.items()}
            for matches in (among.dropped, among.conflicts)
        )

        found = Duplicates()
        for row, (first, *repeats) in rows.items():
            if row in dropped:
                found.dropped |= dict.fromkeys([first, *repeats], dropped[row])
            else:
                found.dropped |= dict.fromkeys(repeats, _equal(first))
            earliest = texts.places[row[0]][0]  # of the same text, under any label
            if conflict := conflicts.get(row) or (first != earliest and _equal(earliest)):
                found.conflicts[first] = conflict
        return found

    def _look_up(
        self, queries: Collection, texts: Collection, top_k: int | None
    ) -> dict[Source, list[Match]]:
        """Return each readable query's matches, by their places among the readable texts."""
        if not queries.readable or not texts.readable:
            return {}
        index = Index(self._embed(texts.name, texts.readable), len(queries.readable))
        vectors = self._embed(queries.name, queries.readable)
        for chunk in self.steps("Indexing", len(texts.readable), _CHUNK):
            index.add(chunk)

        def accept(asked: list[Source], pairs: list[Pair]) -> Scores:
            both = [(asked[i], texts.readable[j]) for i, j in pairs]
            return self._accept(both, can_be_judged)

        found: dict[Source, list[Match]] = {}
        size = max(self.candidates, top_k or 0)
        for chunk in self.steps("Comparing", len(vectors), _QUERIES):
            asked = queries.readable[chunk.start : chunk.stop]
            near = index.nearest(vectors[chunk.start : chunk.stop], size, self.min_similarity)
            found.update(zip(asked, look_up(near, partial(accept, asked), top_k), strict=True))
        return found

    def matches(
        self, queries: Collection, texts: Collection, top_k: int | None = None
    ) -> list[list[Match]]:
        """Return, for each query, the `top_k` best texts that reach the threshold, or all."""
        if top_k is not None:
            top_k = check_range("top_k", top_k, 1, MAX_CANDIDATES)
        near = self._look_up(queries, texts, top_k)
        found: list[list[Match]] = [[] for _ in range(queries.size)]
        for query in [*queries.readable, *queries.unreadable]:
            matches = {
                place: replace(match, index=place)
                for match in near.get(query, ())
                for place in texts.places[texts.readable[match.index]]
            }
            # An equal text is found even if it is unreadable, or if the index has missed it.
            matches |= {place: _equal(place) for place in texts.places.get(query, ())}
            best = ranked(list(matches.values()), top_k)
            for place in queries.places[query]:
                found[place] = list(best)
        return found
