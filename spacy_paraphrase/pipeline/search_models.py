"""What a search asks of the detector's models: texts' vectors, and pairs' scores."""

from collections.abc import Callable, Sequence

import numpy as np
from spacy.util import minibatch

from .judging import Judge
from .reading import Source

# A judge remembers what it has read, so it is replaced once that comes to about `_MEMORY`.
_MEMORY, _TEXT_SIZE, _PAIR_SIZE = 300_000, 2, 50  # kilobytes
_CHUNK = 1024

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
        for chunk in minibatch(pairs, _CHUNK):
            self._make_room(_PAIR_SIZE * len(chunk))
            found += self.judge.scores(chunk)
        return found
