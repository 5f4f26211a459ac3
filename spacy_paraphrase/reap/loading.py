"""From a trained network to its decoder, by way of a fast form that equal networks share."""

from collections.abc import Callable
from typing import Any

from ..runtime.devices import one_thread
from ..runtime.linear import speed_up
from ..runtime.loading import shared_model
from ..runtime.parameters import build_model
from .beams import BeamDecoder, SamplingDecoder
from .codecs import T5Codec
from .decoders import Decoder
from .greedy import GreedyDecoder
from .network import ReapNetwork
from .paper import PaperReapNetwork
from .t5 import T5


def _shared(build: Callable[[ReapNetwork, bool], Any], network: ReapNetwork, int8: bool) -> Any:
    return shared_model(
        network,
        state=(network.generation, int8, network.device),
        key=lambda: (network.base, network.weights().checksum(), int8, network.device),
        load=lambda: build(network, int8),
    )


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


def make_decoder(
    network: ReapNetwork | PaperReapNetwork, *, int8: bool, threads: int, seed: int
) -> Decoder:
    """Return the decoder that suits a network: greedy for a T5, and else one of transformers'."""
    if isinstance(network, PaperReapNetwork):
        return (
            SamplingDecoder(network, network.top_k, seed) if network.top_k else BeamDecoder(network)
        )
    if isinstance(network.codec, T5Codec):
        return GreedyDecoder(load_t5(network, int8), network.codec, threads)
    return BeamDecoder(load_merged(network, int8))
