"""The part of `augment` that any process can do and a journal saves: each row's candidates."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..formats.docbin import unpack
from ..results import ParaphraseStatus, Rewrites
from .bulk.task import Work
from .examples import example_copy, example_doc
from .reports import Result
from .rewriting import Rewriting

if TYPE_CHECKING:
    from spacy.language import Language

    from ..paraphrase.dataset import Candidates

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
