"""The part of `augment` that any process can do and a journal saves: each row's candidates.

From a source's example to a Doc, and from a paraphrase of that Doc to what the source takes.
"""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..formats.base import Copy
from ..formats.docbin import pack, unpack
from ..results import ParaphraseStatus, Rewrites
from .bulk.task import Work
from .reports import Result
from .rewriting import Rewriting

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ..paraphrase.dataset import Candidates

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


NO_COPY = "no_copy"


def _result(example: dict[str, Any], found: "Candidates") -> Result:
    """Return the candidates in which every span covers the same text as in the example."""
    copies: list[Any] = []
    ratings, dropped = [], Counter(found.status.dropped)
    for _, score, kind, doc in found:
        if (copy := example_copy(example, doc)) is None:
            dropped["protected_changed"] += 1
            continue
        copies.append(copy)
        ratings.append((score, kind))
    status = {"status": found.status.code, "requested": found.status.requested, "dropped": dropped}
    return {"copies": copies, "ratings": ratings, **status}


def saved_candidates(result: Result) -> "Candidates":
    """Read a saved result. Release 0.1.0 saved only the copies, best first, and a status."""
    from spacy.vocab import Vocab

    from ..paraphrase.dataset import CandidateCopy

    copies, code = result["copies"], result["status"].replace(NO_COPY, "too_few")
    texts = (unpack(x, Vocab()).text if isinstance(x, str) else x[0] for x in copies)
    ratings = result.get("ratings") or [(1.0, None)] * len(copies)
    requested = result.get("requested", len(copies) + (code != "ok"))
    found = (
        CandidateCopy(text, score, kind, copy)
        for text, (score, kind), copy in zip(texts, ratings, copies, strict=True)
    )
    return Rewrites(
        found, ParaphraseStatus(code, requested, len(copies), result.get("dropped", {}))
    )


@dataclass(frozen=True, kw_only=True)
class Augmenting(Rewriting):
    """Writes each row's candidates. Its own settings decide which rows are "idle", and get none."""

    balance: bool = False
    class_size: int | None = None
    label: tuple[str, ...] | None = None

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from ..paraphrase.dataset import no_candidates

        pipe = self.paraphraser(nlp, threads)

        def work(examples: list[dict[str, Any]]) -> list[Result]:
            docs = (example_doc(nlp, example) for example in examples if "idle" not in example)
            found = pipe.candidates(docs, batch_size=len(examples), min_quality=self.min_quality)
            return [_result(x, no_candidates() if "idle" in x else next(found)) for x in examples]

        return work
