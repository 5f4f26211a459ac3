"""spaCy's DocBin. The format cannot be streamed, so a file is held in memory, packed."""

import base64
from collections.abc import Hashable, Iterable, Iterator
from copy import deepcopy
from typing import IO, TYPE_CHECKING, Any

from ..errors import DataError
from .base import Record, Source
from .offsets import remove_hashes
from .pointer_search import PointerSearch

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab


def pack(doc: "Doc") -> str:
    """Return a Doc as text, for a worker or a journal."""
    from spacy.tokens import DocBin

    return base64.b64encode(DocBin(docs=[doc]).to_bytes()).decode()


def unpack(packed: str, vocab: "Vocab") -> "Doc":
    """Return the Doc that `pack` made this text from."""
    from spacy.tokens import DocBin

    return next(DocBin().from_bytes(base64.b64decode(packed)).get_docs(vocab))


def _doc_level_data(doc: "Doc") -> dict[Any, Any]:
    """Return a copy of the `user_data` that belongs to the Doc, and not to a token or a span.

    A transformer's output belongs to the tokens, although it is stored on the Doc.
    """
    return {
        key: deepcopy(value)
        for key, value in doc.user_data.items()
        if isinstance(key, str) or (isinstance(key, tuple) and key[-2:] == (None, None))
        if key != ("._.", "trf_data", None, None)
    }


class Docs(Source):
    """A `.spacy` file. A record's `raw` is its Doc, and a paraphrase comes as a packed Doc."""

    format, aliases, unit = "spacy", ("docbin",), "Doc"
    is_binary, fields_hold_labels = True, False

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

    def labels(self, record: Record) -> list[Any]:
        doc = record.raw
        groups = [("", doc.ents), *doc.spans.items()]
        spans = sorted((key, span.label_, span.text) for key, group in groups for span in group)
        return [doc.cats, spans]

    def class_of(self, record: Record) -> Hashable | None:
        from ..paraphrase.dataset import true_categories

        return true_categories(record.raw.cats) if record.raw.cats else None

    def example(self, record: Record) -> dict[str, Any]:
        data = _doc_level_data(record.raw)
        search = PointerSearch(data, record.raw.text)
        nested_keys = (key for v in data.values() if isinstance(v, dict) for key in v)
        if (
            search.pointers
            or search.token_indices
            or any(type(key) is tuple for key in nested_keys)
        ):
            raise ValueError(
                "has offsets or token numbers in its user_data, which would not fit a paraphrase. "
                "Store them in doc.spans."
            )
        return {"doc": pack(record.raw)}

    def copy(self, record: Record, paraphrase: Any) -> Record:
        doc: Any = unpack(paraphrase, self._vocab)
        data = _doc_level_data(record.raw)
        remove_hashes(data, record.raw.text)
        doc.user_data.update(data)
        return Record(record.line, raw=doc)

    def write(self, records: Iterable[Record], file: IO[bytes]) -> None:
        from spacy.tokens import DocBin

        file.write(DocBin(docs=(record.raw for record in records), store_user_data=True).to_bytes())
