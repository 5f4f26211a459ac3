"""The work of a command, in a form that can be sent to another process or machine."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from ...version import __version__
from ..options import DEFAULT_PIPELINE, load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

FACTORIES = ("reorder_sow", "reap_paraphraser", "amr_parser", "amr_paraphrase_detector")

Work = Callable[[list[Any]], list[Any]]  # from a batch of items to their results


def digest(*paths: Path) -> str:
    """Return one SHA-256 digest of these files' content, and of all files in these folders."""
    whole = hashlib.sha256()
    for path in (inner for top in paths for inner in (top, *sorted(top.rglob("*")))):
        if path.is_file():
            with path.open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def component(nlp: "Language", factory: str, **config: Any) -> Any:
    """Return the pipeline's component from that factory, or else add one with this config."""
    existing = (pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory == factory)
    return next(existing, None) or nlp.add_pipe(factory, config=config)


def names_of(nlp: "Language", *factories: str) -> list[str]:
    """Return the names of the pipeline's components that come from these factories."""
    return [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in factories]


@dataclass(frozen=True, kw_only=True)
class Task:
    """The settings of a command's work.

    Items and results are plain JSON data, and each item has one result. Unfinished jobs store the
    names of a task's class and fields, so those must not change.
    """

    batch_size: ClassVar[int] = 256

    pipeline: str = DEFAULT_PIPELINE
    gpu_id: int = -1

    def prepare(self, nlp: "Language", threads: int) -> Work:
        """Return the function that turns a batch of items into their results with this pipeline."""
        raise NotImplementedError

    def load(self, threads: int) -> Work:
        """Load the pipeline on the task's device, and return the work that `prepare` makes."""
        from ...runtime.devices import use_device

        use_device(self.gpu_id)
        nlp = load_pipeline(self.pipeline)
        for name in names_of(nlp, *FACTORIES):
            pipe: Any = nlp.get_pipe(name)
            pipe.use_threads(threads)
        return self.prepare(nlp, threads)

    def identity(self) -> dict[str, Any]:
        """Return all that the results depend on, by which a journal knows its job."""
        from ...runtime.weights import SHIPPED_FOLDER

        try:
            models = metadata.version(self.pipeline)
        except (metadata.PackageNotFoundError, ValueError):
            models = digest(Path(self.pipeline)) if self.pipeline else ""
        settings = {name: value for name, value in asdict(self).items() if name != "gpu_id"}
        release = [__version__, digest(*sorted(SHIPPED_FOLDER.glob("*.safetensors")))]
        return {"command": type(self).__name__, "models": models, "release": release, **settings}
