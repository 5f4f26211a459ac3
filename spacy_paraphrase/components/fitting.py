"""The detector's learned state: its encoder, its SVMs and its thresholds.

`FittedPipe` is the half of the component that `spacy train` and `spacy evaluate` use, and the
source of the judges with which the other half, in `detector`, compares texts.
"""

import hashlib
import warnings
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..detection.classifier import Cascades, recipe_of, restore_cascades, store_cascades
from ..detection.encoder import PairNetwork
from ..detection.judge import Judge, fit_cascades
from ..detection.labelled import (
    STANDARDS,
    LabelledPair,
    Standard,
    check_classes,
    check_standard,
    labelled_pairs,
)
from ..detection.limits import describe, fault
from ..detection.pair_docs import is_pair, read_labelled
from ..detection.reader import Reader, Source
from ..detection.recipes import FORMAT_1_PRESETS, Recipe, make_recipe
from ..errors import DataError, ParaphraseWarning, WeightsError
from ..runtime.embedder import StaticVectors
from ..runtime.loading import loading
from ..text.limits import check_probability, check_range
from .architectures import network_of
from .base import NetworkPipe
from .owners import get_verdict, store_verdict
from .reading import ReaderPipeline


def _labelled(examples: Iterable[Example]) -> list[LabelledPair]:
    return [read_labelled(eg.reference, f"Doc {i}") for i, eg in enumerate(examples)]


