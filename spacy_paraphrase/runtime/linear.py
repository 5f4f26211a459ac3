"""Linear layers for inference. On a CPU, ONNX Runtime multiplies, in int8 or in float32.

The usual dynamic quantisation has one scale for a whole batch. Here each row has its own, and
sums of integers are exact in any order, so in int8 no row's output depends on the other rows.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from .loading import imported, load_once

_LARGEST = 127  # An input row is scaled so that its largest magnitude is this.
_OPSETS = [("", 17), ("com.microsoft", 1)]
_FLOOR = 1e-12  # This keeps the scale of a row of zeros finite.
# A thread is only worth waking for so many rows and so many multiplications.
_ROWS_A_THREAD, _WORK_A_THREAD = 3, 10_000_000

_TEAM: ContextVar[tuple[int, Any]] = ContextVar("team", default=(1, None))  # its size, and a pool


class Quantised(NamedTuple):
    """A matrix as (inputs, outputs) integers, and what one unit stands for in each output."""

    integers: Tensor
    scales: Tensor


@load_once()
def _onnxruntime() -> Any:
    """Import ONNX Runtime without its telemetry, which by default reports to Microsoft."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    runtime = imported("onnxruntime")
    runtime.disable_telemetry_events()  # The program may have imported it before us.
    return runtime


def _graph(is_int8: bool, has_bias: bool) -> tuple[list[Any], dict[str, np.ndarray]]:
    """Return the operators from "rows" to "output", and their constants."""
    node, product = imported("onnx.helper").make_node, "product" if has_bias else "output"
    add_bias = [node("Add", [product, "bias"], ["output"])] * has_bias
    if not is_int8:
        return [node("MatMul", ["rows", "weight"], [product]), *add_bias], {}
    operands = ["integers", "weight", "one", "scales", "zero_point"]
    nodes = [
        node("Abs", ["rows"], ["magnitudes"]),
        node("ReduceMax", ["magnitudes"], ["largest"], axes=[1]),
        node("Max", ["largest", "floor"], ["range"]),
        node("Div", ["limit", "range"], ["factor"]),
        node("Mul", ["rows", "factor"], ["scaled"]),
        node("QuantizeLinear", ["scaled", "one", "zero_point"], ["integers"]),
        node("MatMulIntegerToFloat", operands, ["sums"], domain="com.microsoft"),
        node("Mul", ["sums", "range"], [product]),
    ]
    floats = {"floor": _FLOOR, "limit": _LARGEST, "one": 1}
    constants = {name: np.array(value, np.float32) for name, value in floats.items()}
    return nodes + add_bias, constants | {"zero_point": np.array(128, np.uint8)}


def _session(weight: np.ndarray, others: dict[str, np.ndarray]) -> Any:
    """Return a session with no threads of its own, which is safe to fork and to share."""
    runtime, onnx = _onnxruntime(), imported("onnx")
    nodes, constants = _graph("scales" in others, "bias" in others)
    # The weights are handed over beside the graph, which spares copying them through protobuf.
    outline = onnx.TensorProto(
        name="weight",
        dims=weight.shape,
        data_type=onnx.helper.np_dtype_to_tensor_dtype(weight.dtype),
        data_location=onnx.TensorProto.EXTERNAL,
        external_data=[onnx.StringStringEntryProto(key="location", value="unread")],
    )
    rows, output = (
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, width])
        for name, width in zip(("rows", "output"), weight.shape, strict=True)
    )
    small = [onnx.numpy_helper.from_array(x, name) for name, x in (constants | others).items()]
    model = onnx.helper.make_model(
        onnx.helper.make_graph(nodes, "linear", [rows], [output], [outline, *small]),
        opset_imports=[onnx.helper.make_opsetid(*opset) for opset in _OPSETS],
        ir_version=8,
    )
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # Each would keep memory.
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    value = runtime.OrtValue.ortvalue_from_numpy(weight)
    options.add_external_initializers(["weight"], [value])
    return runtime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


