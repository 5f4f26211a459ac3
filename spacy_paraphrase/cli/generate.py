"""The `generate` command."""

from typing import Annotated

import typer

from ..errors import SettingError
from .base import DEFAULT_PIPELINE, PipelineOption, load_pipeline


def generate(
    texts: Annotated[list[str], typer.Argument(help="One or more texts, each in quotes.")],
    n: Annotated[int, typer.Option("-n", help="How many paraphrases of each text.")] = 5,
    novelty: Annotated[str | None, typer.Option(help="Word change: low, medium or high.")] = None,
    pipeline: PipelineOption = DEFAULT_PIPELINE,
) -> None:
    """Print paraphrases of each text, best first, with their scores."""
    if any("\ud800" <= character <= "\udfff" for text in texts for character in text):
        raise SettingError("A text is not valid in this terminal's encoding. Convert it to UTF-8.")
    nlp = load_pipeline(pipeline)
    settings = {"n": n, "novelty": novelty}
    if "reap_paraphraser" in nlp.pipe_names:
        nlp.get_pipe("reap_paraphraser").configure(**settings)  # type: ignore[attr-defined]
    else:
        nlp.add_pipe("reap_paraphraser", config=settings)
    for doc in nlp.pipe(texts, batch_size=16):
        typer.echo(doc.text)
        for paraphrase in doc._.paraphrases:
            typer.echo(f"  {paraphrase.score:.2f}  {paraphrase.text}")
        for sentence in doc._.paraphrase_sentences:
            status = sentence._.paraphrase_status
            if status.code != "ok":
                dropped = "".join(f"; {why}: {count}" for why, count in status.dropped.items())
                typer.echo(
                    f"  ({status.returned} of {status.requested} for tokens {sentence.start} to "
                    f"{sentence.end - 1}: {status.code}{dropped})",
                    err=True,
                )
        typer.echo()
