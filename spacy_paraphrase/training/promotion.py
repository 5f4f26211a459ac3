"""Turning a trained pipeline into weight files."""

from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language

from ..errors import WeightsError
from ..models.network import LazyNetwork
from ..models.weights import base_path, load_weights
from ..pipeline.base import NetworkPipe


def write_weights(nlp: Language, folder: Path) -> list[Path]:
    """Write each of this package's components as float16, replacing its file in one step."""
    networks = [pipe.network for _, pipe in nlp.components if isinstance(pipe, NetworkPipe)]
    if not networks:
        raise WeightsError(
            "The pipeline has none of this package's components. "
            "Name a folder that training wrote, such as training/sow/model-last."
        )
    return write_networks(networks, folder)


def write_networks(networks: Sequence[LazyNetwork], folder: Path) -> list[Path]:
    """Write a file for each network. It leaves out the tensors of a base file in the folder."""
    paths = [folder / f"{network.name}.safetensors" for network in networks]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for network, path in zip(networks, paths, strict=True):
            weights, draft = network.weights().halved(), path.with_suffix(".draft")
            if (base := base_path(folder, network.kind)).exists():
                weights = weights.over(load_weights(str(base), network.kind))
            draft.write_bytes(weights.to_bytes())
            draft.replace(path)
    except OSError as error:
        raise WeightsError(
            f"Cannot write to '{folder}' ({error}). Name a writable folder."
        ) from None
    return paths
