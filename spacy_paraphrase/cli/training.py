"""The commands that train a model and write its weights."""

from pathlib import Path
from typing import Annotated

import typer

from .base import GpuOption, load_pipeline
from .options import SizeOption
from .terminal import say

_SaveEvery = Annotated[float, typer.Option(min=0, help="Seconds between checkpoints.")]


def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A training config, such as configs/sow.cfg.")],
    output: Annotated[Path, typer.Argument(help="The folder for the model and its checkpoint.")],
    start: Annotated[
        str, typer.Option(help='"shipped", "nothing", or "auto": shipped if the data was one file.')
    ] = "auto",
    base: Annotated[str, typer.Option(help="A base model in place of the config's.")] = "",
    size: SizeOption = None,
    gpu_id: GpuOption = -1,
    save_every: _SaveEvery = 120,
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
        small=size == "small",
        gpu_id=gpu_id,
        save_every=save_every,
        log=say,
    )


def train_critic(
    judged: Annotated[Path, typer.Argument(help="A folder of rewrites, judged good or bad.")],
    output: Annotated[Path, typer.Argument(help="The folder for critic.safetensors.")],
    rewrites: Annotated[str, typer.Option(help="A folder of sound rewrites to mix in.")] = "",
    contrasts: Annotated[str, typer.Option(help="A folder of hard cases to mix in.")] = "",
    edited: Annotated[
        Path | None, typer.Option(help="A folder of mended and spoilt rewrites to mix in.")
    ] = None,
    rehearse: Annotated[
        list[Path] | None, typer.Option(help="A folder learnt before, of which some is mixed in.")
    ] = None,
    start: Annotated[str, typer.Option(help='Weights to go on from: a file, or "default".')] = "",
    base: Annotated[str, typer.Option(help="The entailment model, if not the default.")] = "",
    size: SizeOption = None,
    data: Annotated[
        str, typer.Option(help="The folder of public corpora, for their sources.")
    ] = "",
    mix: Annotated[Path, typer.Option(help="Which of them to read.")] = Path("configs/mix.yml"),
    epochs: Annotated[int, typer.Option(min=1)] = 2,
    seed: int = 0,
    leniency: Annotated[float, typer.Option(help="Added to the calibrated log-odds.")] = 0.0,
    gpu_id: GpuOption = -1,
    save_every: _SaveEvery = 120,
) -> None:
    """Train and calibrate the verifier of paraphrases. Run it again to go on after a stop."""
    from ..models.architectures import pinned
    from ..models.checkers import verifier_base, verifier_weights
    from ..models.devices import use_device
    from ..models.pair import NLI
    from ..models.weights import SHIPPED, shipped_path
    from ..pipeline.sizes import SIZES
    from ..training import verifier
    from ..training.judged import read_contrasts, read_judged, read_sound
    from ..training.mix import Mix
    from ..training.rewrites import public_sources

    use_device(gpu_id)
    public, tests = dict[str, str](), set[str]()
    if data:
        shares = Mix.read(mix)
        public, tests = (
            public_sources(Path(data), shares.rewritten),
            shares.test_sentences(Path(data)),
        )
    sound = read_sound(Path(rewrites), public, tests) if rewrites else []
    hard = read_contrasts(Path(contrasts)) if contrasts else []
    learnt = [row for folder in rehearse or () for row in read_judged(folder, public, tests)]
    models = SIZES[size or "large"]
    start = str(shipped_path(models.verifier)) if start == SHIPPED else start
    weights = verifier_weights(start) if start else None
    default_base = verifier_base(weights, NLI) if weights else models.verifier_base
    verifier.train_verifier(
        read_judged(judged, public, tests),
        [
            (sound, verifier.SOUND_SHARE),
            (hard, verifier.CONTRAST_SHARE),
            (read_judged(edited, public, tests) if edited else [], verifier.EDITED_SHARE),
            (learnt, verifier.REHEARSAL_SHARE),
        ],
        pinned(base, None) if base else default_base,
        output,
        epochs=epochs,
        seed=seed,
        start=weights,
        leniency=leniency,
        save_every=save_every,
        log=say,
    )


def blend_encoder(
    trained: Annotated[Path, typer.Argument(help="A pair encoder that was trained further.")],
    pairs: Annotated[Path, typer.Argument(help="Prepared pairs that it was not trained on.")],
    output: Annotated[Path, typer.Argument(help="The folder for the weight file.")],
    gpu_id: GpuOption = -1,
) -> None:
    """Average a pair encoder's weights with those it started from, as far as that helps."""
    from ..models.devices import use_device
    from ..training import blending
    from ..training.promotion import write_networks

    use_device(gpu_id)
    network = blending.blend_encoder(load_pipeline(str(trained)), pairs, say)
    say(f"Wrote {write_networks([network], output)[0]}")


def promote(
    trained: Annotated[Path, typer.Argument(help="A pipeline or weight file from training.")],
    output: Annotated[Path, typer.Argument(help="The folder for the weight files.")],
    name: Annotated[str, typer.Option(help="The file's name without .safetensors.")] = "",
) -> None:
    """Write trained weights as half-size files that `pretrained` can name."""
    from ..training.promotion import copy_weights, write_weights

    if trained.suffix == ".safetensors":
        paths = [copy_weights(trained, output, name)]
    else:
        paths = write_weights(load_pipeline(str(trained)), output, name)
    for path in paths:
        say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")
