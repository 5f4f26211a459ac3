"""Which base models a pipeline's components load, and copying them to go with it."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ...components.architectures import network_of
from ...components.base import NetworkPipe
from ...components.detector import ParaphraseDetector
from ...components.paraphraser import Paraphraser
from ...runtime.hub import BaseModel

_FOLDER = "base_models"
FILES = ["config.json", "model.safetensors", "tokenizer.json"]


class BaseModelUse(NamedTuple):
    """A component's setting that names a base model.

    `needed` is false if the component's other settings mean that it never loads the model.
    """

    component: str
    setting: tuple[str, ...]
    base: BaseModel
    needed: bool = True

    @property
    def folder(self) -> Path | None:
        """Return the model's local folder, or None for a model on huggingface.co."""
        path = Path(self.base.name).expanduser()
        is_folder = path.is_dir() or path.is_absolute() or self.base.name.startswith(".")
        return path.resolve() if is_folder else None

    def point_to(self, section: Any, value: Any) -> None:
        """Change the setting in the component's section of a config."""
        for key in self.setting[:-1]:
            section = section[key]
        section[self.setting[-1]] = value


def base_model_uses(nlp: Language) -> Iterator[BaseModelUse]:
    """Yield every setting of the pipeline's components that names a base model."""
    for name, pipe in nlp.components:
        if not isinstance(pipe, NetworkPipe):
            continue
        network = network_of(pipe.model)
        if isinstance(pipe, ParaphraseDetector):
            yield BaseModelUse(name, ("model", "base"), network.base, pipe.recipe.has_encoder)
            yield BaseModelUse(name, ("model", "embedder"), network.embedder)
        elif "base" in nlp.get_pipe_config(name)["model"]:
            if pipe.pretrained is not None:
                network = pipe.network  # REAP's weights decide its default base.
            yield BaseModelUse(name, ("model", "base"), network.base)
        if isinstance(pipe, Paraphraser):
            yield BaseModelUse(name, ("entailment_model",), pipe.judges.base)
            if verifier := pipe.judges.verifier_base():
                yield BaseModelUse(name, ("verifier_model",), verifier)


def copy_base_models(uses: list[BaseModelUse], target: Path) -> dict[BaseModelUse, str]:
    """Copy each needed model once, and return its path inside `target` for every use of it."""
    places: dict[Path | BaseModel, str] = {}
    for use in uses:
        if use.needed and (key := use.folder or use.base) not in places:
            source = use.base.fetch(FILES)
            places[key] = f"{_FOLDER}/{len(places)}-{Path(use.folder or use.base.name).name}"
            (target / places[key]).mkdir(parents=True)
            for file in FILES:
                shutil.copyfile(source / file, target / places[key] / file)
    return {use: places[key] for use in uses if (key := use.folder or use.base) in places}
