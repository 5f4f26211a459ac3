"""A base model's parameters for inference, with an adapter merged in, and their cache on disk.

One tensor is read at a time, so the 3 GB of a large model are never in memory together. What
comes of merging and quantising is saved, and a later process reads that instead.
"""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from ..errors import ModelUnavailableError, WeightsError
from .adapters import merged_tensor, tuned_names
from .devices import one_thread
from .hub import BaseModel
from .linear import CpuLinear, Quantised, linear, quantise, weight_limit
from .loading import loading, release_free_memory
from .weights import Weights

CACHE_VARIABLE = "SPACY_PARAPHRASE_CACHE"

_LAYOUT = 1  # This goes up when the cache's tensors change their names or their sense.
_FILES_KEPT = 12  # The files that were used longest ago make way for new ones.
_REMEDY = "Use the base model that they were trained on, or train new weights."


def cache_folder() -> Path:
    """Return the folder of the prepared int8 models."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "spacy-paraphrase"
    return Path(os.environ.get(CACHE_VARIABLE) or default).expanduser()


class Parameters:
    """Gives tensors and layers by their names in the base model's file."""

    def __init__(
        self, base: BaseModel, weights: Weights | None, int8: bool, device: torch.device
    ) -> None:
        self.base, self.device, self.int8 = base, device, int8 and device.type == "cpu"
        self.path, self.trained = base.file("model.safetensors"), weights.tensors if weights else {}
        self.unused = tuned_names(self.trained)
        self.prepared_tensors: dict[str, Tensor] = {}

    @contextmanager
    def opened(self) -> Iterator[Any]:
        """Open the base model's file. Closing it releases the pages that were read."""
        try:
            with safe_open(self.path, "pt") as file:
                yield file
        except (OSError, SafetensorError) as error:
            raise self.base.damaged(self.path, error) from error

    def merged(self, name: str) -> Tensor:
        """Return a parameter in float32 on the CPU, from the base model and the adapter."""
        is_tied = name == "lm_head.weight" and self.base.config().get("tie_word_embeddings", True)
        with self.opened() as file:
            names = file.keys()
            stored = "shared.weight" if is_tied and name not in names else name
            if stored not in names:
                raise ModelUnavailableError(
                    f"The base model '{self.base.name}' lacks the tensor {stored}. "
                    "Name a checkpoint of the whole model."
                )
            tensor = file.get_tensor(stored).to(torch.float32, copy=True)
        self.unused.discard(name)
        return merged_tensor(name, tensor, self.trained)

    def _prepared(self, key: str, make: Callable[[], Tensor], mapped: bool = False) -> Tensor:
        tensor = make()
        if self.int8:
            self.prepared_tensors[key] = tensor
        return tensor

    def tensor(self, name: str) -> Tensor:
        """Return a small parameter in float32."""
        return self._prepared(name, lambda: self.merged(name)).to(self.device)

    def table(self, name: str, make: Callable[[], Tensor] | None = None) -> Tensor:
        """Return a parameter, or what `make` gives, of which few rows are read at a time.

        Beside int8 layers it is float16, and only the rows in use are read from the cache.
        """
        dtype = torch.float16 if self.int8 else torch.float32

        def whole() -> Tensor:
            return (make() if make else self.merged(name)).to(dtype)

        return self._prepared(name, whole, mapped=True).to(self.device)

    def linear(self, *names: str, bias: bool = False) -> torch.nn.Module:
        """Join the named layers, which read the same input, into one."""
        biases = torch.cat([self.tensor(f"{name}.bias") for name in names]) if bias else None

        def weight() -> Tensor:
            return torch.cat([self.merged(f"{name}.weight") for name in names])

        if not self.int8:
            return linear(weight().to(self.device), biases, int8=False)
        rounded = cache(lambda: quantise(weight()))
        integers = self._prepared(f"{names[0]}.integers", lambda: rounded().integers)
        scales = self._prepared(f"{names[0]}.scales", lambda: rounded().scales)
        return CpuLinear(Quantised(integers, scales), biases)


class _CachedParameters(Parameters):
    """Reads what was prepared before.

    The tables have a mapping of the file to themselves. Its pages stay in memory once read, and
    those of the other mapping, which are copied, must not.
    """

    def __init__(self, path: Path, base: BaseModel, device: torch.device) -> None:
        super().__init__(base, None, True, device)
        self.copied, self.mapped = safe_open(path, "pt"), safe_open(path, "pt")

    def _prepared(self, key: str, make: Callable[[], Tensor], mapped: bool = False) -> Tensor:
        tensor = (self.mapped if mapped else self.copied).get_tensor(key)
        return tensor if mapped or tensor.dtype == torch.int8 else tensor.clone()


def _cache_path(source: Parameters, weights: Weights | None) -> Path:
    file, config = source.path.stat(), source.base.config()
    parts = [source.path.resolve(), file.st_size, file.st_mtime_ns, config, _LAYOUT, weight_limit()]
    key = repr([*parts, weights and weights.checksum()])
    return cache_folder() / f"int8-{hashlib.sha256(key.encode()).hexdigest()[:16]}.safetensors"


def _save(tensors: dict[str, Tensor], path: Path) -> None:
    """Write the file in one step. Where that fails, the next start is only slower."""
    with suppress(OSError, SafetensorError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            save_file(tensors, draft := Path(folder, path.name))
            draft.replace(path)
        by_use = sorted(path.parent.glob("int8-*.safetensors"), key=lambda x: -x.stat().st_mtime)
        for old in by_use[_FILES_KEPT:]:
            old.unlink()


@loading()
@one_thread()
@torch.inference_mode(False)
@torch.no_grad()
def build_model(
    build: Callable[[Parameters], Any],
    base: BaseModel,
    weights: Weights | None,
    int8: bool,
    device: torch.device,
    *,
    cached: bool = True,
    check: Callable[[Iterable[tuple[str, Any]]], None] | None = None,
) -> Any:
    """Return what `build` makes of the base model's parameters, with the adapter in `weights`.

    Weights in training keep changing, and should not be `cached`. `check` is shown the base
    model's named tensors, unless they were prepared before.
    """
    source = Parameters(base, weights, int8, device)
    path = _cache_path(source, weights) if cached and source.int8 else None
    if path:
        with suppress(OSError, SafetensorError):  # The file is missing or damaged.
            model = build(_CachedParameters(path, base, device))
            with suppress(OSError):
                os.utime(path)
            release_free_memory()
            return model
    if check:
        with source.opened() as file:
            names = file.keys()
            check((name, file.get_slice(name)) for name in names)
    try:
        model = build(source)
    except RuntimeError as error:
        raise WeightsError(f"The weights do not fit '{base.name}' ({error}). {_REMEDY}") from error
    if source.unused:
        raise WeightsError(
            f"The weights do not fit '{base.name}', which has no {min(source.unused)}. {_REMEDY}"
        )
    if path:
        _save(source.prepared_tensors, path)
    source.prepared_tensors.clear()
    release_free_memory()
    return model
