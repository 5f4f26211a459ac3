"""Grouping a collection of texts, and looking one list up in another.

A `Search` embeds each distinct text, and has a judge score only the pairs that lie near each other.
Which pairs those are is decided by `duplicates` and `matching`, which see vectors alone.
"""

import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real

import numpy as np
from spacy.util import minibatch

from ..errors import ParaphraseWarning, SettingError
from ..results import Match, TextFault
from ..text.limits import check_range
from ..text.words import fingerprint
from .duplicates import Duplicates, find_duplicates
from .judge import Judge, Scores, TextPair
from .limits import UNREADABLE, can_be_judged, describe, is_readable
from .matching import Index, Neighbours, Pair, Steps, look_up, ranked, steps
from .particulars import differing_particular
from .reader import Source, TextLike
from .thresholds import MAX_CANDIDATES

# A judge remembers what it has read, so it is replaced once that comes to about `_MEMORY`. These
# three sizes are in kilobytes.
_MEMORY, _TEXT_SIZE, _PAIR_SIZE = 300_000, 2, 50
_TEXTS_AT_ONCE, _QUERIES_AT_ONCE, _PAIRS_AT_ONCE = 4096, 1024, 1024
_LISTED = 20  # A message names so many items of a list.


class SearchModels:
    """Runs the models in this process, in a memory that does not grow with the collection."""

    def __init__(self, new_judge: Callable[[], Judge]) -> None:
        self.new_judge = new_judge
        self.judge, self._used = new_judge(), 0

    def _make_room(self, kilobytes: int) -> None:
        self._used += kilobytes
        if self._used > _MEMORY:
            self.judge, self._used = self.new_judge(), kilobytes

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return a vector for each of one or more texts, in float16, as a job saves them."""
        self._make_room(_TEXT_SIZE * len(texts))
        return self.judge.embed(texts).astype(np.float16)

    def score(self, pairs: Sequence[TextPair]) -> Scores:
        """Return each pair's score."""
        scores: Scores = []
        for chunk in minibatch(pairs, _PAIRS_AT_ONCE):
            self._make_room(_PAIR_SIZE * len(chunk))
            scores += self.judge.scores(chunk)
        return scores


def _listed(items: Sequence[object]) -> str:
    """Return the start of a list, for a message."""
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return f"{list(items[:_LISTED])}{more}"


def _equal(place: int) -> Match:
    """Return the match with the very same text."""
    return Match(place, 1.0, 1.0)


class Collection:
    """The distinct texts of a list, each with the places where it stands.

    The models can read those in `readable`. Those in `unreadable` match only their equals, and the
    rest cannot be compared at all: `faults` says why.
    """

    def __init__(self, name: str, texts: Iterable[TextLike], models: SearchModels) -> None:
        if isinstance(texts, TextLike):
            raise SettingError(f"`{name}` is one text. Give a list of texts.")
        self.name, self.size, reader = name, 0, models.judge.reader
        self.places: dict[Source, list[int]] = {}
        for text in texts:
            self.places.setdefault(reader.source(text), []).append(self.size)
            self.size += 1
        self.readable: list[Source] = []
        self.unreadable: list[Source] = []
        self.faults: dict[Source, TextFault] = {}
        for source in self.places:
            if code := reader.fault(source):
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
        """Warn of the texts that were left out, by their places."""
        for code, places in self.statuses().items():
            if code != UNREADABLE:
                subject = f"Each of `{self.name}` at {_listed(places)} was left out: it"
                warnings.warn(describe(code, subject), ParaphraseWarning, stacklevel=3)


def warn_of_conflicts(duplicates: Duplicates) -> None:
    """Name the pairs of texts that match but were not grouped, because their labels differ."""
    if pairs := sorted((kept.index, row) for row, kept in duplicates.conflicts.items()):
        warnings.warn(
            f"The texts of each of the pairs {_listed(pairs)} mean the same, but have "
            "different labels, so they are not grouped. Correct a label, or reword a text.",
            ParaphraseWarning,
            stacklevel=3,
        )


