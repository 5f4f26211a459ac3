"""The spaCy pipeline that parses text for the commands."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import ModelUnavailableError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_PIPELINE = "en_core_web_sm"
PipelineOption = Annotated[str, typer.Option(help="An English spaCy pipeline: a name or a folder.")]
GpuOption = Annotated[int, typer.Option(help="The GPU's number, or -1 for the CPU.")]


def load_pipeline(name: str) -> "Language":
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
