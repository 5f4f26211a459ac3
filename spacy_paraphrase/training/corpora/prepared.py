"""Prepared Docs on disk, and the registered functions that feed them to `spacy train`.

A prepared corpus is a folder with `train.spacy`, `dev.spacy` and `meta.json`. While one is being
made, a `DocCache` keeps its finished batches, so that an interrupted run does no work twice.
"""

import hashlib
import json
import math
import random
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import minibatch, registry
from tqdm import tqdm

from ...components.targets import FORMAT_VERSION
from ...errors import DataError

_REMEDY = "Make the corpus again with `spacy project run convert --force`."
_SKIP_REASON = "spacy_paraphrase.skipped"  # The cache stores a reason as an empty Doc with this.
_MAX_WARMUP_STEPS = 200
_MIN_RATE_SHARE = 0.02  # The learning rate never falls below this share of its peak.


def stripped(doc: Doc) -> Doc:
    """Remove the values of other packages' extensions from a Doc, and return it.

    Training reads none of them, and a transformer's `trf_data` is many times the Doc's own size.
    """
    data: dict[Any, Any] = doc.user_data
    for key in list(data):
        if isinstance(key, tuple) and not str(key[1]).startswith("spacy_paraphrase."):
            del data[key]
    return doc


def write_corpus(
    folder: Path, train: Sequence[Doc], dev: Sequence[Doc], meta: dict[str, Any], **more: Any
) -> None:
    """Write a prepared corpus. `more` has the Docs of further files, by name."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, docs in (("train", train), ("dev", dev), *more.items()):
        DocBin(docs=map(stripped, docs), store_user_data=True).to_disk(folder / f"{name}.spacy")
    counts = {"version": FORMAT_VERSION, "train": len(train), "dev": len(dev)}
    srsly.write_json(folder / "meta.json", counts | meta)


def write_absence(folder: Path, reason: str) -> None:
    """Note that the data has nothing for this corpus, so that training passes it over."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("train", "dev", "held", "svm"):
        (folder / f"{name}.spacy").unlink(missing_ok=True)
    srsly.write_json(folder / "meta.json", {"version": FORMAT_VERSION, "absent": reason})


def read_meta(corpus: Path) -> dict[str, Any]:
    """Return the content of the `meta.json` beside a prepared file, or {} if there is none."""
    path = corpus.with_name("meta.json")
    try:
        return dict(srsly.read_json(path)) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise DataError(f"Cannot read '{path}' ({error}). {_REMEDY}") from None


def _read_doc_bin(path: Path) -> DocBin:
    try:
        return DocBin(store_user_data=True).from_disk(path)
    except (OSError, ValueError, KeyError, TypeError, zlib.error) as error:
        raise DataError(f"Cannot read the corpus '{path}' ({error}). {_REMEDY}") from None


@registry.readers("spacy_paraphrase.Corpus.v1")
def create_reader(path: Path, limit: int = 0) -> Callable[[Language], Iterator[Example]]:
    """Return a reader of a prepared file. Both sides of an Example keep the parse and target."""

    def read(nlp: Language) -> Iterator[Example]:
        for number, doc in enumerate(_read_doc_bin(Path(path)).get_docs(nlp.vocab), 1):
            yield Example(doc, doc)  # Training changes neither, and evaluation works on a copy.
            if number == limit:
                return

    return read


@registry.batchers("spacy_paraphrase.LengthBatcher.v1")
def create_batcher(size: int, pool: int = 50) -> Callable[[Iterable[Example]], Iterator[Any]]:
    """Return a batcher that groups examples of similar length, to save padding.

    It sorts `pool` batches' examples at a time, and yields those batches in random order.
    """

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for number, chunk in enumerate(minibatch(examples, size=size * pool)):
            chunk.sort(key=lambda example: len(example.reference.text))
            batches = list(minibatch(chunk, size=size))
            random.Random(number).shuffle(batches)
            yield from batches

    return batch


@registry.schedules("spacy_paraphrase.CorpusSchedule.v1")
def create_schedule(
    path: Path, batch_size: int, epochs: int, peak: float, limit: int = 0
) -> Iterable[float]:
    """Yield a learning rate that warms up, then falls to nearly 0 as the last epoch ends."""
    size = len(_read_doc_bin(Path(path)))
    steps = epochs * math.ceil(min(size, limit or size) / batch_size)
    warmup = max(1, min(_MAX_WARMUP_STEPS, steps // 10))
    for step in count(1):
        left = (steps - step) / max(1, steps - warmup)
        yield peak * max(_MIN_RATE_SHARE, min(step / warmup, left))


def progress(items: Iterable[Any] | None, what: str, total: float, done: int = 0) -> tqdm:
    """Return a bar on standard error. In a log file it writes a line every half minute at most."""
    wait, delay = (0.2, 0) if sys.stderr.isatty() else (30, 30)
    return tqdm(
        items, what, math.ceil(total), leave=False, initial=done, mininterval=wait, delay=delay
    )


class DocCache:
    """A folder of annotated Docs, stored under a hash of their inputs, the code and the pipeline.

    With no folder, nothing is kept. `hits` counts the entries that were reused.
    """

    def __init__(self, folder: Path | None, nlp: Language) -> None:
        self.folder, self.vocab, self.hits = folder, nlp.vocab, 0
        self.digest = hashlib.sha256(repr(nlp.pipe_names).encode())
        if folder:
            code = sorted(Path(__file__).parents[2].rglob("*.py"))
            saved = sorted(nlp.path.rglob("*")) if nlp.path else []
            for path in code + [path for path in saved if path.is_file()]:
                self.digest.update(path.read_bytes())

    def depend_on(self, inputs: Any) -> None:
        """Add to the key of every later entry."""
        self.digest.update(json.dumps(inputs).encode())

    def fetch(self, inputs: Any, make: Callable[[], Iterable[Doc | str]]) -> list[Doc | str]:
        """Return what `make` gives for these inputs: Docs, or reasons why there is none."""
        if not self.folder:
            return list(make())
        digest = self.digest.copy()
        digest.update(json.dumps(inputs).encode())
        path = self.folder / f"{digest.hexdigest()[:32]}.spacy"
        with suppress(OSError, ValueError, KeyError, zlib.error):  # It is missing or half written.
            cached = self._read(path.read_bytes())
            self.hits += 1
            return cached
        docs = (
            Doc(self.vocab, user_data={_SKIP_REASON: x}) if isinstance(x, str) else x
            for x in make()
        )
        data = DocBin(docs=map(stripped, docs), store_user_data=True).to_bytes()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            raise DataError(
                f"Cannot write to the cache '{self.folder}' ({error}). Name a writable folder."
            ) from None
        return self._read(data)  # They are now just as a later run will get them.

    def _read(self, data: bytes) -> list[Doc | str]:
        docs = DocBin(store_user_data=True).from_bytes(data).get_docs(self.vocab)
        return [doc.user_data.get(_SKIP_REASON, doc) for doc in docs]
