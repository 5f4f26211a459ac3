"""Paraphrasing each text with its entities kept, and comparing a pipeline's predictions."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from inspect import isfunction
from itertools import islice
from typing import Any, NamedTuple, Unpack

from spacy.language import Language
from spacy.tokens import Doc

from ..components.annotators import as_docs
from ..components.paraphraser import Paraphraser
from ..errors import SettingError
from ..paraphrase.labels import labelled_spans, with_text
from ..paraphrase.protection import protection_rules
from ..paraphrase.settings import Options
from ..results import Paraphrase
from ..text.limits import check_range
from .report import WORST, Prediction, ProbeReport, Trial

_PREDICTED = {"doc.cats", "doc.ents"}
_THRESHOLD = 0.5  # for a category whose component states none
_KEPT = "spacy_paraphrase.kept"  # the span group that paraphrases must keep
_BATCH = 64


class ProbedPipeline:
    """A user's pipeline, whose categories and entities are read as its predictions.

    This package's components predict neither, so they are `disabled`.
    """

    def __init__(self, nlp: Language) -> None:
        if not isinstance(nlp, Language):
            raise SettingError(
                f"The pipeline to probe is a {type(nlp).__name__}. Give what spacy.load returns."
            )
        self.nlp, self.disabled = nlp, list[str]()
        self.exclusive, self.thresholds = list[tuple[str, ...]](), dict[str, float]()
        may_predict = False
        for name in nlp.pipe_names:
            pipe: Any = nlp.get_pipe(name)
            meta, maker = nlp.get_pipe_meta(name), pipe if isfunction(pipe) else type(pipe)
            package = maker.__module__.partition(".")[0]
            if package == "spacy_paraphrase":
                self.disabled.append(name)
            elif meta.factory == "textcat":
                self.exclusive.append(tuple(pipe.labels))
            elif meta.factory == "textcat_multilabel":
                self.thresholds |= dict.fromkeys(pipe.labels, pipe.cfg["threshold"])
            is_known = package in ("spacy", "spacy_paraphrase") and meta.factory != "span_ruler"
            may_predict |= not is_known or not _PREDICTED.isdisjoint(meta.assigns)
        if not may_predict:
            raise SettingError(
                f"The pipeline to probe sets neither categories nor entities (its components: "
                f"{', '.join(nlp.pipe_names) or 'none'}). Give one with a textcat or an ner."
            )

    def __call__(self, texts: Iterable[str]) -> list[Doc]:
        return list(self.nlp.pipe(texts, disable=self.disabled))

    def categories(self, doc: Doc) -> dict[str, float]:
        """Return each `textcat`'s best category, and all others that reach their thresholds.

        A custom component's categories are taken to exclude one another if their scores sum to 1.
        """
        scores = {name: float(score) for name, score in doc.cats.items()}
        known = {*self.thresholds, *(name for group in self.exclusive for name in group)}
        custom = tuple(name for name in scores if name not in known)
        total = sum(scores[name] for name in custom)
        is_distribution = len(custom) > 1 and math.isclose(total, 1, abs_tol=1e-3)
        chosen = []
        for group in [*self.exclusive, *[custom] * is_distribution]:
            if group_scores := {name: scores.pop(name) for name in group if name in scores}:
                chosen.append(max(group_scores, key=group_scores.__getitem__))
        chosen += [x for x, score in scores.items() if score >= self.thresholds.get(x, _THRESHOLD)]
        return {name: round(float(doc.cats[name]), 3) for name in chosen}

    def prediction(self, doc: Doc) -> Prediction:
        """Return the categories and entities of a Doc that the pipeline has processed."""
        entities = [(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents]
        return Prediction(doc.text, self.categories(doc), entities)


class Probed(NamedTuple):
    """The trials of one text.

    `failures` has a labelled Doc for each paraphrase that changes the prediction, unless the labels
    cannot be carried over to it.
    """

    status: str
    original: Prediction
    trials: list[Trial]
    failures: list[Doc]


def _labelled(text: str | Doc, predicted: Doc, model: ProbedPipeline) -> Doc:
    """Return the Doc whose labels a paraphrase should have: the user's, or else the pipeline's."""
    if isinstance(text, Doc) and (text.cats or text.spans or text.has_annotation("ENT_IOB")):
        return text
    doc, chosen = predicted.copy(), model.categories(predicted)
    doc.cats = {name: float(name in chosen) for name in predicted.cats}
    doc.spans.clear()
    return doc


def _protect(doc: Any, predicted: Doc, given: str | Doc) -> None:
    """Protect the labelled spans, and the entities that the pipeline found.

    One of those that begins a sentence is left free, so that its capital need not move with it.
    """

    def placed(spans: Iterable[Any]) -> Iterator[Any]:
        aligned = (doc.char_span(x.start_char, x.end_char, alignment_mode="expand") for x in spans)
        return filter(None, aligned)

    labelled = labelled_spans(given) if isinstance(given, Doc) else []
    entities = (span for span in placed(predicted.ents) if not span[0].is_sent_start)
    doc.spans[_KEPT] = [*placed(labelled), *entities]


def _is_fair(paraphrase: Paraphrase, original: Prediction) -> bool:
    """Say whether a paraphrase has each entity's words as often, and kept its capital."""
    lost_its_capital = original.text[:1].isupper() and paraphrase.text[:1].islower()
    before, after = original.text.casefold(), paraphrase.text.casefold()

    def is_kept(mention: str) -> bool:
        whole = re.compile(rf"(?<![^\W_]){re.escape(mention)}(?![^\W_])")
        return mention in after and len(whole.findall(after)) >= len(whole.findall(before))

    return not lost_its_capital and all(is_kept(mention) for mention, _ in original.mentions())


