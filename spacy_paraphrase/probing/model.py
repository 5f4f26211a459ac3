"""Running the pipeline that is probed, and reading its decisions from its scores."""

import math
from collections.abc import Iterable
from inspect import isfunction
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import SettingError
from .trials import Prediction

_PREDICTED = {"doc.cats", "doc.ents"}
_THRESHOLD = 0.5


class Model:
    """A user's pipeline, without this package's own components, which predict neither."""

    def __init__(self, nlp: Language) -> None:
        if not isinstance(nlp, Language):
            raise SettingError(
                f"The pipeline to probe is a {type(nlp).__name__}. Give what spacy.load returns."
            )
        self.nlp, self.idle = nlp, list[str]()
        self.exclusive, self.thresholds = list[tuple[str, ...]](), dict[str, float]()
        may_predict = False
        for name in nlp.pipe_names:
            pipe: Any = nlp.get_pipe(name)
            meta, maker = nlp.get_pipe_meta(name), pipe if isfunction(pipe) else type(pipe)
            package = maker.__module__.partition(".")[0]
            if package == "spacy_paraphrase":
                self.idle.append(name)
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
        return list(self.nlp.pipe(texts, disable=self.idle))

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
            if own := {name: scores.pop(name) for name in group if name in scores}:
                chosen.append(max(own, key=own.__getitem__))
        chosen += [x for x, score in scores.items() if score >= self.thresholds.get(x, _THRESHOLD)]
        return {name: round(float(doc.cats[name]), 3) for name in chosen}

    def prediction(self, doc: Doc) -> Prediction:
        entities = [(own.start_char, own.end_char, own.label_) for own in doc.ents]
        return Prediction(doc.text, self.categories(doc), entities)
