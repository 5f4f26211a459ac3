"""The `reap_paraphraser` component, which writes a paraphrase for each word order."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ..errors import SettingError
from ..generation.joining import join_paraphrases
from ..generation.planning import Choice, Request, fronted_orders, plan, varied_orders
from ..generation.rewriting import Job, run
from ..generation.search import shipped_search
from ..generation.settings import MAX_TOKENS, Settings, check_range, is_too_long
from ..generation.steering import locate_front, split_order
from ..models.architectures import network_of
from ..models.decoders import Decoder, FastDecoder, TorchDecoder
from ..models.prompts import make_prompt
from ..models.weights import SHIPPED
from ..results import Paraphrase, Reordering
from ..syntax.novelty import Novelty
from ..syntax.passages import passages
from . import extensions
from .ordering import OrderingPipe
from .owners import awaits_verdict
from .storage import remove
from .targets import get_target, has_target

Backend = Literal["auto", "ctranslate2", "torch"]
Precision = Literal["int8", "float32"]


@Language.factory(
    "reap_paraphraser",
    assigns=["span._.paraphrases", "span._.paraphrase_status", "doc._.paraphrases"],
    default_config={
        "model": {"@architectures": "spacy_paraphrase.Reap.v1"},
        "pretrained": SHIPPED,
        "n": 5,
        "novelty": None,
        "seed": 0,
        "max_tokens": MAX_TOKENS,
        "backend": "auto",
        "precision": "int8",
        "threads": 0,
        "scorer": {"@scorers": "spacy_paraphrase.ParaphraseScorer.v1"},
    },
    default_score_weights={"paraphrase_bleu": 0.8, "paraphrase_compliance": 0.2},
)
def make_paraphraser(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str | None,
    n: int,
    novelty: Novelty | None,
    seed: int,
    max_tokens: int,
    backend: Backend,
    precision: Precision,
    threads: int,
    scorer: Callable | None,
) -> "Paraphraser":
    paraphraser = Paraphraser(nlp.vocab, model, name, pretrained, scorer)
    paraphraser.settings = Settings(n, novelty, seed, max_tokens)
    paraphraser.backend, paraphraser.precision = backend, precision
    paraphraser.threads = check_range("threads", threads, 0, 256)
    return paraphraser


class Paraphraser(OrderingPipe):
    settings = Settings()
    backend: Backend = "auto"
    precision: Precision = "int8"
    threads = 0

    def paraphrase(
        self,
        text: Doc | Span,
        *,
        n: int | None = None,
        order: Iterable[int] | None = None,
        front: Span | None = None,
        novelty: Novelty | None = None,
    ) -> list[Paraphrase]:
        """Paraphrases of a Doc or Span, best first. The Doc is not changed.

        `order` lists every token's index, from the start of `text`, in the sequence wanted.
        `front` is a Span to move to the start of its sentence.
        """
        if not isinstance(text, Doc | Span):
            raise SettingError(
                f"paraphrase() takes a Doc or a Span, not a {type(text).__name__}. Pass nlp(text)."
            )
        if order is not None and front is not None:
            raise SettingError("`order` and `front` both set the word order. Give only one.")
        span, settings = text[:], self.settings.override(n=n, novelty=novelty)
        if order is not None:
            jobs = [
                _job(part, [Choice(wanted)], settings) for part, wanted in split_order(span, order)
            ]
        else:
            jobs = self._jobs(passages(span), settings, front)
        self._run(jobs)
        if any(job.front and not job.kept for job in jobs):
            return []
        parts = [(job.sentence, job.paraphrases()) for job in jobs]
        return join_paraphrases(span, parts, extensions.final_space(text))

    def predict(self, docs: Iterable[Doc]) -> list[Job]:
        """A development Doc is rewritten once, in its target's order, so that it can be scored."""
        jobs: list[Job] = []
        parts: list[Span] = []
        for doc in docs:
            if has_target(doc):
                target = get_target(doc)
                jobs.append(Job(doc[:], [Request(target.order, target.novelty)], 1, retry=False))
            elif not awaits_verdict(doc):
                parts += passages(doc[:])
        jobs += self._jobs(parts, self.settings)
        self._run(jobs)
        return jobs

    def set_annotations(self, docs: Iterable[Doc], scores: list[Job]) -> None:
        for doc in docs:
            remove(doc, extensions.PARAPHRASES)
        for job in scores:
            extensions.store_paraphrases(job.sentence, job.paraphrases(), job.status())

    def _reorderings(self, parts: Sequence[Span]) -> list[list[Reordering]]:
        found = [extensions.stored_reorderings(part) for part in parts]
        lacking = [part for part, orders in zip(parts, found, strict=True) if not orders]
        new = iter(
            self._search(shipped_search(self.settings.max_tokens), lacking) if lacking else []
        )
        return [orders or next(new) for orders in found]

    def _jobs(self, parts: list[Span], settings: Settings, front: Span | None = None) -> list[Job]:
        holder, tokens = (None, range(0)) if front is None else locate_front(parts, front)
        jobs = []
        for part, reorderings in zip(parts, self._reorderings(parts), strict=True):
            if part is holder:
                jobs.append(_job(part, fronted_orders(part, reorderings, tokens), settings, tokens))
            else:
                jobs.append(_job(part, varied_orders(part, reorderings), settings))
        return jobs

    def _run(self, jobs: Sequence[Job]) -> None:
        if any(job.requests for job in jobs):
            run(jobs, self._decoder(), self.network.codec)

    def _decoder(self) -> Decoder:
        """With "auto", torch serves a GPU, and a network in training: its export would not last."""
        network = self.network
        needs_torch = network.layers is not None or network.device.type != "cpu"
        if self.backend == "torch" or (self.backend == "auto" and needs_torch):
            return TorchDecoder(network)
        return FastDecoder(network, self.precision, self.threads)

    def training_items(self, doc: Doc) -> list[Any]:
        target = get_target(doc)
        return [(make_prompt(doc[:], target.order, target.novelty), target.text)]

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        return {"rank": network_of(self.model).rank}


def _job(part: Span, orders: list[Choice], settings: Settings, front: range | None = None) -> Job:
    requests = [] if is_too_long(part, settings.max_tokens) else plan(part, orders, settings)
    return Job(part, requests, settings.n, front)
