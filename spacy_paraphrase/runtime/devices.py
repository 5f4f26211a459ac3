"""Where the networks run: on a CPU or a GPU, and on how many threads.

The device is spaCy's: a network goes where Thinc's current backend is when it is made, so
`spacy.prefer_gpu()` before `spacy.load` or `add_pipe` moves them all.

On a CPU, torch runs on one thread, and the package runs several batches side by side instead.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from thinc import compat
from thinc.api import get_torch_default_device, require_gpu

from ..errors import SettingError

_GPU_BATCH_FACTOR = 16  # A GPU's batch for inference is so many times a CPU core's.
_CPU_REMEDY = "To use the CPU, give -1 as --gpu-id or --vars.gpu."


def _failure(compute: Callable[[], object]) -> str | None:
    """Return the first line of the error that a trial computation raises, if it raises one."""
    try:
        compute()
    except Exception as error:  # Each library and each of its CUDA bindings has its own classes.
        return str(error).strip().partition("\n")[0] or type(error).__name__
    return None


def _cupy_trial(gpu_id: int) -> float:
    with compat.cupy.cuda.Device(gpu_id):
        return float(compat.cupy.ones(2).sum())  # CuPy compiles this, which takes CUDA's libraries.


def _cuda_fault(gpu_id: int) -> str | None:
    """Return why torch or CuPy cannot compute on that GPU, or None if both can.

    A library can list a GPU and still be built for a CUDA that the driver or the GPU lacks.
    """
    version = str(torch.version.cuda)
    if error := _failure(lambda: torch.ones(2, device=f"cuda:{gpu_id}").sum().item()):
        return (
            f"torch, which is built for CUDA {version}, cannot compute on it ({error}). Update "
            "the driver, or install a build for the CUDA that nvidia-smi shows, from pytorch.org"
        )
    install = f"remove any other CuPy, and run: pip install cupy-cuda{version.partition('.')[0]}x"
    if not compat.has_cupy:
        return f"spaCy needs a CuPy for torch's CUDA. To get one, {install}"
    if error := _failure(lambda: _cupy_trial(gpu_id)):
        return f"CuPy cannot use the installed CUDA ({error}). To match torch's, {install}"
    return None


def gpu_fault(gpu_id: int) -> str | None:
    """Return why that GPU cannot be used, with the remedy, or None if it can."""
    if torch.backends.mps.is_available():
        return "a Mac has GPU 0 only" if gpu_id else None
    count = torch.cuda.device_count()
    if not torch.backends.cuda.is_built():
        return "this build of torch has no CUDA. Install one that has, from pytorch.org"
    if not count:
        return "torch finds no GPU. Check the driver with nvidia-smi, and CUDA_VISIBLE_DEVICES"
    if gpu_id >= count:
        return f"the last GPU here is number {count - 1}"
    return _cuda_fault(gpu_id)


def use_device(gpu_id: int) -> None:
    """Put whatever is loaded from now on on that GPU. With -1, nothing changes."""
    if gpu_id < -1:
        raise SettingError(f"There is no GPU {gpu_id}: they count from 0. {_CPU_REMEDY}")
    if gpu_id >= 0:
        if fault := gpu_fault(gpu_id):
            raise SettingError(f"Cannot use GPU {gpu_id}: {fault}. {_CPU_REMEDY}")
        require_gpu(gpu_id)
        # spacy-transformers loads its model itself, and would let it download kernels and run them.
        os.environ.setdefault("USE_HUB_KERNELS", "NO")


def current_device() -> torch.device:
    """Return the device on which spaCy now puts its models."""
    return get_torch_default_device()


def with_float64(device: torch.device) -> torch.device:
    """Return the device, or the CPU in place of a Mac's GPU, which has no float64."""
    return torch.device("cpu") if device.type == "mps" else device


def prefers_bfloat16(device: torch.device) -> bool:
    """Say whether training on that device is faster with bfloat16."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def prefers_int8(device: torch.device) -> bool:
    """Say whether frozen layers train faster in int8, as on an x86 that has no bfloat16."""
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return device.type == "cpu" and is_x86 and not prefers_bfloat16(device)


def batch_plan(device: torch.device, tokens: int, workers: int) -> tuple[int, int]:
    """Return the tokens in a batch and the batches at a time, given those that suit a CPU."""
    return (tokens, workers) if device.type == "cpu" else (tokens * _GPU_BATCH_FACTOR, 1)


class _ThreadSetting:
    """Remembers the user's number of torch threads while any `one_thread` block is open."""

    def __init__(self) -> None:
        self.original = 1
        self.blocks: list[int] = []  # This has the thread of each open block.
        self.lock = threading.Lock()

    def forget_other_threads(self) -> None:
        """Drop the blocks of other threads, which do not exist in a forked child."""
        self.blocks = [thread for thread in self.blocks if thread == threading.get_ident()]
        self.lock = threading.Lock()


_SETTING = _ThreadSetting()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_SETTING.forget_other_threads)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep torch from starting its thread pool, after which a forked worker would hang.

    Blocks may overlap in several threads, and a later one must not take the 1 for the original.
    """
    thread = threading.get_ident()
    with _SETTING.lock:
        current = torch.get_num_threads()
        if not _SETTING.blocks:
            _SETTING.original = current
        _SETTING.blocks.append(thread)
        torch.set_num_threads(1)
    try:
        yield
    finally:
        with _SETTING.lock:
            _SETTING.blocks.remove(thread)
            if thread not in _SETTING.blocks:
                torch.set_num_threads(_SETTING.original)


def worker_count(threads: int) -> int:
    """Return the `threads` setting, where 0 means one for each usable core, up to 8."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return threads or min(cores or 1, 8)
