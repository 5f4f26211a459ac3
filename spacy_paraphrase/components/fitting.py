"""The detector's learned state, and how `spacy train` and `spacy evaluate` reach it."""

import hashlib
import warnings
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..detection.analysis import Comparison
from ..detection.classifier import (
    Cascades,
    Classifier,
    recipe_of,
    restore_cascades,
    stages_of,
    store_cascades,
)
from ..detection.encoder import PairNetwork
from ..detection.labelled import (
    STANDARDS,
    LabelledPair,
    Standard,
    check_classes,
    check_standard,
    labelled_pairs,
)
from ..detection.limits import describe, fault
from ..detection.recipes import Recipe
from ..errors import DataError, ParaphraseWarning, SettingError, WeightsError
from ..runtime.embedder import StaticVectors
from ..runtime.loading import loading
from . import owners as pairs
from .architectures import network_of
from .base import NetworkPipe
from .judging import Judge, Pair
from .reading import Reader, Source


def check_share(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise SettingError(f"`{name}` is {value!r}. Give a number from 0 to 1.")
    return float(value)


def _labelled(examples: Iterable[Example]) -> list[LabelledPair]:
    return [pairs.read_labelled(eg.reference, f"Doc {i}") for i, eg in enumerate(examples)]


def fit_cascades(
    judge: Judge,
    rows: Sequence[LabelledPair],
    standards: Sequence[Standard],
    unlabelled: Sequence[Comparison] = (),
) -> Cascades:
    """Fit the judge's recipe for each standard, to the rows that have a label under it."""
    for standard in standards:
        check_classes(rows, standard, least=2)
    restated = judge.restated_rows(rows)
    unparsed: dict[Pair, Comparison] = {}
    cascades: Cascades = {standard: [] for standard in standards}
    for stage, recipe in stages_of(judge.recipe):
        compared = judge.compare(restated, stage, unparsed)
        for standard, cascade in cascades.items():
            labels = {i: x for i, row in enumerate(rows) if (x := row.label(standard)) is not None}
            own = [compared[i] for i in labels]
            cascade.append((stage, Classifier.fit(recipe, own, [*labels.values()], unlabelled)))
    return cascades


class FittedPipe(NetworkPipe):
    """Gradient steps tune the pair encoder. `fit` and `initialize` fit the SVMs in one go.

    `format_1_recipe` is what the same settings mean for weights of that format.
    """

    nlp: Language
    recipe: Recipe
    format_1_recipe: Recipe
    standard: Standard = "strict"
    default_threshold, threads = 0.5, 0
    latest_format = 2  # It has `thresholds` by standard, where format 1 has one `threshold`.
    _tunable = True
    _cascades: tuple[int, Cascades] = (-1, {})
    _checksum = (-1, "")

    def _standard(self, standard: Standard | None) -> Standard:
        return check_standard(self.standard if standard is None else standard)

    def threshold_for(self, standard: Standard | None = None) -> float:
        """Return the lowest score of a paraphrase under a standard, or else the detector's own."""
        common = self.cfg.get("threshold", self.default_threshold)
        stored = self.cfg.get("thresholds", {}).get(self._standard(standard), common)
        return round(stored, 9)  # spaCy's JSON does not keep a float's last digits

    def _set_threshold(self, standard: Standard, value: float) -> None:
        thresholds = self.cfg.get("thresholds", {}) | {standard: check_share("threshold", value)}
        self.cfg.update(thresholds=thresholds, version=self.latest_format)

    @property
    def threshold(self) -> float:
        """That of the detector's own standard. One that is set here is saved with the pipeline."""
        return self.threshold_for()

    @threshold.setter
    def threshold(self, value: float) -> None:
        self._set_threshold(self._standard(None), value)

    @property
    def _is_format_1(self) -> bool:
        return bool(network_of(self.model).settings.get("classifier"))

    @property
    def _recipe_in_use(self) -> Recipe:
        return self.format_1_recipe if self._is_format_1 else self.recipe

    @property
    def digest(self) -> str:
        """Equal for two detectors that have the same recipe, weights, standard and threshold."""
        self._load_pretrained()
        network = network_of(self.model)
        if network.has_weights and self._checksum[0] != network.generation:
            self._checksum = network.generation, network.weights().checksum()
        parts: tuple = (self._recipe_in_use.to_dict(), self._checksum[1], self.threshold)
        if not self._is_format_1:
            parts += (self.standard,)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def _stored_cascades(self, network: PairNetwork) -> Cascades:
        if self._cascades[0] != network.generation:
            with loading():
                if self._cascades[0] != network.generation:
                    restored = restore_cascades(network.fitted, network.settings)
                    self._cascades = network.generation, restored
        return self._cascades[1]

    def _fitted(self, standard: Standard) -> Cascades:
        """An encoder that is still being tuned has no cascades, and decides alone."""
        cascades, recipe = self._stored_cascades(self.network), self._recipe_in_use
        own = [recipe_of(cascade) for cascade in cascades.values()]
        if not (own[0] == recipe if own else recipe.has_encoder):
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
        cascades = self._fitted(self._standard(standard))
        judge = self._unfitted(self._recipe_in_use, standard, threshold)
        judge.reader.tuned = not self._is_format_1
        return replace(judge, cascades=cascades)

    def _unfitted(
        self,
        recipe: Recipe,
        standard: Standard | None = None,
        threshold: float | None = None,
        also: Sequence[str] = (),
    ) -> Judge:
        """Return a judge that can compare pairs. `also` names disabled components to run."""
        standard = self._standard(standard)
        if threshold is None:
            threshold = self.threshold_for(standard)
        threshold = check_share("threshold", threshold)
        encoder = self.network if recipe.has_encoder else None
        if encoder and "rank" not in encoder.settings:
            raise WeightsError(f"'{self.name}' has no pair encoder. Set `method` to \"hybrid\".")
        fast = not recipe.annotate
        tokenizer = encoder.tokenizer if encoder else None
        reader = Reader(self.nlp, recipe.graphs, self.threads, also, fast, tokenizer)
        vectors = StaticVectors(network_of(self.model).embedder)
        return Judge(recipe, reader, vectors, encoder, {}, standard, threshold)

    def refit(
        self,
        rows: Sequence[LabelledPair],
        standards: Sequence[Standard] = STANDARDS,
        also: Sequence[str] = (),
    ) -> None:
        """Replace these standards' SVMs. Another standard's stay if they have the same recipe."""
        fitted = fit_cascades(self._unfitted(self.recipe, also=also), rows, standards)
        self._load_pretrained()
        network = network_of(self.model)
        stored = self._stored_cascades(network).items()
        kept = {standard: own for standard, own in stored if recipe_of(own) == self.recipe}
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
        """With `fit`, or with no encoder and nothing `pretrained`, the examples fit the SVMs.

        The encoder then stays as it is, so that it never trains on the SVMs' pairs. With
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
        return {"rank": network_of(self.model).rank, "heads": len(STANDARDS)}

    def training_items(self, doc: Doc) -> list[Any]:
        if not (self._tunable and self.recipe.has_encoder):
            return []
        row = pairs.read_labelled(doc, "A training Doc")
        texts = [Source.of(side.text).text for side in row[:2]]
        if code := fault(texts[0]) or fault(texts[1]):
            raise DataError(describe(code, f"A text of {row.place}"))
        self.items_seen += 1
        turned = zlib.crc32(str(self.items_seen).encode()) % 2
        standards = STANDARDS if self.network.heads > 1 else [self.standard]
        return [(texts[turned], texts[1 - turned], [row.label(name) for name in standards])]

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """spaCy's own reader gives the pipeline a pair's text alone, so the pair is judged here."""
        labelled = [eg for eg in examples if pairs.is_pair(eg.reference) and eg.reference.cats]
        waiting = [eg for eg in labelled if pairs.get_verdict(eg.predicted) is None]
        for example, verdict in zip(
            waiting, self.predict(eg.reference for eg in waiting), strict=True
        ):
            pairs.store_verdict(example.predicted, verdict)
        if not self.scorer:
            return {}
        return self.scorer(labelled, threshold=self.threshold, standard=self.standard)
