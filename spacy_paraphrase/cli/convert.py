"""The command that turns the downloaded corpora into a data folder."""

from pathlib import Path
from typing import Annotated

import typer

from .terminal import say


def convert(
    assets: Annotated[Path, typer.Argument(help="The downloads, or a local copy of them.")],
    output: Annotated[Path, typer.Argument(help="The data folder to write.")],
    project: Annotated[Path, typer.Option(help="Declares the assets.")] = Path("project.yml"),
    mix: Annotated[Path, typer.Option(help="Names the test sets.")] = Path("configs/mix.yml"),
    only: Annotated[
        list[str] | None, typer.Option(help="A corpus to convert, not all. May be repeated.")
    ] = None,
    paranmt: Annotated[str, typer.Option(help="Your copy of para-nmt-50m.txt, to add.")] = "",
    paranmt_pairs: Annotated[int, typer.Option(min=1, help="The pairs to draw from it.")] = 350_000,
    paranmt_score: Annotated[
        float, typer.Option(min=-1, max=1, help="The lowest score that such a pair may have.")
    ] = 0.5,
    optional: Annotated[
        bool, typer.Option("--optional", help="Do nothing if ASSETS is an empty folder.")
    ] = False,
) -> None:
    """Verify the public corpora, and convert them for training and the benchmarks."""
    if optional and not paranmt and assets.is_dir() and not any(assets.iterdir()):
        say(f"'{assets}' is empty. For the public corpora, run: spacy project assets")
        return
    from ..training.conversion import run
    from ..training.conversion.paranmt import ParaNmt
    from ..training.mix import Mix

    large = ParaNmt(Path(paranmt), paranmt_pairs, paranmt_score) if paranmt else None
    run.convert(assets, output, project, Mix.read(mix), only=only or (), large=large, log=say)
    say(f"To train on them: spacy project run train . --vars.data {output}")
