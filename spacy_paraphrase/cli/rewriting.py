"""What the tasks that paraphrase have in common."""

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from .bulk.task import Task, component
from .options import Models, Wording

if TYPE_CHECKING:
    from spacy.language import Language


@dataclass(frozen=True, kw_only=True)
class Rewriting(Task):
    """A setting that is None stays as the pipeline has it."""

    batch_size = 64

    n: int | None = None
    novelty: str | None = None
    style: str | None = None
    construction: str | None = None
    protect: tuple[str, ...] = ()
    seed: int | None = None
    check: bool | None = None
    rules: bool | None = None
    min_quality: float | None = None

    @classmethod
    def of(cls, wording: Wording, models: Models, **more: Any) -> Self:
        settings: Any = asdict(wording) | {"protect": tuple(wording.protect or ())}
        return cls(**settings, **asdict(models), **more)

    def paraphraser(self, nlp: "Language", threads: int) -> Any:
        """Return the pipeline's paraphraser, with the command's options as its settings."""
        pipe = component(nlp, "reap_paraphraser", threads=threads)
        options = {field.name: getattr(self, field.name) for field in fields(Wording)}
        pipe.settings = pipe.planner(**options).settings
        return pipe