@dataclass(frozen=True)
class Search:
    """The models and the settings for finding duplicates and matches.

    The commands use a copy with other `models`, to spread and save the work, and other `steps`, to
    show its progress.
    """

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
        chunks = self.steps(f"Reading {what}", len(sources), _TEXTS_AT_ONCE)
        parts = [self.models.embed([sources[i].text for i in chunk]) for chunk in chunks]
        vectors = np.concatenate(parts, dtype=np.float32)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return vectors

    def _accept(self, pairs: list[TextPair], *, guarded: bool) -> Scores:
        """Return the score of each pair that reaches the threshold.

        If `guarded`, a pair that differs in a number, a date or the like gets none.
        """
        wanted = [(a, b) for a, b in dict.fromkeys(pairs) if a != b]
        if guarded:
            wanted = [(a, b) for a, b in wanted if not differing_particular(a.text, b.text)]
        scores = dict(zip(wanted, self.models.score(wanted), strict=True))
        scores |= {(a, b): 1.0 for a, b in pairs if a == b}
        ordered = map(scores.get, pairs)
        return [None if score is None or score < self.threshold else score for score in ordered]

    def _among_readable(self, name: str, rows: list[tuple[Source, Hashable]]) -> Duplicates:
        if not rows:
            return Duplicates()
        sources, labels = [source for source, _ in rows], [label for _, label in rows]

        def accept(pairs: list[Pair]) -> Scores:
            both = [(sources[i], sources[j]) for i, j in pairs]
            return self._accept(both, guarded=True)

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

        duplicates = Duplicates()
        for row, (first, *repeats) in rows.items():
            if row in dropped:
                duplicates.dropped |= dict.fromkeys([first, *repeats], dropped[row])
            else:
                duplicates.dropped |= dict.fromkeys(repeats, _equal(first))
            earliest = texts.places[row[0]][0]  # It has the same text, under any label.
            if conflict := conflicts.get(row) or (first != earliest and _equal(earliest)):
                duplicates.conflicts[first] = conflict
        return duplicates

    def _look_up(
        self, queries: Collection, texts: Collection, top_k: int | None
    ) -> dict[Source, list[Match]]:
        """Return each readable query's matches, by their places among the readable texts."""
        if not queries.readable or not texts.readable:
            return {}
        index = Index(self._embed(texts.name, texts.readable), len(queries.readable))
        vectors = self._embed(queries.name, queries.readable)
        for chunk in self.steps("Indexing", len(texts.readable), _TEXTS_AT_ONCE):
            index.add(chunk)

        def accept(asked: list[Source], pairs: list[Pair]) -> Scores:
            both = [(asked[i], texts.readable[j]) for i, j in pairs]
            return self._accept(both, guarded=False)

        def judgeable(query: Source, near: Neighbours) -> Neighbours:
            """Leave out the texts that would get no score, which is no reason to stop looking."""
            others = texts.readable
            return {j: x for j, x in near.items() if can_be_judged(query.text, others[j].text)}

        matches: dict[Source, list[Match]] = {}
        size = max(self.candidates, top_k or 0)
        for chunk in self.steps("Comparing", len(vectors), _QUERIES_AT_ONCE):
            asked = queries.readable[chunk.start : chunk.stop]
            near = index.nearest(vectors[chunk.start : chunk.stop], size, self.min_similarity)
            near = list(map(judgeable, asked, near))
            matches.update(zip(asked, look_up(near, partial(accept, asked), top_k), strict=True))
        return matches

    def matches(
        self, queries: Collection, texts: Collection, top_k: int | None = None
    ) -> list[list[Match]]:
        """Return, for each query, the `top_k` best texts that reach the threshold, or all."""
        if top_k is not None:
            top_k = check_range("top_k", top_k, 1, MAX_CANDIDATES)
        near = self._look_up(queries, texts, top_k)
        results: list[list[Match]] = [[] for _ in range(queries.size)]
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
                results[place] = list(best)
        return results
