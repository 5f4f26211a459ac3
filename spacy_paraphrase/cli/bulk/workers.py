"""Running batches on this machine, in this process or in several."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...errors import ParaphraseError
from ...runtime.loading import load_once
from .task import Task, Work

THREADS = 4  # for each process: beyond about so many, its Python code keeps them waiting
MAX_THREADS = 256

Batch = list[Any]
Run = Callable[[Iterable[Batch]], Iterator[Batch]]  # from batches to their results, in order


def cores() -> int:
    """Return the number of cores that this process may use."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return count or 1


def plan_workers(available: int, workers: int, batches: int) -> tuple[int, int]:
    """Return how many workers to start, and the threads of each. With 0 `workers`, cores decide.

    >>> plan_workers(available=16, workers=0, batches=100)
    (4, 4)
    """
    workers = max(1, min(workers or available // THREADS, batches))
    return workers, min(MAX_THREADS, -(-available // workers))


@load_once()
def loaded_work(task: Task, threads: int) -> Work:
    """Return the work of a task, whose pipeline each worker loads once."""
    return task.load(threads)


def _work(task: Task, threads: int, batch: Batch) -> Batch:
    return loaded_work(task, threads)(batch)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it, even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def workers_here(task: Task, count: int, workers: int, work: Work | None = None) -> Iterator[Run]:
    """Start workers for about `count` batches, and give the function that runs batches on them.

    They keep their pipelines from one run to the next. A single worker is this process, which uses
    `work` if it has loaded that already.
    """
    workers, threads = plan_workers(cores(), workers or int(task.gpu_id >= 0), count)
    if workers == 1:
        yield partial(map, work or task.load(threads))
        return

    def run(batches: Iterable[Batch]) -> Iterator[Batch]:
        waiting = deque[Future[Batch]]()
        for batch in batches:
            waiting.append(pool.submit(_work, task, threads, batch))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent) as pool:
        try:
            yield run
        except BrokenExecutor:
            raise ParaphraseError(
                "A worker was killed, perhaps for lack of memory. Run again with fewer --workers."
            ) from None
        except BaseException:
            for child in set(multiprocessing.active_children()) - others:
                child.kill()
            raise


def run_here(task: Task, batches: Iterable[Batch], count: int, workers: int) -> Iterator[Batch]:
    """Yield the results of `count` batches in order, with only a few in memory at a time."""
    with workers_here(task, count, workers) as run:
        yield from run(batches)
