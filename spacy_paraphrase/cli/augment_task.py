"""The part of `augment` that any process can do and a journal saves: each row's candidates.

A source's example becomes a Doc with its spans marked. Each paraphrase of that Doc becomes the
plain data from which the source makes a new record.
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

NO_COPY = "no_copy"
_SPANS = "labelled"  # the span group that holds an example's spans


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


def _result(example: dict[str, Any], candidates: "Candidates") -> Result:
    """Return the candidates in which every span covers the same text as in the example."""
    copies: list[Any] = []
    ratings, dropped = [], Counter(candidates.status.dropped)
    for _, score, kind, doc in candidates:
        if (copy := example_copy(example, doc)) is None:
            dropped["protected_changed"] += 1
            continue
        copies.append(copy)
        ratings.append((score, kind))
    status = {
        "status": candidates.status.code,
        "requested": candidates.status.requested,
        "dropped": dropped,
    }
    return {"copies": copies, "ratings": ratings, **status}


def saved_candidates(result: Result) -> "Candidates":
    """Return a saved result's candidates. Release 0.1.0 saved only the copies and a status."""
    from spacy.vocab import Vocab

    from ..paraphrase.dataset import CandidateCopy

    copies, code = result["copies"], result["status"].replace(NO_COPY, "too_few")
    texts = (unpack(x, Vocab()).text if isinstance(x, str) else x[0] for x in copies)
    ratings = result.get("ratings") or [(1.0, None)] * len(copies)
    requested = result.get("requested", len(copies) + (code != "ok"))
    candidates = (
        CandidateCopy(text, score, kind, copy)
        for text, (score, kind), copy in zip(texts, ratings, copies, strict=True)
    )
    return Rewrites(
        candidates, ParaphraseStatus(code, requested, len(copies), result.get("dropped", {}))
    )


@dataclass(frozen=True, kw_only=True)
class Augmenting(Rewriting):
    """Writes the candidates for each row, except for those whose example is marked "idle".

    Which rows are idle depends on these fields, so a journal must know them.
    """

    balance: bool = False
    class_size: int | None = None
    label: tuple[str, ...] | None = None

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from ..paraphrase.dataset import no_candidates

        pipe = self.paraphraser(nlp, threads)

        def work(examples: list[dict[str, Any]]) -> list[Result]:
            docs = (example_doc(nlp, example) for example in examples if "idle" not in example)
            candidates = pipe.candidates(
                docs, batch_size=len(examples), min_quality=self.min_quality
            )
            return [
                _result(example, no_candidates() if "idle" in example else next(candidates))
                for example in examples
            ]

        return work
