"""The commands that train models, and then join, score and package them."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import SettingError
from .options import DEFAULT_PIPELINE, GpuOption, PipelineOption, SizeOption, load_pipeline
from .terminal import say

_SaveEvery = Annotated[float, typer.Option(min=0, help="Seconds between checkpoints.")]
_Pipeline = Annotated[str, typer.Argument(help="A pipeline, such as the one that assemble wrote.")]
_AmrData = Annotated[str, typer.Option(help="The dev.spacy of prepare-amr, for the parser.")]
_PairData = Annotated[str, typer.Option(help="That of prepare-pairs, for the detector.")]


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
    from weasel.util import parse_config_overrides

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
    from ..components.architectures import pinned
    from ..detection.encoder import NLI
    from ..paraphrase.sizes import SIZES
    from ..paraphrase.verifier import verifier_base, verifier_weights
    from ..runtime.devices import use_device
    from ..runtime.weights import SHIPPED, shipped_path
    from ..training import verifier
    from ..training.corpora.judged import read_contrasts, read_judged, read_sound
    from ..training.corpora.mix import Mix
    from ..training.corpora.rewrites import public_sources

    use_device(gpu_id)
    public, tests = dict[str, str](), set[str]()
    if data:
        data_mix = Mix.read(mix)
        public = public_sources(Path(data), data_mix.rewritten)
        tests = data_mix.test_sentences(Path(data))
    sound = read_sound(Path(rewrites), public, tests) if rewrites else []
    hard_cases = read_contrasts(Path(contrasts)) if contrasts else []
    rehearsed = [row for folder in rehearse or () for row in read_judged(folder, public, tests)]
    models = SIZES[size or "large"]
    start = str(shipped_path(models.verifier)) if start == SHIPPED else start
    weights = verifier_weights(start) if start else None
    default_base = verifier_base(weights, NLI) if weights else models.verifier_base
    verifier.train_verifier(
        read_judged(judged, public, tests),
        [
            (sound, verifier.SOUND_SHARE),
            (hard_cases, verifier.CONTRAST_SHARE),
            (read_judged(edited, public, tests) if edited else [], verifier.EDITED_SHARE),
            (rehearsed, verifier.REHEARSAL_SHARE),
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
    from ..runtime.devices import use_device
    from ..training import blending
    from ..training.packaging.promotion import write_networks

    use_device(gpu_id)
    network = blending.blend_encoder(load_pipeline(str(trained)), pairs, say)
    say(f"Wrote {write_networks([network], output)[0]}")


def promote(
    trained: Annotated[Path, typer.Argument(help="A pipeline or weight file from training.")],
    output: Annotated[Path, typer.Argument(help="The folder for the weight files.")],
    name: Annotated[str, typer.Option(help="The file's name without .safetensors.")] = "",
) -> None:
    """Write trained weights as half-size files that `pretrained` can name."""
    from ..training.packaging.promotion import check_size, copy_weights, write_weights

    if trained.suffix == ".safetensors":
        paths = [copy_weights(trained, output, name)]
    else:
        nlp = load_pipeline(str(trained))
        check_size(nlp, output, name)
        paths = write_weights(nlp, output, name)
    for path in paths:
        say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")


def _part(what: str, usual: str) -> Any:
    """Return the option that names a trained part, which is at `usual` by default."""
    return typer.Option(help=f'{what}, if not TRAINING/{usual}; "default" for the shipped weights.')


def assemble(
    training: Annotated[Path, typer.Argument(help="The folder that training wrote to.")],
    output: Annotated[Path, typer.Argument(help="The folder for the whole pipeline.")],
    pipeline: PipelineOption = DEFAULT_PIPELINE,
    sow: Annotated[str, _part("SOW's pipeline", "sow/model-last")] = "",
    reap: Annotated[str, _part("REAP's pipeline", "reap/model-last")] = "",
    amr: Annotated[str, _part("The parser's pipeline", "amr/model-last")] = "",
    detector: Annotated[str, _part("The detector's pipeline", "detector-hybrid/model-last")] = "",
    critic: Annotated[str, _part("The critic's weights", "critic/critic.safetensors")] = "",
    size: SizeOption = None,
    entailment_model: Annotated[
        str, typer.Option(help="The judge's model, and the base of a critic from release 0.1.0.")
    ] = "",
    verifier_model: Annotated[
        str, typer.Option(help="The critic's base model, if not the one that its weights name.")
    ] = "",
    refit: Annotated[
        str, typer.Option(help="A held.spacy, to fit the detector's SVM to a new parser.")
    ] = "",
    gpu_id: GpuOption = -1,
) -> None:
    """Join a base pipeline and the four components, trained where there are such, into one."""
    from ..runtime.devices import use_device
    from ..training.packaging import assembly

    named = dict(zip(assembly.PLACES, (sow, reap, amr, detector, critic), strict=True))
    assembly.check_output(output)
    use_device(gpu_id)
    parts = assembly.find_parts(training, named, say)
    nlp = load_pipeline(pipeline)
    assembly.assemble(
        nlp,
        parts,
        load_pipeline,
        size=size or "large",
        entailment_model=entailment_model,
        verifier_model=verifier_model,
        refit=Path(refit) if refit else None,
        log=say,
    )
    assembly.save(nlp, parts, output)
    say(f"Wrote {output}")


def report(
    pipeline: Annotated[Path, typer.Argument(help="The pipeline that assemble wrote.")],
    data: Annotated[Path, typer.Argument(help="The dev.spacy of prepare.")],
    output: Annotated[Path, typer.Argument(help="The .json file, for every held-out row.")],
    size: Annotated[int, typer.Option(min=0, help="The most rows to paraphrase; 0 for all.")] = 50,
    amr: _AmrData = "",
    pairs: _PairData = "",
    gpu_id: GpuOption = -1,
) -> None:
    """Show each trained part before and after its training, on held-out rows."""
    from ..runtime.devices import use_device
    from ..training.evaluation import comparison
    from ..training.evaluation.reports import check_paths, describe_comparison, write_json
    from ..training.packaging.assembly import DETECTOR, PARSER, REAP, SOW, trained_parts

    named = {SOW: str(data), REAP: str(data), PARSER: amr, DETECTOR: pairs}
    files = {part: Path(file) for part, file in named.items() if file}
    check_paths(output, None, files.values())
    use_device(gpu_id)
    trained = trained_parts(pipeline)
    parts = comparison.compare(load_pipeline(str(pipeline)), trained, files, size)
    write_json(output, {"pipeline": str(pipeline), "parts": parts}, comparison.FORMAT_VERSION)
    say(f"Wrote {output}\n")
    say("\n".join(describe_comparison(parts)))


def evaluate(
    pipeline: _Pipeline,
    data: Annotated[Path, typer.Argument(help="Pairs or groups, or the dev.spacy of prepare.")],
    output: Annotated[Path, typer.Argument(help="The .json file. The table goes beside it.")],
    size: Annotated[int, typer.Option(min=0, help="The most rows of each file; 0 for all.")] = 0,
    n: Annotated[
        int, typer.Option("-n", min=1, max=24, help="Outputs for each kind of order.")
    ] = 10,
    amr: _AmrData = "",
    pairs: _PairData = "",
    save: Annotated[str, typer.Option(help="A JSON Lines file for every output.")] = "",
    gpu_id: GpuOption = -1,
) -> None:
    """Score the returned paraphrases, and REAP in each kind of order, as JSON and as a table."""
    from ..runtime.devices import use_device
    from ..training.evaluation import scoring
    from ..training.evaluation.reports import check_paths, write_report

    named = {"generation": str(data), "parser": amr, "detector": pairs}
    files = {part: Path(file) for part, file in named.items() if file}
    rows_file = Path(save) if save else None
    check_paths(output, rows_file, files.values())
    use_device(gpu_id)
    results, rows = scoring.evaluate(load_pipeline(pipeline), files, size=size, n=n)
    say(write_report({"pipeline": pipeline, **results}, output, rows, rows_file))
    say(f"Wrote {output} and {output.with_suffix('.md')}")


def package(
    pipeline: _Pipeline,
    output: Annotated[Path, typer.Argument(help="The folder for the wheel.")],
    name: Annotated[str, typer.Option(help="The package is en_NAME.")] = "paraphrase",
    version: Annotated[str, typer.Option(help="The package's version.")] = "0.0.0",
    bundle: Annotated[
        str, typer.Option(metavar="true|false", help="Put the base models inside, for offline use.")
    ] = "false",
) -> None:
    """Build a wheel that installs with pip and loads with spacy.load."""
    if bundle.lower() not in ("true", "false"):
        raise SettingError(f"--bundle is {bundle!r}. Give true or false.")
    from ..training.packaging.wheels import build_wheel

    nlp = load_pipeline(pipeline)
    wheel = build_wheel(nlp, output, name, version, bundle=bundle.lower() == "true", log=say)
    say(f"Wrote {wheel} ({wheel.stat().st_size / 1e6:.0f} MB)")
    say(f"After pip install, load it with spacy.load('{wheel.name.split('-')[0]}')")