def probe_batch(
    model: ProbedPipeline,
    texts: Sequence[str | Doc],
    paraphraser: Paraphraser,
    first_row: int = 0,
    **options: Unpack[Options],
) -> Iterator[Probed]:
    """Yield what the paraphrases of each text do to the pipeline's predictions."""
    strings = [text if isinstance(text, str) else text.text for text in texts]
    predicted, docs = model(strings), as_docs(strings, paraphraser.nlp, paraphraser)
    for doc, predicted_doc, text in zip(docs, predicted, texts, strict=True):
        _protect(doc, predicted_doc, text)
    options["protect"] = [*protection_rules(options.get("protect")), {"spans": _KEPT}]
    rewrites = list(paraphraser.paraphrase_texts(docs, batch_size=len(docs), **options))
    originals = list(map(model.prediction, predicted))
    fair = [
        [paraphrase for paraphrase in paraphrases if _is_fair(paraphrase, original)]
        for paraphrases, original in zip(rewrites, originals, strict=True)
    ]
    outputs = iter(model(paraphrase.text for paraphrases in fair for paraphrase in paraphrases))
    for i, (before, original) in enumerate(zip(predicted, originals, strict=True)):
        trials = []
        for paraphrase, after in zip(fair[i], outputs, strict=False):
            shifts = (abs(score - after.cats.get(x, 0.0)) for x, score in before.cats.items())
            shift = round(float(max(shifts, default=max(after.cats.values(), default=0))), 3)
            described = model.prediction(after), paraphrase.kind or "", paraphrase.score, shift
            trials.append(Trial(first_row + i, original, *described))
        failed = [trial.paraphrase.text for trial in trials if trial.changed]
        labelled = _labelled(texts[i], before, model) if failed else before
        copies = (with_text(labelled, text, model.nlp.make_doc) for text in failed)
        code = "too_few" if rewrites[i].status.code == "ok" else rewrites[i].status.code
        yield Probed(code, original, trials, [doc for doc in copies if doc is not None])


def probe(
    nlp: Language,
    texts: Iterable[str | Doc],
    paraphraser: Paraphraser,
    *,
    worst: int = WORST,
    **options: Unpack[Options],
) -> ProbeReport:
    """Run a pipeline on each text and on its paraphrases, and report where its predictions change.

    The report keeps the `worst` examples. Its `failures` are the paraphrases that changed a
    prediction, with the labels of their Doc or, for a string, those that the pipeline gave it.
    The `options` are those of `paraphrase`.
    """
    model, report = ProbedPipeline(nlp), ProbeReport(check_range("worst", worst, 0, 10_000))
    if not isinstance(paraphraser, Paraphraser):
        raise SettingError(
            f"`paraphraser` is a {type(paraphraser).__name__}. Give what "
            'spacy.load("en_core_web_sm").add_pipe("reap_paraphraser") returns.'
        )
    if isinstance(texts, str | Doc):
        raise SettingError("probe() takes several texts. Put one in a list.")
    waiting, done = iter(texts), 0
    while batch := list(islice(waiting, _BATCH)):
        if odd := [text for text in batch if not isinstance(text, str | Doc)]:
            raise SettingError(
                f"A text to probe is a {type(odd[0]).__name__}. Give a string or a Doc, such as "
                "example.reference."
            )
        for probed in probe_batch(model, batch, paraphraser, done, **options):
            report.add(probed.trials, probed.status)
            report.failures += probed.failures
        done += len(batch)
    return report
