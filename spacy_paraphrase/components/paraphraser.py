"""The `reap_paraphraser` component, which rewrites sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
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
from ..paraphrase.candidates import Outcome, join_outcomes
from ..paraphrase.dataset import Candidates, candidates_to_ask_for
from ..paraphrase.engine import rewrite
from ..paraphrase.labels import labelled_copies, labelled_spans
from ..paraphrase.plan import Plan, Request
from ..paraphrase.protection import protection_rules
from ..paraphrase.sentences import Sentence, as_example, find_sentences, for_fragments, is_fragment
from ..paraphrase.settings import MIN_QUALITY, Novelty, Options, Settings, Style
from ..paraphrase.sizes import SIZES, Size
from ..paraphrase.steering import check_steering
from ..paraphrase.verification import Checks
from ..reap.beams import BeamDecoder, SamplingDecoder
from ..reap.codecs import T5Codec
from ..reap.decoders import Decoder
from ..reap.greedy import GreedyDecoder
from ..reap.loading import load_merged, load_t5
from ..reap.network import ReapNetwork
from ..reap.paper import PaperReapNetwork
from ..results import Paraphrase, Rewrites
from ..runtime.weights import SHIPPED
from ..sow.search import shipped_search
from ..text.limits import MAX_TOKENS, check_range
from ..text.typography import plain
from . import extensions
from .annotators import as_docs, parse_output, parsed_copies
from .architectures import network_of, pinned
from .augmenting import DocAugmenter, empty_data_set
from .extensions import remove
from .meaning import JudgeName, Judges
from .ordering import OrderingPipe
from .owners import awaits_verdict
from .planner import Planner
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
    paraphraser = Paraphraser(nlp.vocab, model, name, pretrained, scorer)
    paraphraser.nlp, paraphraser.size = nlp, size
    if isinstance(network := network_of(model), ReapNetwork) and network.base_is_default:
        network.base = SIZES[size].writer_base
    paraphraser.settings = Settings(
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
    paraphraser.judges = Judges(judge, base, min_meaning, critic, verifier, size)
    paraphraser.precision = precision
    paraphraser.threads = check_range("threads", threads, 0, 256)
    paraphraser._check_architecture(paraphraser.settings)
    return paraphraser


class Paraphraser(OrderingPipe):
    nlp: Language
    judges: Judges
    settings = Settings()
    size: Size = "large"
    precision: Precision = "int8"
    threads = 0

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
        planner, (doc,) = self.planner(**options), as_docs([text], self.nlp, self)
        check_steering(order, front, planner.settings.construction)
        outcomes = self._rewrite(planner.in_order(doc[:], order), planner.settings)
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
        planner = self.planner(**options)
        check_steering(None, front, planner.settings.construction)
        for batch in minibatch(texts, check_range("batch_size", batch_size, 1, 100_000)):
            docs = as_docs(batch, self.nlp, self)
            found = [find_sentences(doc[:], planner.settings.protect) for doc in docs]
            for doc, own in zip(docs, self._outcomes(found, planner, front), strict=True):
                yield join_outcomes(doc[:], own, extensions.final_space(doc))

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
        self.planner(**options)  # A bad option is refused before the data set is read.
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
        planner = self.planner(**options)
        n = planner.settings.n
        usual = replace(planner.settings, n=candidates_to_ask_for(n))
        lenient = for_fragments(usual) if options.get("min_quality") is None else usual
        for batch in minibatch(docs, batch_size):
            found = [
                as_example(find_sentences(copy[:], [*usual.protect, *labelled_spans(doc)]))
                for doc, copy in zip(batch, parsed_copies(batch, self.nlp), strict=True)
            ]
            fragments = [own for own in found if is_fragment(own)]
            others = [own for own in found if not is_fragment(own)]
            of_fragments = iter(self._outcomes(fragments, replace(planner, settings=lenient)))
            of_others = iter(self._outcomes(others, replace(planner, settings=usual)))
            for doc, own in zip(batch, found, strict=True):
                outcomes = next(of_fragments if is_fragment(own) else of_others)
                yield labelled_copies(doc, outcomes, tokenizer or self.nlp.make_doc, n)

    def _outcomes(
        self, texts: Sequence[list[Sentence]], planner: Planner, front: str | Span | None = None
    ) -> list[list[Outcome]]:
        """Rewrite the sentences of several texts together, and return each text's outcomes."""
        if front is None:
            plans = planner.varied([sentence for sentences in texts for sentence in sentences])
        else:
            plans = [plan for sentences in texts for plan in planner.varied(sentences, front)]
        done = iter(self._rewrite(plans, planner.settings))
        return [[next(done) for _ in sentences] for sentences in texts]

    def predict(self, docs: Iterable[Doc]) -> list[Outcome]:
        """A development Doc is rewritten once, as its target was, so that it can be scored."""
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
        return self._rewrite(scored, unchecked) + self._rewrite(plans, self.settings)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Outcome]) -> None:
        for doc in docs:
            remove(doc, extensions.PARAPHRASES)
        for own in scores:
            extensions.store_paraphrases(own.plan.sentence.span, own.paraphrases(), own.status())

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

    def _check_architecture(self, settings: Settings) -> None:
        if isinstance(network_of(self.model), PaperReapNetwork) and settings.kind is not None:
            raise SettingError(
                "PaperReap.v1 has no `novelty` levels or `style`. Leave them unset: the "
                "model's `top_k` decides how much the wording varies."
            )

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

    def planner(self, **options: Unpack[Options]) -> Planner:
        """Return a planner for the settings with a call's changes."""
        settings = self.settings.override(**options)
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
        return Planner(
            settings,
            lambda parts: self._search(shipped_search(self.settings.max_tokens), parts),
            lambda: self.network.codec,
            lambda text: parse_output(text, self.nlp),
        )

    def _rewrite(self, plans: Sequence[Plan], settings: Settings) -> list[Outcome]:
        if all(plan.objection for plan in plans):  # No model needs to load.
            return [Outcome(plan) for plan in plans]
        checks, running = Checks(), (self.threads, self.network.device, self.precision == "int8")
        if settings.check:
            checks = self.judges.checks(self.nlp, settings.min_quality, *running)
        return rewrite(plans, self._decoder(settings.seed), checks)

    def _decoder(self, seed: int) -> Decoder:
        """A T5 is decoded greedily, and the other networks by transformers."""
        network, int8 = self.network, self.precision == "int8"
        if isinstance(network, PaperReapNetwork):
            sampler = SamplingDecoder(network, network.top_k, seed)
            return sampler if network.top_k else BeamDecoder(network)
        if isinstance(network.codec, T5Codec):
            return GreedyDecoder(load_t5(network, int8), network.codec, self.threads)
        return BeamDecoder(load_merged(network, int8))

    def training_items(self, doc: Doc) -> list[Any]:
        return training_pairs(doc, self.network.codec.knows_kinds)

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        def texts() -> Iterator[str]:
            for example in get_examples():
                yield plain(example.reference.text)
                yield from (target.text for target in get_targets(example.reference))

        return dict(network_of(self.model).fresh_settings(texts()))
