"""The `reap_paraphraser` component, which rewrites sentences.

It joins the steps in the package `paraphrase` to a pipeline and its models. Every method takes the
same way: `find_sentences`, a `Planner`, `engine.rewrite`, and the joining of the outcomes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, Unpack

import torch
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model

from ..detection.encoder import NLI
from ..english.constructions import Construction
from ..errors import SettingError, WeightsError
from ..paraphrase.augmenting import DocAugmenter, candidate_copies, empty_data_set
from ..paraphrase.candidates import Outcome
from ..paraphrase.dataset import Candidates
from ..paraphrase.engine import rewrite
from ..paraphrase.joining import join_outcomes
from ..paraphrase.plan import Plan, Request
from ..paraphrase.planner import Planner
from ..paraphrase.protection import protection_rules
from ..paraphrase.sentences import Sentence, find_sentences
from ..paraphrase.settings import Novelty, Options, Settings, Style
from ..paraphrase.sizes import SIZES, Size
from ..paraphrase.steering import check_steering
from ..paraphrase.thresholds import MIN_QUALITY
from ..paraphrase.verification import DETECTOR, Checks, JudgeName, Judges
from ..reap.decoders import Decoder
from ..reap.loading import make_decoder
from ..reap.network import ReapNetwork
from ..reap.paper import PaperReapNetwork
from ..results import Paraphrase, Reordering, Rewrites
from ..runtime.weights import SHIPPED
from ..sow.search import shipped_search
from ..text.limits import MAX_TOKENS, check_range
from ..text.typography import plain
from . import extensions
from .annotators import as_docs, parse_output, parsed_copies, pipes_made_by
from .architectures import network_of, pinned
from .ordering import OrderingPipe
from .owners import awaits_verdict
from .storage import remove
from .targets import get_target, get_targets, has_target, training_pairs

_SCORED_AT_ONCE = 8  # Docs, for the development loss

Precision = Literal["int8", "float32"]


@Language.factory(
    "reap_paraphraser",
    assigns=["span._.paraphrases", "span._.paraphrase_status", "doc._.paraphrases"],
    default_config={
        "model": {"@architectures": "spacy_paraphrase.Reap.v1"},
        "pretrained": SHIPPED,
        "size": "large",
        "n": 5,
        "novelty": None,
        "style": None,
        "construction": None,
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
        "verifier_model": None,
        "precision": "int8",
        "threads": 0,
        "scorer": {"@scorers": "spacy_paraphrase.ParaphraseScorer.v1"},
    },
    default_score_weights={
        "paraphrase_bleu": 0.8,
        "paraphrase_compliance": 0.2,
        "paraphrase_loss": 0.0,
    },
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
    style: Style | None = None,
    verifier_model: str | None = None,
    construction: Construction | None = None,
    size: Size = "large",
    backend: str | None = None,  # Pipelines of format 1 were saved with it. It is not used.
) -> "Paraphraser":
    """Build the component from its config."""
    settings = Settings(
        n=n,
        novelty=novelty,
        style=style,
        construction=construction,
        seed=seed,
        max_tokens=max_tokens,
        protect=protection_rules(protect),
        rules=rules,
        check=check,
        min_quality=min_quality,
    )
    base = pinned(entailment_model, None)
    verifier = pinned(verifier_model, None) if verifier_model else None
    judges = Judges(judge, base, min_meaning, critic, verifier, size, saved=model.attrs)
    return Paraphraser(
        nlp,
        model,
        name,
        settings=settings,
        judges=judges,
        size=size,
        precision=precision,
        threads=threads,
        pretrained=pretrained,
        scorer=scorer,
    )


class Paraphraser(OrderingPipe):
    """Sets `._.paraphrases`, and paraphrases or augments texts on request."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        settings: Settings,
        judges: Judges,
        size: Size,
        precision: Precision,
        threads: int,
        pretrained: str | None,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp, model, name, pretrained, scorer)
        self.settings = self._configured = settings
        self.judges, self.size, self.precision = judges, size, precision
        self.threads = check_range("threads", threads, 0, 256)
        self._spare_detector: Any = None
        if isinstance(network := network_of(model), ReapNetwork):
            network.default_to(SIZES[size].writer_base)
        self._check_architecture(settings)

    def paraphrase(
        self,
        text: str | Doc | Span,
        *,
        order: Iterable[int] | None = None,
        front: str | Span | None = None,
        **options: Unpack[Options],
    ) -> Rewrites[Paraphrase]:
        """Return a text's paraphrases, best first, in a list with a `status`. A Doc is not changed.

        `order` lists every token's index, from the start of `text`, in the sequence wanted.
        `front` is words of the text, with which their sentence is to begin. The `options` change
        the settings for this call: `n`, `construction`, `novelty`, `style`, `protect`, `seed`,
        `rules`, `check` and `min_quality`.
        """
        if order is None:
            return next(self.paraphrase_texts([text], front=front, **options))
        planner, (doc,) = self.planner(**options), self.as_docs([text])
        check_steering(order, front, planner.settings.construction)
        outcomes = self._carry_out(planner.in_order(doc[:], order), planner.settings)
        return join_outcomes(doc[:], outcomes, extensions.final_space(doc))

    def paraphrase_texts(
        self,
        texts: Iterable[str | Doc | Span],
        *,
        front: str | Span | None = None,
        batch_size: int = 256,
        **options: Unpack[Options],
    ) -> Iterator[Rewrites[Paraphrase]]:
        """Yield what `paraphrase` gives for each text, streamed in batches, which is faster."""
        if isinstance(texts, str | Doc | Span):
            raise SettingError("paraphrase_texts() takes several texts. For one, use paraphrase().")
        settings = self._settings_with(options)
        check_steering(None, front, settings.construction)
        for batch in minibatch(texts, check_range("batch_size", batch_size, 1, 100_000)):
            docs = self.as_docs(batch)
            sentences = [find_sentences(doc[:], settings.protect) for doc in docs]
            for doc, outcomes in zip(docs, self._rewrite(sentences, settings, front), strict=True):
                yield join_outcomes(doc[:], outcomes, extensions.final_space(doc))

    def augment(self, doc: Doc, **settings: Any) -> Rewrites[Doc]:
        """Return up to `n` paraphrases as new Docs, with this one's `ents`, `spans` and `cats`.

        It takes the settings of `augment_docs`, which should be given a data set's Docs together.
        """
        return next(self.augment_docs([doc], **settings))

    def augment_docs(
        self,
        docs: Iterable[Doc] | DocBin,
        *,
        balance: bool = False,
        class_size: int | None = None,
        embedder: str | None = None,
        tokenizer: Callable[[str], Doc] | None = None,
        batch_size: int = 256,
        **options: Unpack[Options],
    ) -> Iterator[Rewrites[Doc]]:
        """Yield each Doc's copies, which are new to the data set and stay in their Doc's class.

        The data set is the whole of a list or a DocBin, and of a stream, the batches read so far.
        With `balance`, classes only grow to the size of the largest, or to `class_size`. `embedder`
        names the model that tells classes apart. `tokenizer` splits the new texts, in place of this
        pipeline's. The `options` are those of `paraphrase`.
        """
        self._settings_with(options)  # A bad option is refused before the data set is read.
        check_range("batch_size", batch_size, 1, 100_000)
        write = partial(self.candidates, tokenizer=tokenizer, batch_size=batch_size, **options)
        augmenter = DocAugmenter(empty_data_set(embedder, self.threads), write, balance, class_size)
        return augmenter(docs, self.vocab, batch_size)

    def candidates(
        self,
        docs: Iterable[Doc],
        *,
        tokenizer: Callable[[str], Doc] | None = None,
        batch_size: int = 256,
        **options: Unpack[Options],
    ) -> Iterator[Candidates]:
        """Yield the copies that a data set may choose from for each Doc. No Doc affects another."""
        settings, tokenizer = self._settings_with(options), tokenizer or self.nlp.make_doc
        for batch in minibatch(docs, batch_size):
            parsed = parsed_copies(batch, self.nlp)
            yield from candidate_copies(batch, parsed, self._rewrite, settings, tokenizer)

    # The way from a text to its paraphrases

    def as_docs(self, texts: Sequence[str | Doc | Span]) -> list[Doc | Span]:
        """Return the texts, with each string made into the Doc that would reach this component."""
        return as_docs(texts, self.nlp, self)

    def _rewrite(
        self, texts: Sequence[list[Sentence]], settings: Settings, front: str | Span | None = None
    ) -> list[list[Outcome]]:
        """Plan and rewrite the sentences of several texts together. Return each text's outcomes."""
        planner = self._planner(settings)
        if front is None:
            plans = planner.varied([sentence for sentences in texts for sentence in sentences])
        else:
            plans = [plan for sentences in texts for plan in planner.varied(sentences, front)]
        outcomes = iter(self._carry_out(plans, settings))
        return [[next(outcomes) for _ in sentences] for sentences in texts]

    def _carry_out(self, plans: Sequence[Plan], settings: Settings) -> list[Outcome]:
        """Load the models that the plans need, and write, filter, verify and choose."""
        if all(plan.skip_reason for plan in plans):
            return [Outcome(plan) for plan in plans]
        checks, device = Checks(), self.network.device
        if settings.check:
            int8 = self.precision == "int8"
            checks = self.judges.checks(
                settings, self._detector, threads=self.threads, device=device, int8=int8
            )
        return rewrite(plans, self.decoder(settings.seed), checks)

    def planner(self, **options: Unpack[Options]) -> Planner:
        """Return a planner for the settings with a call's changes."""
        return self._planner(self._settings_with(options))

    def _planner(self, settings: Settings) -> Planner:
        parse = partial(parse_output, nlp=self.nlp)
        return Planner(settings, self._reorderings, lambda: self.network.codec, parse)

    def search_orders(self, passages: Sequence[Span]) -> list[list[Reordering]]:
        """Return the word orders that the shipped SOW proposes for each passage."""
        return self._search(shipped_search(self.settings.max_tokens), passages)

    def _reorderings(self, passages: Sequence[Span]) -> list[list[Reordering]]:
        """Return the orders that `reorder_sow` has stored, and search for those that it has not."""
        stored = [extensions.stored_reorderings(passage) for passage in passages]
        lacking = [passage for passage, orders in zip(passages, stored, strict=True) if not orders]
        searched = iter(self.search_orders(lacking) if lacking else [])
        return [orders or next(searched) for orders in stored]

    def decoder(self, seed: int) -> Decoder:
        """Return the decoder for REAP's present weights, loading its base model if need be."""
        int8 = self.precision == "int8"
        return make_decoder(self.network, int8=int8, threads=self.threads, seed=seed)

    def _detector(self) -> Any:
        """Return the pipeline's detector, or else one that is made to serve as the judge."""
        if in_pipeline := pipes_made_by(self.nlp, {DETECTOR}):
            return in_pipeline[0]
        if self._spare_detector is None:
            config = {"threads": self.threads}
            self._spare_detector = self.nlp.create_pipe(DETECTOR, "meaning_judge", config=config)
        return self._spare_detector

    # Settings

    def configure(self, **options: Unpack[Options]) -> None:
        """Apply options to every later call, on top of the config. With none, go back to that."""
        self.settings = self._checked(self._configured.override(**options), options)

    def keep_critic(self, config: dict[str, Any]) -> None:
        """Save the verifier's weights with this component from now on, and tell its `config`."""
        self.judges = self.judges.with_critic_saved()
        config["critic"] = self.judges.critic

    def _settings_with(self, options: Options) -> Settings:
        return self._checked(self.settings.override(**options), options)

    def _checked(self, settings: Settings, options: Options) -> Settings:
        """Return the settings that these options gave, unless the models cannot follow them."""
        self._check_architecture(settings)
        if options.get("min_quality") and not (settings.check and self.judges.critic):
            raise SettingError(
                "`min_quality` is a floor for the verifier, which does not run. Leave it out, or "
                "turn `check` on and keep a `critic`."
            )
        if settings.style and not self.network.codec.knows_kinds:
            raise SettingError(
                "These REAP weights were trained without styles. Leave `style` unset, or use the "
                'shipped weights: nlp.add_pipe("reap_paraphraser").'
            )
        return settings

    def _check_architecture(self, settings: Settings) -> None:
        if isinstance(network_of(self.model), PaperReapNetwork) and settings.kind is not None:
            raise SettingError(
                "PaperReap.v1 has no `novelty` levels or `style`. Leave them unset: the "
                "model's `top_k` decides how much the wording varies."
            )

    # What spaCy calls, to annotate and to train

    def predict(self, docs: Iterable[Doc]) -> list[Outcome]:
        """Return the outcome for each sentence of the Docs.

        A development Doc is rewritten once, as its target was, so that it can be scored.
        """
        scored: list[Plan] = []
        sentences: list[Sentence] = []
        for doc in docs:
            if has_target(doc):
                target = get_target(doc)
                request = Request(target.kind, order=tuple(target.order or ()) or None)
                scored.append(Plan(Sentence(doc[:], []), 1, (request,)))
            elif not awaits_verdict(doc):
                sentences += find_sentences(doc[:], self.settings.protect)
        plans = self.planner().varied(sentences)
        unchecked = self.settings.override(check=False)
        return self._carry_out(scored, unchecked) + self._carry_out(plans, self.settings)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Outcome]) -> None:
        """Store the paraphrases on their Docs, in place of any earlier ones."""
        for doc in docs:
            remove(doc, extensions.PARAPHRASES)
        for outcome in scores:
            extensions.store_paraphrases(
                outcome.plan.sentence.span, outcome.paraphrases(), outcome.status()
            )

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Return the scorer's figures, and REAP's loss for each token of the targets."""
        examples = list(examples)
        docs = [example.reference for example in examples if has_target(example.reference)]
        batches = [
            [pair for doc in batch for pair in self.training_items(doc)]
            for batch in minibatch(docs, _SCORED_AT_ONCE)
        ]
        with torch.no_grad():
            losses = [float(x) for pairs in batches if pairs for x in self.network.eval()(pairs)]
        loss = sum(losses) / len(losses) if losses else None
        return {**super().score(examples, **settings), "paraphrase_loss": loss}

    def training_items(self, doc: Doc) -> list[Any]:
        """Return REAP's prompts for a training Doc, each with the text to write."""
        return training_pairs(doc, self.network.codec.knows_kinds)

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        """Return the settings of an untrained network for the corpus."""

        def texts() -> Iterator[str]:
            for example in get_examples():
                yield plain(example.reference.text)
                yield from (target.text for target in get_targets(example.reference))

        return dict(network_of(self.model).fresh_settings(texts()))

    def _shipped_name(self) -> str:
        return SIZES[self.size].writer

    def _load_pretrained(self) -> None:
        network = network_of(self.model)
        wanted = self.pretrained == SHIPPED and not network.has_weights
        if wanted and isinstance(network, PaperReapNetwork):
            raise WeightsError(
                "No weights are shipped for PaperReap.v1. Train it with configs/reap-paper.cfg and "
                "name the weight file as `pretrained`, or set that to null to train from nothing."
            )
        super()._load_pretrained()
