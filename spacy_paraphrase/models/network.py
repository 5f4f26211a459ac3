"""What the torch modules share: built on first use, saved as `Weights`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import torch

from ..errors import WeightsError
from .weights import Weights


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep torch from starting its thread pool, after which a forked worker would hang."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def worker_count(threads: int) -> int:
    """The `threads` setting, where 0 means one for each usable core, up to 8."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return threads or min(cores or 1, 8)


def mixed_precision(network: "LazyNetwork") -> torch.autocast:
    """bfloat16 for training, on hardware that is faster with it."""
    kind = network.device.type
    fast = kind == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    fast = fast or (kind == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.autocast(kind, torch.bfloat16, enabled=network.training and fast)


class LazyNetwork(torch.nn.Module):
    """Holds weights, and builds its layers around them only when torch has to run them.

    Calling the network on training examples gives losses, whose mean is to be minimised.
    """

    kind: ClassVar[str]

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("anchor", torch.zeros(0), persistent=False)
        self.settings: dict[str, Any] = {}
        self.layers: Any = None
        self._stored: Weights | None = None
        self.generation = 0  # grows whenever the weights change, which outdates caches

    def build(self) -> torch.nn.Module:
        """Untrained layers for `self.settings`."""
        raise NotImplementedError

    def rate(self, parameter: str) -> float:
        """The share of the learning rate that a parameter gets."""
        return 1.0

    @property
    def has_weights(self) -> bool:
        return self._stored is not None or self.layers is not None

    @property
    def device(self) -> torch.device:
        return self.get_buffer("anchor").device

    def start(self, settings: dict[str, Any]) -> None:
        """Begin with random weights."""
        self.settings, self._stored = settings, None
        self.layers = self.build().to(self.device)
        self.generation += 1

    def load(self, weights: Weights) -> None:
        self.settings, self._stored, self.layers = weights.settings, weights, None
        self.generation += 1

    def changed(self) -> None:
        """Note that an optimiser has moved the layers' weights."""
        self._stored = None
        self.generation += 1

    def weights(self) -> Weights:
        if self._stored is None:
            tensors = {
                name: tensor.detach().cpu().numpy().copy()
                for name, tensor in self.layers.named_parameters()
                if tensor.requires_grad
            }
            self._stored = Weights(self.kind, tensors, self.settings)
        return self._stored

    def restore(self) -> Any:
        """A new copy of the layers, on the CPU, with the trained weights in place."""
        tensors = self.weights().tensors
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
        """The layers, built now if need be."""
        if self.layers is None:
            self.layers = self.restore().to(self.device).train(self.training)
        return self.layers

    def __getstate__(self) -> dict[str, Any]:
        """Worker processes get the weights alone, and build their own layers."""
        if self.has_weights:
            self.weights()
        return {**self.__dict__, "_modules": {}, "layers": None}