@contextmanager
def spread_over(threads: int) -> Iterator[None]:
    """Share the rows of this thread's large int8 products among so many threads, itself included.

    That lets a single sentence use the idle cores, and changes no result.
    """
    with ThreadPoolExecutor(max(1, threads - 1)) as pool:
        token = _TEAM.set((threads, pool))
        try:
            yield
        finally:
            _TEAM.reset(token)


class CpuLinear(torch.nn.Module):
    """A linear layer without gradients. A `weight` that is not quantised is (outputs, inputs)."""

    def __init__(self, weight: Quantised | Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        others = {} if bias is None else {"bias": bias.detach().numpy()}
        if isinstance(weight, Quantised):
            matrix, others["scales"] = weight.integers, weight.scales.numpy() / _LARGEST
        else:
            matrix = weight.detach().T
        self.is_int8, self.width = isinstance(weight, Quantised), matrix.shape[1]
        self.session = _session(matrix.contiguous().numpy(), others)

    def _multiply(self, rows: np.ndarray) -> np.ndarray:
        return self.session.run(["output"], {"rows": rows})[0]

    def forward(self, states: Tensor) -> Tensor:
        """Map (..., inputs) to (..., outputs)."""
        rows, (threads, pool) = states.detach().numpy().reshape(-1, states.shape[-1]), _TEAM.get()
        shares = min(threads, len(rows) // _ROWS_A_THREAD, rows.size * self.width // _WORK_A_THREAD)
        if shares > 1 and self.is_int8:
            own, *others = np.array_split(rows, shares)
            results = pool.map(self._multiply, others)
            output = np.concatenate([self._multiply(own), *results])
        else:
            output = self._multiply(rows)
        return torch.from_numpy(output.reshape(*states.shape[:-1], self.width))


@load_once()
def weight_limit() -> int:
    """Return the largest integer weight that this processor multiplies exactly.

    An x86 without VNNI adds two products in 16 bits, which leaves the weights 7.
    """
    full = CpuLinear(Quantised(torch.full((64, 16), 127, dtype=torch.int8), torch.ones(16)))
    return 127 if abs(full(torch.ones(4, 64)) - 64 * 127).max() < 1 else 63


@torch.no_grad()
def quantise(weight: Tensor) -> Quantised:
    """Round an (outputs, inputs) matrix to int8, with a scale for each output."""
    scales = weight.abs().amax(1).clamp(min=_FLOOR) / weight_limit()
    return Quantised((weight / scales[:, None]).round_().to(torch.int8).T.contiguous(), scales)


def linear(weight: Tensor, bias: Tensor | None, int8: bool) -> torch.nn.Module:
    """Return a layer for inference on the weight's device. On a GPU it is always float32."""
    if weight.is_cpu:
        return CpuLinear(quantise(weight) if int8 else weight, bias)
    layer = torch.nn.Linear(weight.shape[1], len(weight), bias is not None, device="meta")
    layer.weight = torch.nn.Parameter(weight.detach(), False)
    if bias is not None:
        layer.bias = torch.nn.Parameter(bias.detach(), False)
    return layer


def speed_up(module: torch.nn.Module, int8: bool = False) -> None:
    """Replace a module's linear layers that are on the CPU, after which it cannot be trained.

    This pays in float32 too: torch's MKL leaves AVX-512 unused on AMD processors.
    """
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear and child.weight.is_cpu:
                setattr(parent, name, linear(child.weight, child.bias, int8))


def precise(layer: torch.nn.Module) -> Callable[[Tensor], Tensor]:
    """Return an int8 layer without a bias that also multiplies the rounding error of its input.

    The input is (rows, width). A few of the states that reach T5's output layer are so large that
    eight bits leave too little for the rest, and one choice of word in eight would change.
    """

    def forward(rows: Tensor) -> Tensor:
        step = rows.abs().amax(1, keepdim=True).clamp_(min=_FLOOR).div_(_LARGEST)
        rounded = rows.div(step).round_().mul_(step)
        return torch.add(*layer(torch.cat([rounded, rows - rounded])).chunk(2))

    return forward if isinstance(layer, CpuLinear) and layer.is_int8 else layer
