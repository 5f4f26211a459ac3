"""The weight format: safetensors with one metadata entry, which holds a version and a checksum.

>>> weights = Weights("sow", {"bias": np.zeros(2)}, {"width": 2})
>>> Weights.from_bytes(weights.to_bytes(), "sow").settings
{'width': 2}
"""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from ..errors import UPGRADE, WeightsError

FORMAT_VERSION = 2
SHIPPED = "default"
SHIPPED_FOLDER = Path(__file__).parent.parent / "weights"
_OVER = "over"  # This setting holds the checksum of the weights that have the other tensors.

# Format 2 adds these settings, by kind of model. A release that ignored them would misread a file.
_SINCE_FORMAT_2 = {
    "reap": {"kinds"},
    "critic": {"base", "calibration"},
    "detector": {"heads", "cascades"},
    "amr": {"corrected"},
}
_ENTRY = "spacy_paraphrase"
_REMEDY = (
    "Restore the file from a good copy or train the model again. For the shipped weights, "
    "reinstall the package from its clone: pip install --force-reinstall --no-deps ."
)


@dataclass(frozen=True)
class Weights:
    """The trained tensors of one model, and the settings needed to rebuild it around them."""

    kind: str
    tensors: dict[str, np.ndarray]
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def version(self) -> int:
        """Return the earliest format that holds these weights, so that most releases read them."""
        return 2 if self.settings.keys() & {_OVER, *_SINCE_FORMAT_2.get(self.kind, ())} else 1

    def checksum(self) -> str:
        """Return a SHA-256 digest of the kind, the settings and the tensors."""
        digest = hashlib.sha256(json.dumps([self.kind, self.settings], sort_keys=True).encode())
        for name, tensor in sorted(self.tensors.items()):
            digest.update(f"{name}{tensor.shape}{tensor.dtype.str}".encode())
            digest.update(tensor.tobytes())
        return digest.hexdigest()

    def halved(self) -> "Weights":
        """Return the same weights as float16, for shipping."""
        tensors = {name: tensor.astype(np.float16) for name, tensor in self.tensors.items()}
        return Weights(self.kind, tensors, self.settings)

    def over(self, base: "Weights") -> "Weights":
        """Return only the tensors that differ from those of `base`, if any are the same.

        `load_weights` reads the others from the file that `base_path` names.
        """
        changed = {
            name: tensor
            for name, tensor in self.tensors.items()
            if name not in base.tensors or not np.array_equal(tensor, base.tensors[name])
        }
        if len(changed) == len(self.tensors) or self.tensors.keys() != base.tensors.keys():
            return self
        return Weights(self.kind, changed, self.settings | {_OVER: base.checksum()})

    def to_bytes(self) -> bytes:
        """Return the content of a weight file."""
        header = {
            "version": self.version,
            "kind": self.kind,
            "settings": self.settings,
            "sha256": self.checksum(),
        }
        return safetensors.numpy.save(self.tensors, {_ENTRY: json.dumps(header, sort_keys=True)})

    @classmethod
    def from_bytes(cls, data: bytes, kind: str, origin: str = "the saved pipeline") -> "Weights":
        """Read a weight file's content, which must be of this `kind`. Errors name its `origin`."""
        damaged = f"The {kind.upper()} weights in {origin} are damaged"
        try:
            tensors = safetensors.numpy.load(data)
            size = int.from_bytes(data[:8], "little")
            header = json.loads(json.loads(data[8 : 8 + size])["__metadata__"][_ENTRY])
            if header["version"] > FORMAT_VERSION:
                raise WeightsError(
                    f"The weights in {origin} have format {header['version']}, and this release "
                    f"reads up to {FORMAT_VERSION}. {UPGRADE}"
                )
            weights, checksum = cls(header["kind"], tensors, header["settings"]), header["sha256"]
        except WeightsError:
            raise
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
            raise WeightsError(f"{damaged} or not this package's ({error}). {_REMEDY}") from error
        if weights.checksum() != checksum:
            raise WeightsError(f"{damaged}: the checksum does not match. {_REMEDY}")
        if weights.kind != kind:
            raise WeightsError(
                f"The weights in {origin} are for {weights.kind.upper()}. "
                f"Name a {kind.upper()} weight file instead."
            )
        return weights


def shipped_path(name: str) -> Path:
    """Return the package's weight file of that name."""
    return SHIPPED_FOLDER / f"{name}.safetensors"


def base_path(folder: Path, kind: str) -> Path:
    """Return the file with the weights from which those of this kind in a folder were tuned."""
    return folder / f"{kind}-base.safetensors"


def _read(path: Path, kind: str, remedy: str) -> Weights:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise WeightsError(
            f"Cannot read the weights '{path}' ({error.strerror}). {remedy}"
        ) from None
    return Weights.from_bytes(data, kind, f"'{path}'")


def load_weights(pretrained: str, kind: str, name: str = "") -> Weights:
    """Read the shipped weights ("default") or the file that `pretrained` names."""
    path = shipped_path(name or kind) if pretrained == SHIPPED else Path(pretrained).expanduser()
    shipped = path.parent == SHIPPED_FOLDER
    remedy = _REMEDY if shipped else f'Set `pretrained` to a weight file or to "{SHIPPED}".'
    weights = _read(path, kind, remedy)
    if _OVER not in weights.settings:
        return weights
    settings, beside = dict(weights.settings), base_path(path.parent, kind)
    needs = (
        f"'{path.name}' holds only changes. Keep it beside the '{beside.name}' that it came with."
    )
    base = _read(beside, kind, _REMEDY if shipped else needs)
    if base.checksum() != settings.pop(_OVER):
        raise WeightsError(f"'{beside}' has other weights than were tuned. {needs}")
    return Weights(kind, base.tensors | weights.tensors, settings)
