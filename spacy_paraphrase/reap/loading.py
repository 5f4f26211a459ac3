"""Building a network's fast form for decoding, which networks with equal weights share."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from ..runtime.linear import speed_up
from ..runtime.loading import loading
from ..runtime.network import one_thread
from ..runtime.parameters import build_model
from .network import ReapNetwork
from .t5 import T5

# These live outside the network, which must pickle. A model stays while any network uses it.
_IN_USE: WeakKeyDictionary[ReapNetwork, tuple[object, Any]] = WeakKeyDictionary()
_BY_WEIGHTS: WeakValueDictionary[object, Any] = WeakValueDictionary()


def _shared(build: Callable[[ReapNetwork, bool], Any], network: ReapNetwork, int8: bool) -> Any:
    state = network.generation, int8, network.device
    if _IN_USE.get(network, (None,))[0] != state:
        with loading():
            key = network.base, network.weights().checksum(), int8, network.device
            _IN_USE[network] = state, _BY_WEIGHTS.get(key) or build(network, int8)
            _BY_WEIGHTS[key] = _IN_USE[network][1]
    return _IN_USE[network][1]


def _build_t5(network: ReapNetwork, int8: bool) -> T5:
    arguments = network.base, network.weights(), int8, network.device
    return build_model(T5, *arguments, cached=network.layers is None, check=network.check_base)


def _build_merged(network: ReapNetwork, int8: bool) -> ReapNetwork:
    merged = ReapNetwork(network.base, network.rank).to(network.device).eval()
    merged.load(network.weights())
    with one_thread():
        speed_up(merged.ready().merge_and_unload(), int8)
    return merged


def load_t5(network: ReapNetwork, int8: bool) -> T5:
    """Return the model for a T5's present weights, building it if need be."""
    return _shared(_build_t5, network, int8)


def load_merged(network: ReapNetwork, int8: bool) -> ReapNetwork:
    """Return a copy of a BART for beam search, with the adapter merged and fast linear layers."""
    return _shared(_build_merged, network, int8)
