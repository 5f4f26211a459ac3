"""The `generate` command."""

from typing import Annotated, Any

import typer

from ..errors import SettingError
from .base import DEFAULT_PIPELINE, PipelineOption, load_pipeline


def generate(
    texts: Annotated[list[str], typer.Argument(help="One or more texts, each in quotes.")],
    n: Annotated[int | None, typer.Option("-n", help="How many for each text (5).")] = None,
    novelty: Annotated[str | None, typer.Option(help="Word change: low, medium or high.")] = None,
    pipeline: PipelineOption = DEFAULT_PIPELINE,
) -> None:
    """Print paraphrases of each text, best first, with their scores."""
    if any("\ud800" <= character <= "\udfff" for text in texts for character in text):
        raise SettingError("A text is not valid in this terminal's encoding. Convert it to UTF-8.")
    nlp = load_pipeline(pipeline)
    if "reap_paraphraser" not in nlp.pipe_names:
        nlp.add_pipe("reap_paraphraser")
    paraphraser: Any = nlp.get_pipe("reap_paraphraser")
    paraphraser.settings = paraphraser.settings.override(n=n, novelty=novelty)
    for doc in nlp.pipe(texts, batch_size=16):
        typer.echo(doc.text)
        for paraphrase in doc._.paraphrases:
            typer.echo(f"  {paraphrase.score:.2f}  {paraphrase.text}")
        status = doc._.paraphrase_status
        if status.code != "ok":
            dropped = "".join(f", {why}: {count}" for why, count in status.dropped.items())
            typer.echo(f"  (status: {status.code}{dropped})", err=True)
        typer.echo()
