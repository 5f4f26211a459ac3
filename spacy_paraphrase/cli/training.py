"""The commands that train a model and write its weights."""

from pathlib import Path
from typing import Annotated

import typer

from .base import GpuOption, load_pipeline
from .terminal import say


def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A training config, such as configs/sow.cfg.")],
    output: Annotated[Path, typer.Argument(help="The folder for the model and its checkpoint.")],
    start: Annotated[
        str, typer.Option(help='"shipped", "nothing", or "auto": shipped if the data was one file.')
    ] = "auto",
    base: Annotated[str, typer.Option(help="A base model in place of the config's.")] = "",
    gpu_id: GpuOption = -1,
    save_every: Annotated[float, typer.Option(min=0, help="Seconds between checkpoints.")] = 120,
) -> None:
    """Train as `spacy train` does, with its overrides. Run it again to go on after a stop."""
    from spacy.cli._util import parse_config_overrides

    from ..training import runs

    overrides = parse_config_overrides(context.args, env_var=None)
    runs.train(
        config,
        output,
        overrides,
        start=start,
        base=base,
        gpu_id=gpu_id,
        save_every=save_every,
        log=say,
    )


def train_critic(
    judged: Annotated[Path, typer.Argument(help="A folder of rewrites, judged good or bad.")],
    output: Annotated[Path, typer.Argument(help="The folder for critic.safetensors.")],
    contrasts: Annotated[str, typer.Option(help="A folder of hard cases to mix in.")] = "",
    base: Annotated[str, typer.Option(help="The entailment model, if not the default.")] = "",
    epochs: Annotated[int, typer.Option(min=1)] = 2,
    seed: int = 0,
    gpu_id: GpuOption = -1,
    start: Annotated[str, typer.Option(help='Weights to go on from: a file, or "default".')] = "",
    leniency: Annotated[float, typer.Option(help="Added to the log-odds at the end.")] = 0.0,
    rehearse: Annotated[
        list[Path] | None, typer.Option(help="A folder learnt before, of which some is mixed in.")
    ] = None,
) -> None:
    """Train the critic that rates the paraphraser's candidates."""
    from ..models.architectures import pinned
    from ..models.devices import use_device
    from ..models.pair import NLI
    from ..models.weights import load_weights
    from ..training import critic
    from ..training.judged import read_contrasts, read_judged
    from ..training.promotion import write_networks

    use_device(gpu_id)
    network = critic.train_critic(
        read_judged(judged),
        read_contrasts(Path(contrasts)) if contrasts else [],
        pinned(base or NLI.name, None),
        epochs=epochs,
        seed=seed,
        start=load_weights(start, "critic") if start else None,
        leniency=leniency,
        rehearsed=[row for folder in rehearse or () for row in read_judged(folder)],
        log=say,
    )
    say(f"Wrote {write_networks([network], output)[0]}")


def promote(
    trained: Annotated[Path, typer.Argument(help="A pipeline that training saved.")],
    output: Annotated[Path, typer.Argument(help="The folder for the weight files.")],
) -> None:
    """Write a trained pipeline's weights as half-size files that `pretrained` can name."""
    from ..training.promotion import write_weights

    for path in write_weights(load_pipeline(str(trained)), output):
        say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")
