"""The prepared corpus on disk, and the registered functions that feed it to `spacy train`."""

import math
import random
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import minibatch, registry

from ..errors import DataError
from ..pipeline.targets import FORMAT_VERSION

_REMEDY = "Make the corpus again with `spacy project run prepare --force`."
_RESTART_STEPS = 50


def write_corpus(
    folder: Path, train: Sequence[Doc], dev: Sequence[Doc], meta: dict[str, Any], **more: Any
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, docs in (("train", train), ("dev", dev), *more.items()):
        DocBin(docs=docs, store_user_data=True).to_disk(folder / f"{name}.spacy")
    counts = {"version": FORMAT_VERSION, "train": len(train), "dev": len(dev)}
    srsly.write_json(folder / "meta.json", counts | meta)


def _open(path: Path) -> DocBin:
    try:
        return DocBin(store_user_data=True).from_disk(path)
    except (OSError, ValueError, KeyError, TypeError, zlib.error) as error:
        raise DataError(f"Cannot read the corpus '{path}' ({error}). {_REMEDY}") from None


@registry.readers("spacy_paraphrase.Corpus.v1")
def create_reader(path: Path, limit: int = 0) -> Callable[[Language], Iterator[Example]]:
    """Read a prepared file. Both sides of an Example keep the parse and the target."""

    def read(nlp: Language) -> Iterator[Example]:
        for number, doc in enumerate(_open(Path(path)).get_docs(nlp.vocab), 1):
            yield Example(doc, doc)  # training changes neither, and evaluation works on a copy
            if number == limit:
                return

    return read


@registry.batchers("spacy_paraphrase.LengthBatcher.v1")
def create_batcher(
    size: int, pool: int = 50, done: int = 0
) -> Callable[[Iterable[Example]], Iterator[Any]]:
    """Batches of similar length, to save padding, drawn in random order from `pool` batches.

    The first `done` batches are left out, so that a run can go on from that step's checkpoint.
    """
    steps = count()

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for number, chunk in enumerate(minibatch(examples, size=size * pool)):
            chunk.sort(key=lambda example: len(example.reference.text))
            batches = list(minibatch(chunk, size=size))
            random.Random(number).shuffle(batches)
            yield from (batch for batch in batches if next(steps) >= done)

    return batch


@registry.schedules("spacy_paraphrase.CorpusSchedule.v1")
def create_schedule(
    path: Path, batch_size: int, epochs: int, peak: float, limit: int = 0, done: int = 0
) -> Iterable[float]:
    """A learning rate that warms up, then falls to nearly 0 as the last epoch ends."""
    size = len(_open(Path(path)))
    steps = epochs * math.ceil(min(size, limit or size) / batch_size)
    warmup = max(1, min(200, steps // 10))
    for step in count(done + 1):
        left = (steps - step) / max(1, steps - warmup)
        # After a restart too, because the optimizer's moments are not in the checkpoint.
        rising = min(step / warmup, (step - done) / min(warmup, _RESTART_STEPS))
        yield peak * max(0.02, min(rising, left))
