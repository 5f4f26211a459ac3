"""Checkpoints: a run's state in one file, from which it goes on as if it had not stopped.

The state is the weights, the optimiser's moments and the random generators' states.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from thinc.api import Config, Model, Optimizer, to_numpy

from ..components.base import NetworkPipe
from ..errors import WeightsError
from ..runtime.devices import current_device
from ..runtime.weights import Weights

_KIND = "checkpoint"


def run_digest(config: Config) -> str:
    """Return a hash that is equal for runs with the same settings, corpus and starting weights."""
    filled = config.interpolate()
    digest = hashlib.sha256(filled.to_str().encode())
    starts = [component.get("pretrained") for component in filled["components"].values()]
    for path in [*filled["paths"].values(), *starts]:
        if isinstance(path, str) and Path(path).is_file():
            digest.update(Path(path).read_bytes())
    return digest.hexdigest()[:12]


def _weight_holders(name: str, model: Model) -> Iterator[tuple[str, int]]:
    """Yield a lasting label and the optimiser's id for each part of a model that can have weights.

    A component's own network is labelled with just the component's name.
    """
    for i, node in enumerate(model.walk()):
        yield f"{name}/{i}", node.id
        for j, shim in enumerate(node.shims):
            yield f"{name}/{i}/{j}" if i or j else name, shim.id


def _random_states() -> dict[str, np.ndarray]:
    """Return the states of the generators that dropout draws from, in torch and in Thinc."""
    state: Any = np.random.get_state()
    states = {"random": torch.get_rng_state().numpy(), "random numpy": np.append(*state[1:3])}
    if (device := current_device()).type != "cpu":
        device_state = torch.get_device_module(device).get_rng_state(device)
        states[f"random {device.type}"] = device_state.numpy()
    return states


def _set_random_states(tensors: dict[str, np.ndarray]) -> None:
    """Restore the generators that were saved. The run may have been on another kind of device."""
    torch.set_rng_state(torch.tensor(tensors["random"]))
    if (state := tensors.get("random numpy")) is not None:
        np.random.set_state(("MT19937", state[:-1].astype(np.uint32), int(state[-1]), 0, 0.0))
    device = current_device()
    if (state := tensors.get(f"random {device.type}")) is not None:
        torch.get_device_module(device).set_rng_state(torch.tensor(state), device)


class Checkpoint:
    """The file that holds a run's state.

    Its name includes the run's digest, so that another run neither reads nor replaces it.
    """

    def __init__(self, folder: Path, digest: str) -> None:
        self.path = folder / f"{_KIND}-{digest}.safetensors"

    def _state(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """Return the tensors and the settings of the model and its optimiser."""
        raise NotImplementedError

    def _set_state(self, state: Weights) -> None:
        """Put the tensors and settings from `_state` back into the model and its optimiser."""
        raise NotImplementedError

    def others(self) -> list[Path]:
        """Return the checkpoints that other runs have left in the folder."""
        return sorted(set(self.path.parent.glob(f"{_KIND}-*.safetensors")) - {self.path})

    def remove(self) -> None:
        """Delete the file, and any half-written draft of it."""
        for path in (self.path, self.path.with_suffix(".draft")):
            path.unlink(missing_ok=True)

    def save(self, steps: int) -> None:
        """Write the state after so many `steps`, replacing the file in one move."""
        tensors, settings = self._state()
        state = Weights(_KIND, _random_states() | tensors, settings | {"steps": steps})
        draft = self.path.with_suffix(".draft")
        with draft.open("wb") as file:
            file.write(state.to_bytes())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)

    def restore(self) -> int:
        """Load the state, and return the number of finished steps, or 0 if there is no file."""
        if not self.path.exists():
            return 0
        try:
            state = Weights.from_bytes(self.path.read_bytes(), _KIND)
        except WeightsError as error:
            raise WeightsError(
                f"The checkpoint '{self.path}' is damaged, or comes from a later release. Restore "
                "it from a copy or upgrade spacy-paraphrase. To start again, delete it."
            ) from error
        self._set_state(state)
        _set_random_states(state.tensors)
        return state.settings["steps"]


class PipelineCheckpoint(Checkpoint):
    """The state of a pipeline's trainable components, and of Thinc's optimiser."""

    def __init__(self, folder: Path, digest: str, nlp: Language, optimizer: Optimizer) -> None:
        super().__init__(folder, digest)
        self.optimizer = optimizer
        frozen = nlp.config["training"]["frozen_components"]
        self.pipes: dict[str, Any] = {
            name: pipe
            for name, pipe in nlp.pipeline
            if name not in frozen and getattr(pipe, "is_trainable", False)
        }
        self.network_pipes = {
            name: p for name, p in self.pipes.items() if isinstance(p, NetworkPipe)
        }
        self.weight_holders = {
            label: (key, pipe.model.ops)
            for name, pipe in self.pipes.items()
            for label, key in _weight_holders(name, pipe.model)
        }

    def _state(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        tensors = {}
        for name, pipe in self.pipes.items():
            tensors[f"pipe {name}"] = np.frombuffer(pipe.to_bytes(exclude=["vocab"]), np.uint8)
        updates: dict[str, dict[str, int]] = {label: {} for label in self.weight_holders}
        for label, (owner, _) in self.weight_holders.items():
            for key in self.optimizer.mom1:
                if key[0] == owner:
                    tensors[f"mean {label} {key[1]}"] = to_numpy(self.optimizer.mom1[key])
                    tensors[f"square {label} {key[1]}"] = to_numpy(self.optimizer.mom2[key])
                    updates[label][key[1]] = self.optimizer.nr_update[key]
        seen = {name: pipe.items_seen for name, pipe in self.network_pipes.items()}
        return tensors, {"updates": updates, "seen": seen}

    def _set_state(self, state: Weights) -> None:
        for name, pipe in self.pipes.items():
            pipe.from_bytes(state.tensors[f"pipe {name}"].tobytes(), exclude=["vocab"])
        for name, pipe in self.network_pipes.items():
            pipe.resume_after(state.settings["seen"][name])
        for label, counts in state.settings["updates"].items():
            owner, ops = self.weight_holders[label]
            for parameter, count in counts.items():
                key, array = (owner, parameter), ops.xp.array
                self.optimizer.mom1[key] = array(state.tensors[f"mean {label} {parameter}"])
                self.optimizer.mom2[key] = array(state.tensors[f"square {label} {parameter}"])
                self.optimizer.nr_update[key] = count
        for _ in range(state.settings["steps"]):
            self.optimizer.step_schedules()


class TorchCheckpoint(Checkpoint):
    """The state of a torch optimiser and of its parameters, for a network that is no component."""

    def __init__(self, folder: Path, digest: str, optimizer: torch.optim.Optimizer) -> None:
        super().__init__(folder, digest)
        self.optimizer = optimizer
        self.parameters = [
            parameter for group in optimizer.param_groups for parameter in group["params"]
        ]

    def _state(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        tensors = {f"parameter {i}": parameter for i, parameter in enumerate(self.parameters)}
        for i, moments in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer {i} {name}": tensor for name, tensor in moments.items()}
        return {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}, {}

    def _set_state(self, state: Weights) -> None:
        moments: dict[int, dict[str, torch.Tensor]] = {}
        for key, tensor in state.tensors.items():
            match key.split():
                case ["parameter", i]:
                    self.parameters[int(i)].data.copy_(torch.tensor(tensor))
                case ["optimizer", i, name]:
                    moments.setdefault(int(i), {})[name] = torch.tensor(tensor)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})


def set_aside(folder: Path, log: Callable[[str], None]) -> None:
    """Keep an earlier run's pipeline as `model-previous`, in place of the one before it."""
    if folder.exists():
        previous = folder.with_name("model-previous")
        shutil.rmtree(previous, ignore_errors=True)
        folder.rename(previous)
        log(f"The earlier {folder.name} is now {previous}")


def replace_pipeline(nlp: Language, folder: Path, log: Callable[[str], None]) -> None:
    """Save the pipeline. The folder's earlier content is set aside once the new one is whole."""
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    nlp.to_disk(draft)
    set_aside(folder, log)
    draft.rename(folder)
