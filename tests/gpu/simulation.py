"""A simulated GPU: a torch device whose tensors keep their numbers on the CPU.

As on a real one, its tensors cannot be mixed with the CPU's or read by NumPy, and it has a random
generator of its own. It shows nothing of kernels, memory, rounding or CuPy. torch cannot forget a
device, so this is for a process that runs nothing else.
"""

import sys
from contextlib import contextmanager
from functools import cache, partial

import pytest
import thinc.util
import torch
from torch.utils import backend_registration
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map

aten = torch.ops.aten
NAME = "simulated"
_FACTORIES = "empty empty_strided arange zeros ones full scalar_tensor eye rand randn randperm"
_INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}


class SimulatedTensor(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, numbers):
        with torch.inference_mode(False):  # A view must be able to share its base's version.
            self = cls._make_wrapper_subclass(
                cls,
                numbers.shape,
                strides=numbers.stride(),
                storage_offset=numbers.storage_offset(),
                dtype=numbers.dtype,
                device=torch.device(NAME, 0),
            )
        self.numbers = numbers
        return self

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        parts = operation.decompose(*args, **kwargs or {})
        return _run(operation, *args, **kwargs or {}) if parts is NotImplemented else parts

    @property
    def data(self):
        return self.detach()

    @data.setter
    def data(self, other):
        torch.Tensor.data.__set__(self, other)
        self.numbers = other.numbers

    def tolist(self):
        return self.numbers.tolist()

    def __repr__(self):
        return f"{NAME} {self.numbers}"


class _Module(backend_registration._DummyBackendModule):
    """What torch has as `torch.cuda`."""

    generator = torch.Generator()

    def manual_seed_all(self, seed):
        self.generator.manual_seed(seed)

    def get_rng_state(self, device=None):
        return self.generator.get_state()

    def set_rng_state(self, state, device=None):
        self.generator.set_state(state)

    def get_amp_supported_dtype(self):
        return [torch.bfloat16]


@contextmanager
def _own_generator():
    kept = torch.get_rng_state()
    torch.set_rng_state(_Module.generator.get_state())
    yield
    _Module.generator.set_state(torch.get_rng_state())
    torch.set_rng_state(kept)


def _check_devices(operation, args, kwargs):
    """Refuse tensors on the CPU, other than scalars, indices and the two sides of a copy."""
    if operation.overloadpacket in (aten.copy_, aten._has_compatible_shallow_copy_type):
        return
    operands = [args[0], *args[2:]] if operation.overloadpacket in _INDEXING else [args, kwargs]
    if any(isinstance(x, torch.Tensor) and x.is_cpu and x.dim() for x in tree_leaves(operands)):
        raise RuntimeError(f"{operation} expected all tensors on the GPU, but one is on the CPU.")


def _run(operation, /, *args, **kwargs):
    _check_devices(operation, args, kwargs)
    tensors = [x for x in tree_leaves([args, kwargs]) if isinstance(x, torch.Tensor)]
    given = {id(getattr(x, "numbers", x)): x for x in tensors}
    plain, settings = tree_map(lambda x: getattr(x, "numbers", x), (args, kwargs))
    if (target := settings.get("device")) is not None:
        settings["device"] = torch.device("cpu")
    if torch.Tag.nondeterministic_seeded in operation.tags:
        with _own_generator():
            result = operation(*plain, **settings)
    else:
        result = operation(*plain, **settings)
    if target is not None and target.type == "cpu":
        return result

    def wrap(x):
        if id(x) in given and operation._schema.is_mutable:
            return given[id(x)]
        return SimulatedTensor(x) if isinstance(x, torch.Tensor) else x

    result = tree_map(wrap, result)
    if torch.Tag.inplace_view in operation.tags:  # The shape has changed in place.
        return return_and_correct_aliasing(operation, args, kwargs, result)
    return result


@cache
def _register():
    backend_registration._setup_privateuseone_for_python_backend(NAME, _Module())
    torch.__future__.set_swap_module_params_on_conversion(True)
    torch.autograd.set_multithreading_enabled(False)
    library = torch.library.Library("aten", "IMPL")
    for packet in (getattr(aten, name) for name in _FACTORIES.split()):
        for operation in (getattr(packet, overload) for overload in packet.overloads()):
            if any(argument.name == "device" for argument in operation._schema.arguments):
                library.impl(operation, partial(_run, operation), "PrivateUse1")
    # `torch.tensor` copies its numbers in without asking the tensor's class.
    library.impl("copy_", partial(_run, aten.copy_.default), "PrivateUse1")
    return library


@contextmanager
def simulated_gpu():
    """Make it spaCy's device. Thinc's own arrays stay with NumPy, as they do on a Mac."""
    _register()
    device, real = torch.device(NAME, 0), thinc.util.get_torch_default_device
    with pytest.MonkeyPatch.context() as patch:
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get(real.__name__) is real:
                patch.setattr(module, real.__name__, lambda: device)
        yield device
