"""What the benchmarks of `match` and `dedupe` share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
from sklearn.preprocessing import normalize

from spacy_paraphrase.detection.judge import Scores, TextPair
from spacy_paraphrase.detection.reader import Source
from spacy_paraphrase.detection.search import Search, SearchModels
from spacy_paraphrase.text.words import fingerprint

from .data import Row, test_sentences
from .processes import run_script

INTENT_TESTS = ["clinc150.test", "banking77.test"]


def intent_rows(data: Path, name: str) -> list[Row]:
    return list(srsly.read_gzip_jsonl(data / "downstream" / f"{name}.jsonl.gz"))


def development_rows(data: Path) -> list[Row]:
    """Return the rows of banking77.train that share no sentence with a test set."""
    banned, rows = test_sentences(data), intent_rows(data, "banking77.train")
    return [row for row in rows if fingerprint(row["text"]) not in banned]


def load_detector(threads: int = 0) -> Any:
    return spacy.load("en_core_web_sm").add_pipe(
        "amr_paraphrase_detector", config={"threads": threads}
    )


class _Remembering(SearchModels):
    def __init__(self, own: SearchModels) -> None:
        super().__init__(own.new_judge)
        self.known: dict[Any, Any] = {}

    def _looked_up(self, compute: Any, items: Sequence[Any]) -> list[Any]:
        if new := [item for item in dict.fromkeys(items) if item not in self.known]:
            self.known.update(zip(new, compute(new), strict=True))
        return [self.known[item] for item in items]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return np.stack(self._looked_up(super().embed, texts))

    def score(self, pairs: Sequence[TextPair]) -> Scores:
        return self._looked_up(super().score, pairs)


def remembering(search: Search) -> Search:
    """Return the search with models that see no text or pair twice, for trying many settings."""
    return replace(search, models=_Remembering(search.models))


def unit_vectors(search: Search, texts: Sequence[str]) -> np.ndarray:
    """Return the vectors that the search has for these texts, for the cosine baseline."""
    return normalize(search.models.embed([Source.of(text).text for text in texts]).astype("f"))


def call_in(checkout: Path | None, method: str, *arguments: Any) -> dict[str, Any]:
    """Call a method of a clone's detector, or of this one's, in a process with one thread.

    Return its `result`, its `seconds` of processor time, and the peak of memory in `gigabytes`.
    """
    script = Path(__file__).with_name("search_system.py")
    return run_script(script, arguments, checkout, method)
