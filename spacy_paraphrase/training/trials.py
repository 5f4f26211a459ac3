"""REAP's outputs for each kind of order, as the paper takes them: none is dropped or retried."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, cycle, groupby, islice
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import SettingError
from ..generation.candidates import Examiner
from ..generation.planning import Choice, plan
from ..generation.search import shipped_search
from ..generation.sentences import Sentence
from ..generation.settings import is_too_long
from ..models.checkers import entailment_checker
from ..models.decoders import Decoder, Task
from ..models.prompts import Prompt
from ..pipeline.annotators import pipes_made_by
from ..pipeline.meaning import MIN_ENTAILMENT
from ..pipeline.targets import get_target
from ..syntax.style import conventional, follow_punctuation, follow_words
from ..syntax.typography import plain
from ..syntax.words import fingerprint, realised_order, realised_tau
from .baselines import random_orders, source_order

SYSTEMS = ["source", "random", "sow", "true"]

_Order = tuple[int, ...]


class Written(NamedTuple):
    text: str
    order: _Order
    finished: bool


class Output(NamedTuple):
    text: str
    order: list[int]
    compliance: float | None
    rejected: bool


def _compliance(tokens: list[str], text: str, order: _Order) -> float | None:
    """None for a text with under two of the source's words, which would suit every order."""
    return realised_tau(tokens, text, order)[0] if len(realised_order(tokens, text)) > 1 else None


class Trials:
    """Gives `n` outputs of each kind of order. With fewer than `n` orders, they take turns, and
    an order that comes up several times gives as many outputs. `decoder` replaces the pipeline's.
    """

    def __init__(
        self,
        nlp: Language,
        n: int,
        systems: Sequence[str] = SYSTEMS,
        decoder: Decoder | None = None,
    ) -> None:
        found = pipes_made_by(nlp, {"reap_paraphraser"})
        if not found:
            raise SettingError(
                "The pipeline has no reap_paraphraser. Name the one that `assemble` writes."
            )
        self.n, self.paraphraser = n, found[0]
        self.systems, self.decoder = systems, decoder
        self.reorderer = next(iter(pipes_made_by(nlp, {"reorder_sow"})), None)

    def _prompt(self, examiner: Examiner, order: Sequence[int]) -> Prompt:
        """At the novelty level that the paraphraser would try first, never at the reference's."""
        requests = plan(examiner.sentence.span, [Choice(list(order))], self.paraphraser.settings)
        return examiner.prompt(examiner.masked(), requests[0])

    def fits(self, doc: Doc) -> bool:
        if is_too_long(doc[:], self.paraphraser.settings.max_tokens):
            return False
        prompt = self._prompt(Examiner(Sentence(doc[:], [])), range(len(doc)))
        return bool(self.paraphraser.network.codec.fits(prompt, len(doc)))

    def _shares(self, docs: Sequence[Doc]) -> list[dict[str, Counter[_Order]]]:
        """For each Doc and system, how many outputs each order gives."""
        if self.reorderer:
            proposed: Any = [orders for _, orders in self.reorderer.predict(docs)]
        else:
            search = shipped_search(self.paraphraser.settings.max_tokens)
            proposed = self.paraphraser._search(search, [doc[:] for doc in docs])
        shares = []
        for doc, own in zip(docs, proposed, strict=True):
            lists = [source_order(doc[:]), random_orders(doc[:], self.n), own]
            orders = [[tuple(r.order) for r in found or lists[0]] for found in lists]
            orders.append([tuple(get_target(doc).order)] if "true" in self.systems else [])
            named = dict(zip(SYSTEMS, orders, strict=True))
            shares.append(
                {name: Counter(islice(cycle(named[name]), self.n)) for name in self.systems}
            )
        return shares

    def _write(self, docs: Sequence[Doc]) -> list[dict[str, list[Written]]]:
        """For each Doc, each system's texts, in the style of their source."""
        examiners = [Examiner(Sentence(doc[:], [])) for doc in docs]
        found: list[dict[str, list[Written]]] = [{x: [] for x in self.systems} for _ in docs]
        work, tasks = [], []
        for examiner, shares, own in zip(examiners, self._shares(docs), found, strict=True):
            for system, counts in shares.items():
                for copies, alike in groupby(counts, counts.__getitem__):
                    orders = list(alike)
                    tasks.append(Task([self._prompt(examiner, x) for x in orders], copies))
                    work.append((examiner.source, orders, own[system]))
        decoded = (self.decoder or self.paraphraser._decoder()).write(tasks)
        for (source, orders, texts), task, outputs in zip(work, tasks, decoded, strict=True):
            for i, output in enumerate(outputs):
                text = follow_punctuation(source, follow_words(source, plain(output.text)))
                texts.append(Written(text, orders[i // task.copies], output.finished))
        return found

    def _accepted(self, examiners: list[Examiner], texts: list[list[str]]) -> list[set[str]]:
        """Those of each Doc's texts that entail it and are entailed by it."""
        pipe = self.paraphraser
        groups = [
            (conventional(e.source, e.mood.mark), [conventional(t, e.mood.mark) for t in own])
            for e, own in zip(examiners, texts, strict=True)
        ]
        checker = entailment_checker(
            pipe.judges.base, pipe.network.device, pipe.precision == "int8"
        )
        scores = checker.both_ways(groups, pipe.threads)
        return [
            {text for text, score in zip(*both, strict=True) if score >= MIN_ENTAILMENT}
            for both in zip(texts, scores, strict=True)
        ]

    def __call__(self, docs: Sequence[Doc]) -> list[dict[str, list[Output]]]:
        """For each Doc, which has a target, each system's outputs."""
        examiners, written = [Examiner(Sentence(doc[:], [])) for doc in docs], self._write(docs)
        whole = [
            sorted({x.text for x in chain(*own.values()) if x.finished and fingerprint(x.text)})
            for own in written
        ]
        return [
            {
                system: [
                    Output(text, [*order], _compliance(e.tokens, text, order), text not in accepted)
                    for text, order, _ in texts
                ]
                for system, texts in own.items()
            }
            for e, own, accepted in zip(
                examiners, written, self._accepted(examiners, whole), strict=True
            )
        ]
