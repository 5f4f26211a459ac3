"""The base class of the trainable networks, which are built on first use and saved as `Weights`."""

from typing import Any, ClassVar

import numpy as np
import torch

from ..errors import WeightsError
from .devices import one_thread, prefers_bfloat16
from .loading import loading
from .weights import Weights

_FITTED = "fitted."
_NOT_FROZEN = (-1, None)


def mixed_precision(network: "LazyNetwork") -> torch.autocast:
    """Return a context that trains in bfloat16, on hardware that is faster with it."""
    fast = network.training and prefers_bfloat16(network.device)
    return torch.autocast(network.device.type, torch.bfloat16, enabled=fast)


class LazyNetwork(torch.nn.Module):
    """Holds weights, and builds its layers around them only when torch has to run them.

    Calling the network on training examples gives losses, whose mean is to be minimised.
    """

    kind: ClassVar[str]

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("anchor", torch.zeros(0), persistent=False)
        self.settings: dict[str, Any] = {}
        self.name = self.kind  # This names the shipped weight file.
        self.layers: Any = None
        self.fitted: dict[str, np.ndarray] = {}  # These are learned without gradients.
        self._stored: Weights | None = None
        self._frozen: tuple[int, Any] = _NOT_FROZEN  # This is a generation and its layers.
        self.generation = 0  # It grows whenever the weights change, which outdates caches.

    def build(self) -> torch.nn.Module:
        """Return untrained layers for `self.settings`."""
        raise NotImplementedError

    def freeze(self) -> Any:
        """Return a copy of the layers for inference, which may be faster and untrainable."""
        return self.restore().to(self.device).eval()

    def rate(self, parameter: str) -> float:
        """Return the share of the learning rate that a parameter gets."""
        return 1.0

    @property
    def has_weights(self) -> bool:
        """Say whether the network has been started or loaded."""
        return self._stored is not None or self.layers is not None

    @property
    def device(self) -> torch.device:
        """Return the device that the network is on, even before it has layers."""
        return self.get_buffer("anchor").device

    @loading()
    def start(self, settings: dict[str, Any]) -> None:
        """Begin with random weights."""
        self.settings, self._stored, self.fitted = settings, None, {}
        self.layers = self.build().to(self.device)
        self.generation += 1

    def load(self, weights: Weights) -> None:
        """Take these weights, and leave building the layers until they are needed."""
        self.settings, self.layers = weights.settings, None
        self.fitted = {
            name.removeprefix(_FITTED): tensor
            for name, tensor in weights.tensors.items()
            if name.startswith(_FITTED)
        }
        self.generation += 1
        self._stored = weights  # This comes last, as other threads now find `has_weights` true.

    def set_fitted(self, arrays: dict[str, np.ndarray], **settings: Any) -> None:
        """Replace the arrays that are learned without gradients, which are saved with the rest."""
        tensors = self._trained() if self.has_weights else {}
        self.fitted, self.settings = arrays, self.settings | settings
        self._store(tensors)
        self.generation += 1

    def _store(self, tensors: dict[str, np.ndarray]) -> Weights:
        fitted = {_FITTED + name: array for name, array in self.fitted.items()}
        self._stored = Weights(self.kind, tensors | fitted, self.settings)
        return self._stored

    def _trained(self) -> dict[str, np.ndarray]:
        return {n: t for n, t in self.weights().tensors.items() if not n.startswith(_FITTED)}

    def changed(self) -> None:
        """Note that an optimiser has moved the layers' weights."""
        self._stored = None
        self.generation += 1

    def weights(self) -> Weights:
        """Return the trained and the fitted tensors, with the settings."""
        return self._stored or self._store(
            {
                name: tensor.detach().cpu().numpy().copy()
                for name, tensor in self.layers.named_parameters()
                if tensor.requires_grad
            }
        )

    @loading()
    def restore(self) -> Any:
        """Return a new copy of the layers, on the CPU, with the trained weights in place."""
        tensors = self._trained()
        with torch.inference_mode(False), torch.random.fork_rng(devices=[]), one_thread():
            layers = self.build()
            trained = {n: p for n, p in layers.named_parameters() if p.requires_grad}
            if {n: p.shape for n, p in trained.items()} != {n: t.shape for n, t in tensors.items()}:
                raise WeightsError(
                    f"The {self.kind.upper()} weights do not fit the model's layers. "
                    "Use the base model that they were trained on, or train new weights."
                )
            for name, parameter in trained.items():
                parameter.data = torch.tensor(tensors[name], dtype=torch.float32)
        return layers

    def ready(self) -> Any:
        """Return the trainable layers, which are built now if need be."""
        if self.layers is None:
            with loading():
                if self.layers is None:
                    self.layers = self.restore().to(self.device).train(self.training)
        return self.layers

    def frozen(self) -> Any:
        """Return the layers for inference, which are made anew when the weights have changed."""
        if self._frozen[0] != self.generation:
            with loading(), one_thread():
                if self._frozen[0] != self.generation:
                    self._frozen = self.generation, self.freeze()
        return self._frozen[1]

    def __getstate__(self) -> dict[str, Any]:
        """Worker processes get the weights alone, and build their own layers."""
        if self.has_weights:
            self.weights()
        return {**self.__dict__, "_modules": {}, "layers": None, "_frozen": _NOT_FROZEN}
