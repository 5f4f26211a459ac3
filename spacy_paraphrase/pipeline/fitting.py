"""The detector's learned state, and how `spacy train` and `spacy evaluate` reach it."""

import hashlib
import zlib
from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..detection.classifier import Classifier
from ..detection.comparison import Comparison
from ..detection.labelled import LabelledPair, check_classes, labelled_pairs
from ..detection.limits import describe, fault
from ..detection.recipes import Recipe
from ..errors import DataError, SettingError, WeightsError
from ..models.architectures import network_of
from ..models.embedder import StaticVectors
from ..runtime.loading import loading
from . import pairs
from .base import NetworkPipe
from .judging import Judge
from .reading import Reader, Source


def check_share(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise SettingError(f"`{name}` is {value!r}. Give a number from 0 to 1.")
    return float(value)


def _labelled(examples: Iterable[Example]) -> list[LabelledPair]:
    return [pairs.read_labelled(eg.reference, f"Doc {i}") for i, eg in enumerate(examples)]


class FittedPipe(NetworkPipe):
    """Gradient steps tune the pair encoder. `fit` and `initialize` fit the SVM in one go."""

    nlp: Language
    recipe: Recipe
    default_threshold, threads = 0.5, 0
    _tunable = True
    _classifier: tuple[int, Classifier | None] = (-1, None)
    _checksum = (-1, "")

    @property
    def threshold(self) -> float:
        """The lowest score of a paraphrase. One that is set here is saved with the pipeline."""
        stored = self.cfg.get("threshold", self.default_threshold)
        return round(stored, 9)  # spaCy's JSON does not keep a float's last digits

    @threshold.setter
    def threshold(self, value: float) -> None:
        self.cfg["threshold"] = check_share("threshold", value)

    @property
    def digest(self) -> str:
        """Equal for two detectors that have the same recipe, weights and threshold."""
        self._load_pretrained()
        network = network_of(self.model)
        if network.has_weights and self._checksum[0] != network.generation:
            self._checksum = network.generation, network.weights().checksum()
        parts = (self.recipe.to_dict(), self._checksum[1], self.threshold)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def _fitted(self) -> Classifier | None:
        network = self.network
        if self._classifier[0] != network.generation:
            with loading():
                if self._classifier[0] != network.generation:
                    stored = network.settings.get("classifier")
                    restored = stored and Classifier.restore(network.fitted, stored)
                    self._classifier = network.generation, restored
        classifier = self._classifier[1]
        # An encoder that is still being tuned has no classifier, and decides alone.
        usable = classifier.svm.recipe == self.recipe if classifier else self.recipe.has_encoder
        if not usable:
            raise WeightsError(
                f"The weights of '{self.name}' were not fitted with its settings, {self.recipe}. "
                "Remove the changed settings, or fit it anew with detector.fit(pairs)."
            )
        return classifier

    def judge(self, *, fitted: bool = True, also: Sequence[str] = ()) -> Judge:
        classifier = self._fitted() if fitted else None
        encoder = self.network if self.recipe.has_encoder else None
        if encoder and "rank" not in encoder.settings:
            raise WeightsError(f"'{self.name}' has no pair encoder. Set `method` to \"hybrid\".")
        fast = not self.recipe.annotate
        tokenizer = encoder.tokenizer if encoder else None
        reader = Reader(self.nlp, self.recipe.graphs, self.threads, also, fast, tokenizer)
        vectors = StaticVectors(network_of(self.model).embedder)
        return Judge(reader, vectors, encoder, classifier, self.threshold)

    def _fit(
        self, judge: Judge, rows: list[LabelledPair], unlabelled: Sequence[Comparison] = ()
    ) -> Classifier:
        check_classes(rows, least=2)
        labels = [row.label for row in rows]
        return Classifier.fit(self.recipe, judge.compare_labelled(rows), labels, unlabelled)

    def _refit(self, rows: list[LabelledPair], also: Sequence[str] = ()) -> None:
        arrays, settings = self._fit(self.judge(fitted=False, also=also), rows).stored()
        network_of(self.model).set_fitted(arrays, classifier=settings)
        self.cfg.pop("threshold", None)  # it was calibrated to other scores

    def fit(self, pairs: Iterable[Any]) -> None:
        """Replace the SVM with one fitted to (text, text, label) rows. The encoder stays."""
        self._refit(labelled_pairs(pairs))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        fit: bool = False,
    ) -> None:
        """With `fit`, or with no encoder and nothing `pretrained`, the examples fit the SVM.

        The encoder then stays as it is, so that it never trains on the SVM's pairs.
        """
        if self.pretrained is None:
            check_classes(_labelled(get_examples()))
        if self.recipe.has_encoder or not (fit or self.pretrained is None):
            super().initialize(get_examples, nlp=nlp)
        if fit or (self.pretrained is None and not self.recipe.has_encoder):
            # `spacy train` disables the frozen components while it initialises the others.
            frozen = self.nlp.config["training"].get("frozen_components", [])
            self._refit(_labelled(get_examples()), frozen)
            self._tunable = False

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        return {"rank": network_of(self.model).rank}

    def training_items(self, doc: Doc) -> list[Any]:
        if not (self._tunable and self.recipe.has_encoder):
            return []
        row = pairs.read_labelled(doc, "A training Doc")
        texts = [Source.of(side.text).text for side in row[:2]]
        if code := fault(texts[0]) or fault(texts[1]):
            raise DataError(describe(code, f"A text of {row.place}"))
        self.items_seen += 1
        turned = zlib.crc32(str(self.items_seen).encode()) % 2
        return [(texts[turned], texts[1 - turned], row.label)]

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """spaCy's own reader gives the pipeline a pair's text alone, so the pair is judged here."""
        labelled = [eg for eg in examples if pairs.is_pair(eg.reference) and eg.reference.cats]
        waiting = [eg for eg in labelled if pairs.get_verdict(eg.predicted) is None]
        for example, verdict in zip(
            waiting, self.predict(eg.reference for eg in waiting), strict=True
        ):
            pairs.store_verdict(example.predicted, verdict)
        return self.scorer(labelled, threshold=self.threshold) if self.scorer else {}
