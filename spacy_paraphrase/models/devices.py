"""Everything that depends on whether the networks run on a CPU or a GPU.

The device is spaCy's: a network goes where Thinc's current backend is when it is made, so
`spacy.prefer_gpu()` before `spacy.load` or `add_pipe` moves them all.
"""

import torch
from thinc import compat
from thinc.api import get_torch_default_device, require_gpu

from ..errors import SettingError

_GPU_BATCHES = 16  # so many of a CPU core's inference batches make one of a GPU's
_INSTEAD = "To use the CPU, give -1 as --gpu-id or --vars.gpu."


def gpu_fault(gpu_id: int) -> str | None:
    if torch.backends.mps.is_available():
        return "a Mac has GPU 0 only" if gpu_id else None
    count = torch.cuda.device_count()
    if not torch.backends.cuda.is_built():
        return "this build of torch has no CUDA. Install one that has, from pytorch.org"
    if not count:
        return "torch finds no GPU. Check the driver with nvidia-smi, and CUDA_VISIBLE_DEVICES"
    if gpu_id >= count:
        return f"the last GPU here is number {count - 1}"
    if not compat.has_cupy_gpu:
        major = str(torch.version.cuda).partition(".")[0]
        return f"spaCy needs CuPy for it. Run: pip install cupy-cuda{major}x"
    return None


def use_device(gpu_id: int) -> None:
    """Put whatever is loaded from now on on that GPU. With -1, nothing changes."""
    if gpu_id < -1:
        raise SettingError(f"There is no GPU {gpu_id}: they count from 0. {_INSTEAD}")
    if gpu_id >= 0:
        if fault := gpu_fault(gpu_id):
            raise SettingError(f"Cannot use GPU {gpu_id}: {fault}. {_INSTEAD}")
        require_gpu(gpu_id)


def current_device() -> torch.device:
    return get_torch_default_device()


def prefers_bfloat16(device: torch.device) -> bool:
    """Whether training is faster with it there."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def batch_plan(device: torch.device, tokens: int, workers: int) -> tuple[int, int]:
    """The tokens in a batch and the batches at a time, from the figures that suit a CPU."""
    return (tokens, workers) if device.type == "cpu" else (tokens * _GPU_BATCHES, 1)
