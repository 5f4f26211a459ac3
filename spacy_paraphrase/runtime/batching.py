"""Padding inputs, and running an encoder over many of them."""

from collections.abc import Callable, Iterable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import torch

from .devices import batch_plan, one_thread, worker_count

_In = TypeVar("_In", bound=Sized)
_Out = TypeVar("_Out")


def stack(arrays: Sequence[Any], device: torch.device, fill: int = 0) -> torch.Tensor:
    """Return integer arrays as one tensor, padded in every dimension."""
    arrays = [np.asarray(array) for array in arrays]
    batch = np.full((len(arrays), *np.max([array.shape for array in arrays], axis=0)), fill)
    for row, array in zip(batch, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(batch).to(device)


def in_batches(
    run: Callable[[list[_In]], Iterable[_Out]],
    items: Sequence[_In],
    tokens: int,
    threads: int,
    device: torch.device,
    *,
    padded: bool = True,
) -> list[_Out]:
    """Return what `run` gives for each item, in the items' order.

    Batches of items of similar length, with about `tokens` in all, run side by side, one to a core.
    Unless they may be `padded`, the items of a batch have one length.
    """
    tokens, workers = batch_plan(device, tokens, worker_count(threads))
    batches: list[list[int]] = []
    for i in sorted(range(len(items)), key=lambda i: -len(items[i])):
        width = len(items[batches[-1][0]]) if batches else 0
        if (
            not batches
            or len(batches[-1]) * width >= tokens
            or not (padded or width == len(items[i]))
        ):
            batches.append([])
        batches[-1].append(i)
    # A worker sets its own number, as another caller may have put back the user's meanwhile.
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,))
    with one_thread(), pool:
        outputs = pool.map(run, [[items[i] for i in batch] for batch in batches])
        by_index = dict(zip(chain(*batches), chain(*outputs), strict=True))
    return [by_index[i] for i in range(len(items))]
