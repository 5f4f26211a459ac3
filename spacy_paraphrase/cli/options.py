"""The options that several commands share.

A group of options is a dataclass. A command takes it as one parameter, and `with_groups` shows its
fields to Typer as separate options.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..errors import ModelUnavailableError, SettingError
from ..formats import FORMATS

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_PIPELINE = "en_core_web_sm"
PipelineOption = Annotated[str, typer.Option(help="An English spaCy pipeline: a name or a folder.")]
GpuOption = Annotated[int, typer.Option(help="The GPU's number, or -1 for the CPU.")]


def load_pipeline(name: str) -> "Language":
    """Return the spaCy pipeline of this name, or raise an error that says how to get one."""
    import spacy

    try:
        return spacy.load(name)
    except ModelUnavailableError:
        raise
    except OSError as error:
        raise ModelUnavailableError(
            f"The spaCy pipeline '{name}' is neither installed nor a saved pipeline's folder. "
            f"Check the name, or install one with: python -m spacy download {DEFAULT_PIPELINE}"
        ) from error


def _in_panel(panel: str, help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **settings)


Json = Annotated[bool, _in_panel("Output", "Print JSON, an object on each line.", "--json")]
SizeOption = Annotated[
    Literal["large", "small"] | None,
    typer.Option(help="The models: large (the default), or small, which is faster."),
]
Html = Annotated[Path | None, _in_panel("Output", "Also draw the results in this HTML file.")]


@dataclass(frozen=True)
class Input:
    """The options that name the input file and say how to read it."""

    input: Annotated[
        Path | None,
        _in_panel("Input", "The file to read; by default, standard input.", "--input", "-i"),
    ] = None
    format: Annotated[
        str | None,
        _in_panel("Input", f"One of {', '.join(FORMATS)}; for generate, also md or prose."),
    ] = None
    column: Annotated[
        list[str] | None, _in_panel("Input", "The column or key with the text; twice for pairs.")
    ] = None
    no_header: Annotated[
        bool, _in_panel("Input", "The table has none: its columns are 1, 2, ...", "--no-header")
    ] = False
    separator: Annotated[str | None, _in_panel("Input", "The character between cells, or tab.")] = (
        None
    )
    encoding: Annotated[str | None, _in_panel("Input", "Such as cp1252, if it is not Unicode.")] = (
        None
    )
    sheet: Annotated[str | None, _in_panel("Input", "The workbook's sheet.")] = None


@dataclass(frozen=True)
class Output:
    """The options that name the output file and say how to write it."""

    output: Annotated[
        Path | None,
        _in_panel("Output", "The file to write. Such a job can stop and go on.", "--output", "-o"),
    ] = None
    json: Json = False
    overwrite: Annotated[bool, _in_panel("Output", "Replace files that exist.", "--overwrite")] = (
        False
    )
    restart: Annotated[bool, _in_panel("Output", "Discard an unfinished job.", "--restart")] = False
    raw_cells: Annotated[
        bool, _in_panel("Output", "In CSV and TSV, put no ' before a formula.", "--raw-cells")
    ] = False

    @property
    def path(self) -> Path | None:
        """The output file's absolute path, or None for standard output."""
        return None if str(self.output) == "-" or not self.output else self.output.resolve()


@dataclass(frozen=True)
class Models:
    """The options that name the pipeline and its device."""

    pipeline: PipelineOption = DEFAULT_PIPELINE
    gpu_id: GpuOption = -1


@dataclass(frozen=True)
class Bulk:
    """The options that spread a job over processes or machines."""

    workers: Annotated[
        int,
        _in_panel("Bulk jobs", "Processes, of about 3 GB each; 0 for one every 4 cores.", min=0),
    ] = 0
    batch_size: Annotated[
        int | None,
        _in_panel("Bulk jobs", "Rows that are run and saved at a time.", min=1, max=10_000),
    ] = None
    ray: Annotated[bool, _in_panel("Bulk jobs", "Run on a private, local Ray.", "--ray")] = False
    ray_address: Annotated[str | None, _in_panel("Bulk jobs", "Run on the Ray at HOST:PORT.")] = (
        None
    )


@dataclass(frozen=True)
class Wording:
    """The options that steer the paraphraser. One that is None stays as the pipeline has it."""

    n: Annotated[int | None, typer.Option("-n", help="How many for each text (5).")] = None
    size: SizeOption = None
    novelty: Annotated[
        Literal["low", "medium", "high"] | None, typer.Option(help="How many words change.")
    ] = None
    style: Annotated[
        Literal["casual", "formal"] | None, typer.Option(help="The register, in novelty's place.")
    ] = None
    construction: Annotated[
        Literal["passive", "active", "cleft", "existential", "dative", "possessive", "clause_order"]
        | None,
        typer.Option(help="The construction that every output must have."),
    ] = None
    protect: Annotated[
        list[str] | None, typer.Option(help="Words to keep as they are; may be repeated.")
    ] = None
    seed: Annotated[int | None, typer.Option(help="Another number gives other outputs.")] = None
    check: Annotated[
        bool | None, typer.Option(help="Check grammar and meaning (yes). More are faulty without.")
    ] = None
    rules: Annotated[
        bool | None,
        typer.Option(help="Also use grammar rules (yes). Without, only REAP."),
    ] = None
    min_quality: Annotated[
        float | None, typer.Option(help="The score to reach. Higher gives fewer, safer outputs.")
    ] = None

    def __post_init__(self) -> None:
        if self.n is not None and not 1 <= self.n <= 100:
            raise SettingError(f"`n` is {self.n}. Give a whole number from 1 to 100.")
        if self.min_quality is not None and not 0 <= self.min_quality <= 1:
            raise SettingError(f"--min-quality is {self.min_quality}. Give a number from 0 to 1.")
        if self.novelty and self.style:
            raise SettingError("--novelty and --style both set the kind of rewrite. Give only one.")


def label_columns(label: list[str] | None, no_labels: bool) -> tuple[str, ...] | None:
    """Return the columns that --label or --no-labels names, or None if they are to be found."""
    if label and no_labels:
        raise SettingError("--label and --no-labels contradict each other. Give one.")
    return () if no_labels else tuple(label or ()) or None


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of a dataclass parameter as an option of its own."""
    parameters = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        p.name: p.annotation for p in parameters if is_dataclass(p.annotation)
    }
    flattened = [
        inner.replace(kind=inner.KEYWORD_ONLY)
        for p in parameters
        for inner in (
            inspect.signature(p.annotation).parameters.values() if p.name in groups else [p]
        )
    ]

    @wraps(command)
    def gathered(**values: Any) -> None:
        made = {
            name: group(**{field.name: values.pop(field.name) for field in fields(group)})
            for name, group in groups.items()
        }
        command(**values, **made)

    gathered.__signature__ = inspect.Signature(flattened)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in flattened}
    return gathered
