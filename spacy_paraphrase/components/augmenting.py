"""Growing a data set of Docs: from their candidates to the copies that the set gains."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc, DocBin
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..errors import SettingError
from ..paraphrase.dataset import Candidates, DataSet, no_candidates, true_categories
from ..results import Rewrites
from ..runtime.embedder import MINILM, text_embedder
from .annotators import checked_doc
from .architectures import pinned

Write = Callable[[Iterable[Doc]], Iterator[Candidates]]


def empty_data_set(embedder: str | None = None, threads: int = 0) -> DataSet:
    """Return a data set that loads the `embedder`, a name or a folder, once it has two classes."""
    base = pinned(str(embedder), None) if embedder else MINILM
    return DataSet(lambda texts: text_embedder(base)(texts, threads))


def _original(doc: Doc) -> tuple[str, Hashable | None]:
    return checked_doc(doc).text, true_categories(doc.cats) if doc.cats else None


@dataclass(frozen=True)
class DocAugmenter:
    """Adds Docs to a `data_set`, and yields their copies. `write` yields Docs' candidates."""

    data_set: DataSet
    write: Write
    balance: bool = False
    class_size: int | None = None

    @property
    def is_balancing(self) -> bool:
        return self.balance or self.class_size is not None

    def grow(
        self, read: Callable[[], Iterable[Doc]], wanted: Callable[[Doc], bool] = lambda doc: True
    ) -> Iterator[Rewrites[Doc]]:
        """Yield the copies of the Docs that `read` gives each time. Only the `wanted` get any."""
        rows = self.data_set.add(map(_original, read()))
        if self.is_balancing:
            self.data_set.balance(self.class_size)
        needed = [
            self.data_set.needs_candidates(row) and wanted(doc)
            for row, doc in zip(rows, read(), strict=True)
        ]
        written = self.write(doc for doc, own in zip(read(), needed, strict=True) if own)
        found = (next(written) if own else no_candidates() for own in needed)
        return self.data_set.choose(zip(rows, found, strict=True))

    def __call__(
        self, docs: Iterable[Doc] | DocBin, vocab: Vocab, batch_size: int
    ) -> Iterator[Rewrites[Doc]]:
        """Yield each Doc's copies. A stream may be endless, so it is read a batch at a time."""
        if isinstance(docs, DocBin):
            yield from self.grow(lambda: docs.get_docs(vocab))
        elif isinstance(docs, Sequence):
            yield from self.grow(list(docs).__iter__)
        elif self.is_balancing:
            raise SettingError("Balancing needs the whole data set. Pass a list or a DocBin.")
        else:
            for batch in minibatch(docs, batch_size):
                yield from self.grow(batch.__iter__)
