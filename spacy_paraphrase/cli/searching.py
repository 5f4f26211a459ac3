"""What `dedupe` and `match` share: a search in this process, whose models run in workers."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, cast

import typer

from .bulk.cluster import workers_on_ray
from .bulk.job import Job
from .bulk.task import Work
from .bulk.workers import cores, workers_here
from .compare import Detecting, Method, Standard
from .options import Bulk

if TYPE_CHECKING:
    from spacy.language import Language

    from ..detection.search import Search


@dataclass(frozen=True)
class Criteria:
    """The options that decide whether one text matches another."""

    standard: Standard = None
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The lowest score (dedupe: 0.9; match: 0).")
    ] = None
    min_similarity: Annotated[
        float | None,
        typer.Option(min=-1, max=1, help="The lowest cosine (dedupe: 0.92; match: 0.3)."),
    ] = None
    candidates: Annotated[
        int, typer.Option(min=1, max=1000, help="The most neighbours to compare a text with.")
    ] = 10
    method: Method = None


@dataclass(frozen=True, kw_only=True)
class Searching(Detecting):
    """A task whose items are the texts and pairs that a search asks about, not the job's rows."""

    batch_size: ClassVar[int] = 128

    candidates: int
    min_similarity: float | None = None

    def search(self, detector: Any) -> "Search":
        """Return the detector's search with this task's settings."""
        raise NotImplementedError

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from .bulk.search_work import SearchWork

        return SearchWork(self.search(self.detector(nlp, threads)))


@contextmanager
def search_in_workers(job: Job, bulk: Bulk, texts: int) -> Iterator["Search"]:
    """Give the search of a `Searching` job, with workers for so many texts, and progress bars."""
    from .bulk.search_work import SearchWork, WorkerModels, shown_steps

    task, on_ray = job.task, bulk.ray or bulk.ray_address
    size = bulk.batch_size or task.batch_size
    local = cast(SearchWork, (replace(task, gpu_id=-1) if on_ray else task).load(cores()))
    count = math.ceil(texts / size)
    with (
        workers_on_ray(task, count, bulk.workers, bulk.ray_address)
        if on_ray
        else workers_here(task, count, bulk.workers, local)
    ) as run:
        models = WorkerModels(local.models, run, size, job.journal)
        yield replace(local.search, models=models, steps=shown_steps)