class FittedPipe(NetworkPipe):
    """Gradient steps tune the pair encoder, while `fit` and `initialize` fit the SVMs in one go.

    The recipe is the preset `method`, with those of `changes` that are not None.
    """

    latest_format = 2  # It has `thresholds` by standard, where format 1 has one `threshold`.

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        pretrained: str | None,
        scorer: Callable | None,
        *,
        method: str,
        changes: Mapping[str, Any],
        standard: str,
        threshold: float,
        threads: int,
    ) -> None:
        super().__init__(nlp.vocab, model, name, pretrained, scorer)
        self.nlp = nlp
        self.recipe = make_recipe(method, **changes)
        self.standard = check_standard(standard)
        self._format_1_recipe = make_recipe(method, FORMAT_1_PRESETS, **changes)
        self._default_threshold = check_probability("threshold", threshold)
        self.threads = check_range("threads", threads, 0, 256)
        self._tunable = True  # The encoder stops learning once `initialize` has fitted SVMs to it.
        # Each of these two holds for one generation of the network's weights.
        self._cascades: tuple[int, Cascades] = (-1, {})
        self._checksum = (-1, "")
        network_of(model).name = f"detector-{method}"

    def _standard(self, standard: Standard | None) -> Standard:
        return check_standard(self.standard if standard is None else standard)

    def threshold_for(self, standard: Standard | None = None) -> float:
        """Return the lowest score of a paraphrase under a standard, or else the detector's own."""
        common = self.cfg.get("threshold", self._default_threshold)
        stored = self.cfg.get("thresholds", {}).get(self._standard(standard), common)
        return round(stored, 9)  # spaCy's JSON does not keep a float's last digits.

    def _set_threshold(self, standard: Standard, value: float) -> None:
        thresholds = self.cfg.get("thresholds", {}) | {
            standard: check_probability("threshold", value)
        }
        self.cfg.update(thresholds=thresholds, version=self.latest_format)

    @property
    def threshold(self) -> float:
        """The threshold of the detector's standard. One that is set is saved with the pipeline."""
        return self.threshold_for()

    @threshold.setter
    def threshold(self, value: float) -> None:
        self._set_threshold(self._standard(None), value)

    @property
    def _is_format_1(self) -> bool:
        return bool(network_of(self.model).settings.get("classifier"))

    @property
    def _recipe_in_use(self) -> Recipe:
        return self._format_1_recipe if self._is_format_1 else self.recipe

    @property
    def digest(self) -> str:
        """A hash of the recipe, the weights, the standard and the threshold."""
        self._load_pretrained()
        network = network_of(self.model)
        if network.has_weights and self._checksum[0] != network.generation:
            self._checksum = network.generation, network.weights().checksum()
        parts: tuple = (self._recipe_in_use.to_dict(), self._checksum[1], self.threshold)
        if not self._is_format_1:
            parts += (self.standard,)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def _stored_cascades(self, network: PairNetwork) -> Cascades:
        """Return the cascades in the network's weights, restored once for each generation."""
        if self._cascades[0] != network.generation:
            with loading():
                if self._cascades[0] != network.generation:
                    restored = restore_cascades(network.fitted, network.settings)
                    self._cascades = network.generation, restored
        return self._cascades[1]

    def _checked_cascades(self, standard: Standard) -> Cascades:
        """Return the stored cascades, or raise a WeightsError if they do not suit the settings.

        An encoder that is still being tuned has no cascades, and decides alone.
        """
        cascades, recipe = self._stored_cascades(self.network), self._recipe_in_use
        recipes = [recipe_of(cascade) for cascade in cascades.values()]
        if not (recipes[0] == recipe if recipes else recipe.has_encoder):
            raise WeightsError(
                f"The weights of '{self.name}' were not fitted with its settings, {recipe}. "
                "Remove the changed settings, or fit it anew with detector.fit(pairs)."
            )
        if cascades and standard not in cascades:
            raise WeightsError(
                f"'{self.name}' has not been fitted for the {standard} standard. "
                f"Call detector.fit(pairs, standard={standard!r})."
            )
        if self._is_format_1 and standard != self.standard:
            warnings.warn(
                f"The weights of '{self.name}' are from release 0.1.0, and give the same scores "
                "under both standards. Use the shipped weights, or fit each standard.",
                ParaphraseWarning,
                stacklevel=4,
            )
        return cascades

    def judge(self, standard: Standard | None = None, threshold: float | None = None) -> Judge:
        """Return what scores the pairs of one call. None stands for the detector's own setting."""
        cascades = self._checked_cascades(self._standard(standard))
        judge = self._unfitted_judge(standard, threshold, format_1=self._is_format_1)
        return replace(judge, cascades=cascades)

    def _unfitted_judge(
        self,
        standard: Standard | None = None,
        threshold: float | None = None,
        *,
        also: Sequence[str] = (),
        format_1: bool = False,
    ) -> Judge:
        """Return a judge with no SVMs. `also` names disabled components that it is to run."""
        recipe = self._format_1_recipe if format_1 else self.recipe
        standard = self._standard(standard)
        if threshold is None:
            threshold = self.threshold_for(standard)
        threshold = check_probability("threshold", threshold)
        encoder = self.network if recipe.has_encoder else None
        if encoder and "rank" not in encoder.settings:
            raise WeightsError(f"'{self.name}' has no pair encoder. Set `method` to \"hybrid\".")
        pipeline = ReaderPipeline(
            self.nlp, self.threads, also=also, fast=not recipe.annotate, format_1=format_1
        )
        reader = Reader(pipeline, recipe.graphs, encoder.tokenizer if encoder else None)
        vectors = StaticVectors(network_of(self.model).embedder)
        return Judge(recipe, reader, vectors, encoder, {}, standard, threshold, self.threads)

    def refit(
        self,
        rows: Sequence[LabelledPair],
        standards: Sequence[Standard] = STANDARDS,
        also: Sequence[str] = (),
    ) -> None:
        """Replace these standards' SVMs. Another standard's stay if they have the same recipe."""
        fitted = fit_cascades(self._unfitted_judge(also=also), rows, standards)
        self._load_pretrained()
        network = network_of(self.model)
        stored = self._stored_cascades(network).items()
        kept = {
            standard: cascade for standard, cascade in stored if recipe_of(cascade) == self.recipe
        }
        arrays, settings = store_cascades(kept | fitted)
        network.set_fitted(arrays, **settings)
        # Thresholds were calibrated to the scores that have gone.
        self.cfg.pop("threshold", None)
        for standard in standards:
            self.cfg.get("thresholds", {}).pop(standard, None)

    def fit(self, pairs: Iterable[Any], *, standard: Standard | None = None) -> None:
        """Fit one standard's SVMs to (text, text, label) rows. The encoder stays."""
        standard = self._standard(standard)
        self.refit(labelled_pairs(pairs, standard), [standard])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        fit: bool = False,
        both_standards: bool = False,
    ) -> None:
        """Prepare the encoder for training, or fit the SVMs to the examples.

        The SVMs are fitted with `fit`, or if there is no encoder and nothing `pretrained`. The
        encoder then stays as it is, so that it never trains on the SVMs' pairs. With
        `both_standards`, a `pretrained` encoder that has one head gets one for each standard.
        """
        if self.pretrained is None:
            check_classes(_labelled(get_examples()), self.standard)
        if self.recipe.has_encoder or not (fit or self.pretrained is None):
            super().initialize(get_examples, nlp=nlp)
        if both_standards and self.recipe.has_encoder and self.network.heads == 1:
            self.network.copy_head(len(STANDARDS))
        if fit or (self.pretrained is None and not self.recipe.has_encoder):
            # `spacy train` disables the frozen components while it initialises the others.
            frozen = self.nlp.config["training"].get("frozen_components", [])
            self.refit(_labelled(get_examples()), STANDARDS, frozen)
            self._tunable = False

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        """Return the settings of an untrained encoder, which has a head for each standard."""
        return {"rank": network_of(self.model).rank, "heads": len(STANDARDS)}

    def training_items(self, doc: Doc) -> list[Any]:
        """Return a pair Doc's texts, in a pseudo-random order, with a label for each head."""
        if not (self._tunable and self.recipe.has_encoder):
            return []
        row = read_labelled(doc, "A training Doc")
        texts = [Source.of(side.text).text for side in row[:2]]
        if code := fault(texts[0]) or fault(texts[1]):
            raise DataError(describe(code, f"A text of {row.place}"))
        self.items_seen += 1
        turned = zlib.crc32(str(self.items_seen).encode()) % 2
        standards = STANDARDS if self.network.heads > 1 else [self.standard]
        return [(texts[turned], texts[1 - turned], [row.label(name) for name in standards])]

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Return the scores of the labelled pairs among the examples.

        spaCy's own reader gives the pipeline a pair's text alone, so such a pair is judged here.
        """
        labelled = [eg for eg in examples if is_pair(eg.reference) and eg.reference.cats]
        waiting = [eg for eg in labelled if get_verdict(eg.predicted) is None]
        for example, verdict in zip(
            waiting, self.predict(eg.reference for eg in waiting), strict=True
        ):
            store_verdict(example.predicted, verdict)
        if not self.scorer:
            return {}
        return self.scorer(labelled, threshold=self.threshold, standard=self.standard)
