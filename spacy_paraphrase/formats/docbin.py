"""spaCy's DocBin. The format cannot be streamed, so a file is held in memory, packed."""

import base64
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import IO, TYPE_CHECKING, Any

from ..errors import DataError
from .base import LabelledSource, Record
from .offsets import remove_hashes
from .pointer_search import PointerSearch

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab


def pack(doc: "Doc") -> str:
    """A Doc as text, for a worker or the journal."""
    from spacy.tokens import DocBin

    return base64.b64encode(DocBin(docs=[doc]).to_bytes()).decode()


def unpack(packed: str, vocab: "Vocab") -> "Doc":
    from spacy.tokens import DocBin

    return next(DocBin().from_bytes(base64.b64decode(packed)).get_docs(vocab))


def _own_data(doc: "Doc") -> dict[Any, Any]:
    """Return a copy of the `user_data` that belongs to the Doc, and not to a token or a span.

    A transformer's output belongs to the tokens, although it is stored on the Doc.
    """
    return {
        key: deepcopy(value)
        for key, value in doc.user_data.items()
        if isinstance(key, str) or (isinstance(key, tuple) and key[-2:] == (None, None))
        if key != ("._.", "trf_data", None, None)
    }


class Docs(LabelledSource):
    format, unit = "spacy", "Doc"

    def open(self) -> None:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab

        super().open()
        self._vocab = Vocab()
        try:
            self._docs = DocBin(store_user_data=True).from_disk(self.path)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DataError(
                f"{self.name} is no whole DocBin ({error}). Write it with DocBin.to_disk."
            ) from None

    def read(self) -> Iterator[Record]:
        for number, doc in enumerate(self._docs.get_docs(self._vocab), 1):
            yield Record(number, {"text": doc.text}, doc)

    def example(self, record: Record) -> dict[str, Any]:
        data = _own_data(record.raw)
        found = PointerSearch(data, record.raw.text)
        by_tokens = (key for v in data.values() if isinstance(v, dict) for key in v)
        if found.pointers or found.token_indices or any(type(key) is tuple for key in by_tokens):
            raise ValueError(
                "has offsets or token numbers in its user_data, which would not fit a paraphrase. "
                "Store them in doc.spans."
            )
        return {"doc": pack(record.raw)}

    def copy(self, record: Record, found: Any) -> Record:
        doc: Any = unpack(found, self._vocab)
        data = _own_data(record.raw)
        remove_hashes(data, record.raw.text)
        doc.user_data.update(data)
        return Record(record.line, raw=doc)

    def write(self, records: Iterable[Record], file: IO[bytes]) -> None:
        from spacy.tokens import DocBin

        file.write(DocBin(docs=(record.raw for record in records), store_user_data=True).to_bytes())
