"""Writing trained networks as float16 weight files, which `pretrained` can name."""

from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language

from ...components.base import NetworkPipe
from ...errors import WeightsError
from ...paraphrase.sizes import SIZES
from ...reap.network import ReapNetwork
from ...runtime.network import LazyNetwork
from ...runtime.weights import Weights, base_path, load_weights


def check_size(nlp: Language, folder: Path, name: str) -> None:
    """Refuse to put one size's REAP in the place of the other's, in a folder that has both."""
    if not all((folder / f"{size.writer}.safetensors").exists() for size in SIZES.values()):
        return
    writers = {size.writer_base.name: size.writer for size in SIZES.values()}
    for _, pipe in nlp.components:
        if isinstance(pipe, NetworkPipe) and isinstance(pipe.network, ReapNetwork):
            base, target = pipe.network.base.name, name or pipe.network.name
            if target in writers.values() and writers.get(base, target) != target:
                raise WeightsError(
                    f"This REAP was trained on {base}, and would replace {target}.safetensors, "
                    f"which is for the other size. Promote it with --name {writers[base]}."
                )


def write_weights(nlp: Language, folder: Path, name: str = "") -> list[Path]:
    """Write each of this package's components as float16, or the only one under another `name`."""
    networks = [pipe.network for _, pipe in nlp.components if isinstance(pipe, NetworkPipe)]
    if not networks or (name and len(networks) > 1):
        raise WeightsError(
            f"The pipeline has {len(networks) or 'none'} of this package's components. "
            "Name a folder that training wrote, such as training/sow/model-last."
        )
    if name:
        return [_write(networks[0].weights(), folder, name)]
    return write_networks(networks, folder)


def write_networks(networks: Sequence[LazyNetwork], folder: Path) -> list[Path]:
    """Write a file for each network, and return the paths."""
    return [_write(network.weights(), folder, network.name) for network in networks]


def copy_weights(file: Path, folder: Path, name: str = "") -> Path:
    """Check a weight file and copy it. Its name must begin with its kind, as training's do."""
    return _write(load_weights(str(file), file.stem.partition("-")[0]), folder, name or file.stem)


def _write(weights: Weights, folder: Path, name: str) -> Path:
    """Replace a file in one step. It leaves out the tensors of a base file in the folder."""
    path, weights = folder / f"{name}.safetensors", weights.halved()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if (base := base_path(folder, weights.kind)).exists() and base != path:
            weights = weights.over(load_weights(str(base), weights.kind))
        path.with_suffix(".draft").write_bytes(weights.to_bytes())
        path.with_suffix(".draft").replace(path)
    except OSError as error:
        raise WeightsError(
            f"Cannot write to '{folder}' ({error}). Name a writable folder."
        ) from None
    return path
