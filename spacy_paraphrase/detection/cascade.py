"""Classifiers in a row, of which each dearer one sees only the pairs that are still in doubt."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .classifier import Classifier
from .recipes import WITHOUT_GRAPHS, Recipe
from .standards import STANDARDS, Standard


class Stage(NamedTuple):
    """What a classifier is shown: parses or tokens alone, and so many `readings` by the encoder.

    A pair goes on to the next stage if its score lies within `doubt`.
    """

    parsed: bool
    readings: int
    doubt: tuple[float, float]


# Near copies can differ in meaning, so without the encoder a pair is only ever rejected.
SCREEN = Stage(parsed=False, readings=0, doubt=(0.02, 1.0))
ONE_WAY = Stage(parsed=False, readings=1, doubt=(0.3, 0.7))
FULL = Stage(parsed=True, readings=2, doubt=(0.0, 1.0))

Cascade = list[tuple[Stage, Classifier]]
Cascades = dict[Standard, Cascade]


def stages_of(recipe: Recipe) -> list[tuple[Stage, Recipe]]:
    """Return the stages in order, each with the part of the recipe that it can compute."""
    stages = []
    if recipe.cascade and recipe.has_encoder:
        cheap = tuple(name for name in recipe.features if name in WITHOUT_GRAPHS)
        stages += [(SCREEN, replace(recipe, features=cheap))] if cheap else []
        stages += [(ONE_WAY, replace(recipe, features=(*cheap, "encoder")))]
    return [*stages, (FULL, recipe)]


def recipe_of(cascade: Cascade) -> Recipe:
    return cascade[-1][1].svm.recipe


def store_cascades(cascades: Cascades) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Return the large arrays, and the rest as a network's settings."""
    arrays: dict[str, np.ndarray] = {}
    settings: dict[str, list] = {standard: [] for standard in cascades}
    for standard, cascade in cascades.items():
        for i, (stage, classifier) in enumerate(cascade):
            own, rest = classifier.stored()
            arrays |= {f"{standard}.{i}.{name}": array for name, array in own.items()}
            settings[standard].append(
                rest | {"stage": [stage.parsed, stage.readings, *stage.doubt]}
            )
    return arrays, {"cascades": settings, "classifier": None}


def restore_cascades(arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> Cascades:
    """Return what `store_cascades` stored. Format 1 has one classifier, for both standards."""
    if single := settings.get("classifier"):
        return dict.fromkeys(STANDARDS, [(FULL, Classifier.restore(arrays, single))])
    cascades: Cascades = {}
    for standard, stored in settings.get("cascades", {}).items():
        for i, own in enumerate(stored):
            start, (parsed, readings, low, high) = f"{standard}.{i}.", own["stage"]
            parts = {k.removeprefix(start): x for k, x in arrays.items() if k.startswith(start)}
            step = Stage(parsed, readings, (low, high)), Classifier.restore(parts, own)
            cascades.setdefault(standard, []).append(step)
    return cascades
