"""The commands that `project.yml` runs before and after `spacy train`."""

from pathlib import Path
from typing import Annotated

import typer

from .base import DEFAULT_PIPELINE, PipelineOption, load_pipeline

_Output = Annotated[Path, typer.Argument(help="The folder for the prepared corpus.")]
_Mix = Annotated[Path, typer.Option(help="Which files to read, and how much of each.")]


def prepare(
    data: Annotated[Path, typer.Argument(help="A folder of paraphrase files.")],
    output: _Output,
    mix: _Mix,
    written: Annotated[str, typer.Option(help="A folder of reordered groups to mix in.")] = "",
    pipeline: PipelineOption = DEFAULT_PIPELINE,
    seed: int = 0,
) -> None:
    """Parse and align paraphrases into a training corpus for SOW and REAP."""
    from ..training import prepare as preparation
    from ..training.mix import Mix

    preparation.prepare(
        data,
        output,
        Mix.read(mix),
        load_pipeline(pipeline),
        written=Path(written) if written else None,
        seed=seed,
        log=typer.echo,
    )


def prepare_amr(
    data: Annotated[Path, typer.Argument(help="A folder of AMR files.")],
    output: _Output,
    mix: _Mix,
    pipeline: PipelineOption = DEFAULT_PIPELINE,
    seed: int = 0,
) -> None:
    """Align AMR graphs to their sentences, into a training corpus for the parser."""
    from ..training import prepare_amr as preparation
    from ..training.mix import Mix

    nlp = load_pipeline(pipeline)
    preparation.prepare_amr(data, output, Mix.read(mix), nlp, seed=seed, log=typer.echo)


def prepare_pairs(
    data: Annotated[Path, typer.Argument(help="A folder of labelled pairs.")],
    output: _Output,
    mix: _Mix,
    written: Annotated[
        list[str] | None, typer.Option(help="A folder of groups to make hard cases from.")
    ] = None,
    unseen: Annotated[str, typer.Option(help="A test file whose patterns to keep out.")] = "",
    pipeline: PipelineOption = DEFAULT_PIPELINE,
    seed: int = 0,
) -> None:
    """Split labelled pairs and add hard cases, into a training corpus for the detector."""
    from ..training import prepare_pairs as preparation
    from ..training.mix import Mix

    preparation.prepare_pairs(
        data,
        output,
        Mix.read(mix),
        load_pipeline(pipeline),
        written=[Path(folder) for folder in written or () if folder],
        unseen=Path(unseen) if unseen else None,
        seed=seed,
        log=typer.echo,
    )


def train_critic(
    judged: Annotated[Path, typer.Argument(help="A folder of rewrites, judged good or bad.")],
    output: Annotated[Path, typer.Argument(help="The folder for critic.safetensors.")],
    contrasts: Annotated[str, typer.Option(help="A folder of hard cases to mix in.")] = "",
    base: Annotated[str, typer.Option(help="The entailment model, if not the default.")] = "",
    epochs: Annotated[int, typer.Option(min=1)] = 2,
    seed: int = 0,
) -> None:
    """Train the critic that rates the paraphraser's candidates."""
    from ..models.architectures import pinned
    from ..models.pair import NLI
    from ..training import critic
    from ..training.promotion import write_networks

    network = critic.train_critic(
        critic.read_judged(judged),
        critic.read_contrasts(Path(contrasts)) if contrasts else [],
        pinned(base or NLI.name, None),
        epochs=epochs,
        seed=seed,
        log=typer.echo,
    )
    typer.echo(f"Wrote {write_networks([network], output)[0]}")


def promote(
    trained: Annotated[Path, typer.Argument(help="A pipeline that `spacy train` saved.")],
    output: Annotated[Path, typer.Argument(help="The folder for the weight files.")],
) -> None:
    """Write a trained pipeline's weights as half-size files that `pretrained` can name."""
    from ..training.promotion import write_weights

    for path in write_weights(load_pipeline(str(trained)), output):
        typer.echo(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")
