"""Running batches on Ray, with one pipeline in each actor."""

import json
import logging
import os
import socket
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from ...errors import ModelUnavailableError, ParaphraseError
from ..signals import handlers_restored
from .task import Task
from .workers import MAX_THREADS, THREADS, Batch, Run, cores, loaded_work, plan_workers

# Rows go to the cluster from this machine, so it needs no shared disk. They go so many batches for
# each actor at a time, which bounds the memory and makes loading the pipelines again negligible.
_WINDOW = 256
_RETRIES = 3  # of a batch whose actor dies
_CONNECT_SECONDS = 10
_QUIET: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.ERROR}


class Actor:
    """Runs a task on Ray. A row that it gets is a whole batch as JSON, as its results are.

    So Ray converts no value, and the results equal those of a plain run.
    """

    def __init__(self, task: Task, threads: int) -> None:
        self.task = replace(task, gpu_id=min(task.gpu_id, 0))  # an actor sees just one GPU
        self.threads = threads

    def __call__(self, row: dict[str, str]) -> dict[str, str]:
        try:
            results = loaded_work(self.task, self.threads)(json.loads(row["item"]))
        except ParaphraseError as error:
            return {"results": "", "error": str(error)}
        return {"results": json.dumps(results), "error": ""}


def _start_private(ray: Any) -> None:
    """Start a Ray on this machine that contacts nothing but loopback.

    Even with its dashboard and usage reports off, Ray starts a server for them, which asks the
    cloud providers' metadata addresses where it is. Ray Data does not need that server, and Ray has
    no setting to leave it out, so the method that starts it is set aside during `init`. Should Ray
    rename the method, this fails before anything has started.
    """
    from ray._private.node import Node

    start_api_server = Node.start_api_server
    Node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]
    try:
        ray.init("local", num_cpus=cores(), include_dashboard=False, **_QUIET)
    finally:
        Node.start_api_server = start_api_server  # type: ignore[method-assign]


def _join(ray: Any, address: str) -> None:
    """Join a cluster. Its port is tried first, since Ray waits for many minutes on a dead one."""
    if (place := urlsplit(f"//{address}")).port:
        socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
    ray.init(address, **_QUIET)


@contextmanager
def _connected(address: str | None) -> Iterator[Any]:
    """Give the `ray` module, connected to the cluster at `address` or else to a private one."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # it logs advice as errors
    os.environ.setdefault("RAY_worker_niceness", "0")  # or any busy program starves them
    if not address or address.startswith(("127.", "localhost:", "[::1]")):
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system: keep to loopback
    try:
        import ray.data
    except ImportError as error:
        raise ModelUnavailableError(
            f'--ray needs Ray Data ({error}). In the clone, run: pip install ".[ray]"'
        ) from error
    try:
        with redirect_stdout(sys.stderr), handlers_restored():
            _join(ray, address) if address else _start_private(ray)
    except (OSError, ValueError, RuntimeError) as error:
        raise ParaphraseError(
            f"Cannot reach Ray at '{address or 'local'}' ({error}). Give the HOST:PORT that "
            "`ray start --head` printed, on a machine of that cluster."
        ) from error
    try:
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "`ray_remote_args`")  # see the bound in setup.py
            yield ray
    finally:
        ray.shutdown()


def _pool(ray: Any, task: Task, workers: int, count: int) -> tuple[int, int]:
    """Return how many actors to start and the cores of each, so that all fit the machines."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    sizes = [int(node.get("CPU", 0)) for node in nodes]
    if task.gpu_id >= 0:
        if not (gpus := int(sum(node.get("GPU", 0) for node in nodes))):
            raise ParaphraseError("Ray finds no GPU. To use the CPU, leave out --gpu-id.")
        return min(workers or gpus, gpus, count), 1
    if not any(sizes):
        return min(workers or 1, count), THREADS  # for a cluster that grows on demand
    workers = plan_workers(sum(sizes), min(workers, sum(sizes)), count)[0]
    return workers, max(
        n for n in range(1, MAX_THREADS + 1) if sum(size // n for size in sizes) >= workers
    )


def _actor_options(task: Task, threads: int) -> dict[str, int]:
    return {"num_cpus": threads, "num_gpus": int(task.gpu_id >= 0), "max_task_retries": _RETRIES}


def _results(ray: Any, rows: Iterable[dict[str, str]]) -> Iterator[Batch]:
    """Yield the batch that each of the actors' rows holds, or raise its error."""
    try:
        for row in rows:
            if row["error"]:
                raise ParaphraseError(row["error"])
            yield json.loads(row["results"])
    except ray.exceptions.RayError as error:
        raise ParaphraseError(
            f"Ray failed: {error}\nCheck that each machine has this package and the "
            "pipeline, and 3 GB of memory for each worker."
        ) from error


def run_on_ray(
    task: Task, batches: Iterable[Batch], count: int, workers: int, address: str | None
) -> Iterator[Batch]:
    """Yield the results of `count` batches in order. The batch of an actor that dies is rerun."""
    with _connected(address) as ray:
        actors, threads = _pool(ray, task, workers, count)
        texts = map(json.dumps, batches)
        while window := list(islice(texts, _WINDOW * actors)):
            dataset = ray.data.from_items(window, override_num_blocks=len(window)).map(
                Actor,
                fn_constructor_args=(task, threads),
                compute=ray.data.ActorPoolStrategy(size=actors),
                **_actor_options(task, threads),
            )
            yield from _results(ray, dataset.iter_rows())


@contextmanager
def workers_on_ray(task: Task, count: int, workers: int, address: str | None) -> Iterator[Run]:
    """Start actors for about `count` batches, which may come in many runs.

    Ray Data would load the pipelines anew for each run, so these are plain actors.
    """
    with _connected(address) as ray:
        actors, threads = _pool(ray, task, workers, count)
        remote = ray.remote(max_restarts=-1, **_actor_options(task, threads))(Actor)
        pool = ray.util.ActorPool([remote.remote(task, threads) for _ in range(actors)])

        def submit(actor: Any, batch: Batch) -> Any:
            return actor.__call__.remote({"item": json.dumps(batch)})

        yield lambda batches: _results(ray, pool.map(submit, list(batches)))
