"""Building the T5 for decoding straight from the base model's file, with the adapter merged in.

One tensor is read at a time, so the 3 GB of a large model are never in memory together.
"""

from weakref import WeakKeyDictionary, WeakValueDictionary

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from ..errors import ModelUnavailableError, WeightsError
from ..models.adapters import merged_tensor
from ..models.network import one_thread
from ..models.reap import ReapNetwork
from ..runtime.loading import loading
from .t5 import T5

# These live outside the network, which must pickle. Networks with equal weights share one, for as
# long as any of them lives.
_IN_USE: WeakKeyDictionary[ReapNetwork, tuple[object, T5]] = WeakKeyDictionary()
_BY_WEIGHTS: WeakValueDictionary[object, T5] = WeakValueDictionary()


def load_t5(network: ReapNetwork, int8: bool) -> T5:
    """Return the model for the network's present weights, building it if need be."""
    state = network.generation, int8, network.device
    if _IN_USE.get(network, (None,))[0] != state:
        with loading():
            key = network.base, network.weights().checksum(), int8, network.device
            _IN_USE[network] = state, _BY_WEIGHTS.get(key) or _build(network, int8)
            _BY_WEIGHTS[key] = _IN_USE[network][1]
    return _IN_USE[network][1]


@torch.no_grad()
@one_thread()
def _build(network: ReapNetwork, int8: bool) -> T5:
    """Build the network's model on its device, after checking that the adapter fits its base."""
    from transformers import T5Config

    path, trained = network.base.file("model.safetensors"), network.weights().tensors
    config = network.base.config()

    def tensor(name: str) -> Tensor:
        is_tied = name == "lm_head.weight" and config.get("tie_word_embeddings", True)
        stored = "shared.weight" if is_tied and name not in names else name
        if stored not in names:
            raise ModelUnavailableError(
                f"The base model '{network.base.name}' lacks the tensor {stored}. "
                "Name a checkpoint with a whole encoder and decoder."
            )
        with safe_open(path, "pt") as file:  # Closing it releases the pages that were read.
            base = file.get_tensor(stored).to(torch.float32, copy=True)
        return merged_tensor(name, base, trained).to(network.device)

    try:
        with safe_open(path, "pt") as file:
            names = set(file.keys())
            network.check_base((name, file.get_slice(name)) for name in names)
    except (OSError, SafetensorError) as error:
        raise network.base.damaged(path, error) from error
    try:
        return T5(T5Config(**config), tensor, int8)
    except RuntimeError as error:
        raise WeightsError(
            f"The REAP weights do not fit '{network.base.name}' ({error}). "
            "Use the base model that they were trained on, or train new weights."
        ) from error
