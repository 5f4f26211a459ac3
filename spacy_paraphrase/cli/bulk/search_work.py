"""A search's costly steps as batches for workers, whose results are saved.

Which pairs a search needs depends on the scores so far, so its results cannot be kept by row. Each
result in its journal is a digest of the item, with a text's vector in base64 or a pair's score. A
job that goes on searches from the start, and finds those results there.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any

import numpy as np
from spacy.util import minibatch

from ...detection.judge import Scores, TextPair
from ...detection.matching import steps
from ...detection.reader import Source
from ...detection.search import Search, SearchModels
from ...formats.json_rows import json_line
from ...training.corpora.prepared import progress
from .journal import Journal
from .workers import Batch, Run

_VECTOR_TYPE = "<f2"


class SearchWork:
    """The work of a search's worker. A batch holds texts to embed, or pairs of texts to score."""

    def __init__(self, search: Search) -> None:
        self.search, self.models = search, search.models

    def __call__(self, items: Batch) -> Batch:
        if isinstance(items[0], str):
            vectors = self.models.embed(items).astype(_VECTOR_TYPE)
            return [b64encode(vector.tobytes()).decode() for vector in vectors]
        return self.models.score([(Source(first), Source(second)) for first, second in items])


class WorkerModels(SearchModels):
    """A search's models in the command's process, which ask the workers for what is not saved."""

    def __init__(self, local: SearchModels, run: Run, size: int, journal: Journal | None) -> None:
        super().__init__(local.new_judge)
        self._run, self._size, self._journal = run, size, journal
        self._saved = dict(journal.results()) if journal else {}

    def _results(self, items: Sequence[Any]) -> list[Any]:
        """Return each item's result, from the journal if it is there."""
        keys = [sha256(json_line(item)).hexdigest()[:24] for item in items]
        known = {key: self._saved[key] for key in keys if key in self._saved}
        new = {key: item for key, item in zip(keys, items, strict=True) if key not in known}
        # Items of like length need little padding.
        batches = list(minibatch(sorted(new, key=lambda key: len(str(new[key]))), self._size))
        computed = self._run([new[key] for key in batch] for batch in batches)
        for results, batch in zip(computed, batches, strict=True):
            keyed = list(zip(batch, results, strict=True))
            known.update(keyed)
            if self._journal:
                self._journal.add(keyed)
        return [known[key] for key in keys]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return the vector of each text."""
        return np.stack([np.frombuffer(b64decode(x), _VECTOR_TYPE) for x in self._results(texts)])

    def score(self, pairs: Sequence[TextPair]) -> Scores:
        """Return the detector's result for each pair."""
        return self._results([[first.text, second.text] for first, second in pairs])


def shown_steps(what: str, total: int, size: int) -> Iterator[range]:
    """Cut a stage of a search into ranges, and show how many of its rows are done."""
    with progress(None, what, total) as bar:
        for step in steps(what, total, size):
            yield step
            bar.update(len(step))
