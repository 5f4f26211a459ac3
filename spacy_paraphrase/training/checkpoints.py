"""A training run's state in one file, from which it goes on as if it had not stopped."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from thinc.api import Config, Optimizer, to_numpy

from ..errors import WeightsError
from ..models.weights import Weights
from ..pipeline.base import NetworkPipe

_KIND = "checkpoint"


def run_digest(config: Config) -> str:
    """Equal for two runs that have the same settings, corpus and starting weights."""
    filled = config.interpolate()
    digest = hashlib.sha256(filled.to_str().encode())
    starts = [component.get("pretrained") for component in filled["components"].values()]
    for path in [*filled["paths"].values(), *starts]:
        if isinstance(path, str) and Path(path).is_file():
            digest.update(Path(path).read_bytes())
    return digest.hexdigest()[:12]


class Checkpoint:
    """Its name holds the run's digest, so that another run neither reads nor replaces it."""

    def __init__(self, folder: Path, digest: str, nlp: Language, optimizer: Optimizer) -> None:
        self.path, self.optimizer = folder / f"{_KIND}-{digest}.safetensors", optimizer
        frozen = nlp.config["training"]["frozen_components"]
        self.pipes: dict[str, Any] = {
            name: pipe
            for name, pipe in nlp.pipeline
            if name not in frozen and getattr(pipe, "is_trainable", False)
        }
        self.own = {name: p for name, p in self.pipes.items() if isinstance(p, NetworkPipe)}

    def others(self) -> list[Path]:
        return sorted(set(self.path.parent.glob(f"{_KIND}-*.safetensors")) - {self.path})

    def remove(self) -> None:
        for path in (self.path, self.path.with_suffix(".draft")):
            path.unlink(missing_ok=True)

    def save(self, steps: int) -> None:
        tensors = {"random": torch.get_rng_state().numpy()}
        for name, pipe in self.pipes.items():
            tensors[f"pipe {name}"] = np.frombuffer(pipe.to_bytes(exclude=["vocab"]), np.uint8)
        updates: dict[str, dict[str, int]] = {name: {} for name in self.own}
        for name, pipe in self.own.items():
            for key in self.optimizer.mom1:
                if key[0] == pipe.model.shims[0].id:
                    tensors[f"mean {name} {key[1]}"] = to_numpy(self.optimizer.mom1[key])
                    tensors[f"square {name} {key[1]}"] = to_numpy(self.optimizer.mom2[key])
                    updates[name][key[1]] = self.optimizer.nr_update[key]
        seen = {name: pipe.items_seen for name, pipe in self.own.items()}
        state = Weights(_KIND, tensors, {"steps": steps, "updates": updates, "seen": seen})
        draft = self.path.with_suffix(".draft")
        with draft.open("wb") as file:
            file.write(state.to_bytes())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)

    def restore(self) -> int:
        """The number of steps that are done, which is 0 if there is no file."""
        if not self.path.exists():
            return 0
        try:
            state = Weights.from_bytes(self.path.read_bytes(), _KIND)
        except WeightsError as error:
            raise WeightsError(
                f"The checkpoint '{self.path}' is damaged, or comes from a later release. Restore "
                "it from a copy or upgrade spacy-paraphrase. To start again, delete it."
            ) from error
        for name, pipe in self.pipes.items():
            pipe.from_bytes(state.tensors[f"pipe {name}"].tobytes(), exclude=["vocab"])
        for name, pipe in self.own.items():
            pipe.items_seen, array = state.settings["seen"][name], pipe.model.ops.xp.array
            for parameter, count in state.settings["updates"][name].items():
                key = pipe.model.shims[0].id, parameter
                self.optimizer.mom1[key] = array(state.tensors[f"mean {name} {parameter}"])
                self.optimizer.mom2[key] = array(state.tensors[f"square {name} {parameter}"])
                self.optimizer.nr_update[key] = count
        for _ in range(state.settings["steps"]):
            self.optimizer.step_schedules()
        torch.set_rng_state(torch.tensor(state.tensors["random"]))
        return state.settings["steps"]


def set_aside(folder: Path, log: Callable[[str], None]) -> None:
    """Keep an earlier run's pipeline as `model-previous`, in place of the one before it."""
    if folder.exists():
        previous = folder.with_name("model-previous")
        shutil.rmtree(previous, ignore_errors=True)
        folder.rename(previous)
        log(f"The earlier {folder.name} is now {previous}")


def replace_pipeline(nlp: Language, folder: Path, log: Callable[[str], None]) -> None:
    """Save the pipeline. What the folder holds is moved only once the new one is whole."""
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    nlp.to_disk(draft)
    set_aside(folder, log)
    draft.rename(folder)
