"""What the tasks that paraphrase have in common."""

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from ..errors import SettingError
from .bulk.task import Task, component
from .options import Models, Wording

if TYPE_CHECKING:
    from spacy.language import Language


def sized_paraphraser(nlp: "Language", size: str | None, **config: Any) -> Any:
    """Return the pipeline's paraphraser, or else add one of that size."""
    pipe = component(nlp, "reap_paraphraser", **config, **({"size": size} if size else {}))
    if size and pipe.size != size:
        raise SettingError(
            f"The pipeline has a {pipe.size} paraphraser of its own. Leave out --size, or name "
            "a pipeline that has none."
        )
    return pipe


@dataclass(frozen=True, kw_only=True)
class Rewriting(Task):
    """A task that uses the paraphraser. A setting that is None stays as the pipeline has it."""

    batch_size = 64

    n: int | None = None
    size: str | None = None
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
        """Return the task for these options. `more` are the fields of a subclass."""
        settings: Any = asdict(wording) | {"protect": tuple(wording.protect or ())}
        return cls(**settings, **asdict(models), **more)

    def paraphraser(self, nlp: "Language", threads: int) -> Any:
        """Return the pipeline's paraphraser, with the command's options as its settings."""
        pipe = sized_paraphraser(nlp, self.size, threads=threads)
        options = {field.name: getattr(self, field.name) for field in fields(Wording)}
        del options["size"]
        pipe.configure(**options)
        return pipe
