"""From a source's example to a Doc, and from a paraphrase of that Doc to what the source takes."""

from typing import TYPE_CHECKING, Any

from ..formats.docbin import pack, unpack
from ..formats.labels import Copy

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_SPANS = "labelled"


def example_doc(nlp: "Language", example: dict[str, Any]) -> "Doc":
    """Return a Doc that has the example's spans in one group, and tokens that are cut to fit."""
    from spacy.tokens import Doc

    from ..paraphrase.labels import tokenise

    if "doc" in example:
        return unpack(example["doc"], nlp.vocab)
    cuts = {offset for span in example["spans"] for offset in span}
    tokenizer = (lambda x: Doc(nlp.vocab, x.split())) if example.get("split") else nlp.make_doc
    doc: Any = tokenise(example["text"], cuts, tokenizer, nlp.vocab)
    doc.spans[_SPANS] = [doc.char_span(start, end, _SPANS) for start, end in example["spans"]]
    return doc


def example_copy(example: dict[str, Any], doc: "Doc") -> Copy | str | None:
    """Return a paraphrase as plain data, or None if a span covers other text than it did."""
    if "doc" in example:
        return pack(doc)
    copy = Copy(doc.text.rstrip(), [(span.start_char, span.end_char) for span in doc.spans[_SPANS]])
    return copy if copy.fits(example) else None
