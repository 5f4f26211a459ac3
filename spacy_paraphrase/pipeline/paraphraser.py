"""The `reap_paraphraser` component, which writes a paraphrase for each word order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model

from ..errors import SettingError, WeightsError
from ..generation.job import Job
from ..generation.joining import join_paraphrases
from ..generation.labels import labelled_copies, labelled_spans
from ..generation.planning import Request
from ..generation.protection import protection_rules
from ..generation.rewriting import run
from ..generation.search import shipped_search
from ..generation.sentences import Sentence, find_sentences
from ..generation.settings import MAX_TOKENS, Settings, check_range
from ..generation.vetting import Checks
from ..models.architectures import network_of, pinned
from ..models.beams import BeamSearch, CTranslate2Decoder, TorchDecoder
from ..models.branching import BranchingDecoder
from ..models.codecs import BartCodec
from ..models.decoders import Decoder
from ..models.pair import NLI
from ..models.paper_reap import PaperReapNetwork
from ..models.prompts import make_prompt
from ..models.reap import ReapNetwork
from ..models.sampling import SamplingDecoder
from ..models.weights import SHIPPED
from ..results import Paraphrase
from ..syntax.novelty import Novelty
from ..syntax.typography import plain
from . import extensions
from .annotators import parsed_copies
from .meaning import MIN_QUALITY, JudgeName, Judges
from .ordering import OrderingPipe
from .owners import awaits_verdict
from .planner import Planner
from .storage import remove
from .targets import get_target, has_target, training_pairs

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
        "protect": [],
        "rules": True,
        "check": True,
        "judge": "entailment",
        "min_meaning": None,
        "critic": SHIPPED,
        "min_quality": MIN_QUALITY,
        "entailment_model": NLI.name,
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
    protect: Sequence[str | dict[str, Any]] = (),
    check: bool = True,
    judge: JudgeName = "entailment",
    min_meaning: float | None = None,
    critic: str | None = SHIPPED,
    min_quality: float = MIN_QUALITY,
    entailment_model: str = NLI.name,
    rules: bool = True,
) -> "Paraphraser":
    paraphraser = Paraphraser(nlp.vocab, model, name, pretrained, scorer)
    paraphraser.settings = Settings(n, novelty, seed, max_tokens, protection_rules(protect), rules)
    paraphraser.nlp, paraphraser.check = nlp, check
    base = pinned(entailment_model, None)
    paraphraser.judges = Judges(judge, base, min_meaning, critic, min_quality)
    paraphraser.backend, paraphraser.precision = backend, precision
    paraphraser.threads = check_range("threads", threads, 0, 256)
    paraphraser._check_architecture(novelty)
    return paraphraser


class Paraphraser(OrderingPipe):
    nlp: Language
    judges: Judges
    settings, check = Settings(), True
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
        protect: Any = None,
    ) -> list[Paraphrase]:
        """Paraphrases of a Doc or Span, best first. The Doc is not changed.

        `order` lists every token's index, from the start of `text`, in the sequence wanted.
        `front` is a Span to move to the start of its sentence. `protect` adds to the setting.
        """
        if not isinstance(text, Doc | Span):
            raise SettingError(
                f"paraphrase() takes a Doc or a Span, not a {type(text).__name__}. Pass nlp(text)."
            )
        if order is not None and front is not None:
            raise SettingError("`order` and `front` both set the word order. Give only one.")
        span, planner = text[:], self._planner(n, novelty, protect)
        if order is not None:
            jobs = planner.in_order(span, order)
        else:
            jobs = planner.varied(find_sentences(span, planner.settings.protect), front)
        self._run(jobs, self.check)
        if any(job.front and not job.kept for job in jobs):
            return []
        parts = [(job.sentence.span, job.paraphrases()) for job in jobs]
        return join_paraphrases(span, parts, extensions.final_space(text))

    def augment(self, doc: Doc, **settings: Any) -> list[Doc]:
        """Up to `n` paraphrases as new Docs, with this one's `ents`, `spans` and `cats`.

        It takes the settings of `augment_docs`.
        """
        return next(self.augment_docs([doc], **settings))

    def augment_docs(
        self,
        docs: Iterable[Doc],
        *,
        n: int | None = None,
        novelty: Novelty | None = None,
        protect: Any = None,
        tokenizer: Callable[[str], Doc] | None = None,
        batch_size: int = 256,
    ) -> Iterator[list[Doc]]:
        """What `augment` gives for each Doc, streamed in batches.

        `tokenizer` splits the new texts, in place of this pipeline's.
        """
        planner = self._planner(n, novelty, protect)
        for batch in minibatch(docs, check_range("batch_size", batch_size, 1, 100_000)):
            found = [
                find_sentences(copy[:], [*planner.settings.protect, *labelled_spans(doc)])
                for doc, copy in zip(batch, parsed_copies(batch, self.nlp), strict=True)
            ]
            jobs = planner.varied(sentence for sentences in found for sentence in sentences)
            self._run(jobs, self.check)
            done = iter(jobs)
            for doc, sentences in zip(batch, found, strict=True):
                own = [next(done) for _ in sentences]
                yield list(labelled_copies(doc, own, tokenizer or self.nlp.make_doc))

    def predict(self, docs: Iterable[Doc]) -> list[Job]:
        """A development Doc is rewritten once, in its target's order, so that it can be scored."""
        scored: list[Job] = []
        sentences: list[Sentence] = []
        for doc in docs:
            if has_target(doc):
                request = Request(get_target(doc).order, get_target(doc).novelty)
                scored.append(Job(Sentence(doc[:], []), [request], 1, retry=False))
            elif not awaits_verdict(doc):
                sentences += find_sentences(doc[:], self.settings.protect)
        jobs = self._planner().varied(sentences)
        self._run(scored, check=False)
        self._run(jobs, self.check)
        return scored + jobs

    def set_annotations(self, docs: Iterable[Doc], scores: list[Job]) -> None:
        for doc in docs:
            remove(doc, extensions.PARAPHRASES)
        for job in scores:
            extensions.store_paraphrases(job.sentence.span, job.paraphrases(), job.status())

    def _check_architecture(self, novelty: Novelty | None) -> None:
        if isinstance(network_of(self.model), PaperReapNetwork):
            if novelty is not None:
                raise SettingError(
                    "PaperReap.v1 has no `novelty` levels. Leave it unset: the model's `top_k` "
                    "decides how much the wording varies."
                )
            if self.backend == "ctranslate2":
                raise SettingError(
                    'CTranslate2 cannot run PaperReap.v1. Set `backend` to "auto" or "torch".'
                )

    def _load_pretrained(self) -> None:
        network = network_of(self.model)
        wanted = self.pretrained == SHIPPED and not network.has_weights
        if wanted and isinstance(network, PaperReapNetwork):
            raise WeightsError(
                "No weights are shipped for PaperReap.v1. Train it with configs/reap-paper.cfg and "
                "name the weight file as `pretrained`, or set that to null to train from nothing."
            )
        super()._load_pretrained()

    def _planner(
        self, n: int | None = None, novelty: Novelty | None = None, protect: Any = None
    ) -> Planner:
        self._check_architecture(novelty)
        rules = self.settings.protect + protection_rules(protect)
        return Planner(
            self.settings.override(n=n, novelty=novelty, protect=rules),
            lambda parts: self._search(shipped_search(self.settings.max_tokens), parts),
            lambda word: self.network.codec.is_one_token(word),
        )

    def _run(self, jobs: Sequence[Job], check: bool) -> None:
        if any(job.missing for job in jobs):
            network = self.network
            running = self.threads, network.device, self.precision == "int8"
            checks = self.judges.checks(self.nlp, *running) if check else Checks()
            run(jobs, self._decoder(), network.codec, checks)

    def _needs_torch(self) -> bool:
        """With "auto", torch serves a GPU, and a network in training, which keeps changing."""
        suits = self.network.layers is not None or self.network.device.type != "cpu"
        return self.backend == "torch" or (self.backend == "auto" and suits)

    def _decoder(self) -> Decoder:
        network = self.network
        is_bart = isinstance(network, ReapNetwork) and isinstance(network.codec, BartCodec)
        if is_bart and self.backend == "auto" and not self._needs_torch():
            return BranchingDecoder(network, self.precision == "int8", self.threads)
        return self._beam_search()

    def _beam_search(self) -> BeamSearch:
        network = self.network
        if isinstance(network, PaperReapNetwork):
            sampler = SamplingDecoder(network, network.top_k, self.settings.seed)
            return sampler if network.top_k else TorchDecoder(network)
        if self._needs_torch():
            return TorchDecoder(network)
        return CTranslate2Decoder(network, self.precision, self.threads)

    def training_items(self, doc: Doc) -> list[Any]:
        return training_pairs(doc, self.network.codec.knows_kinds)

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        def texts() -> Iterator[str]:
            for example in get_examples():
                yield from (plain(example.reference.text), get_target(example.reference).text)

        return dict(network_of(self.model).fresh_settings(texts()))
