"""The commands that follow training: join the components, score them, and make a wheel."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import SettingError
from .base import DEFAULT_PIPELINE, GpuOption, PipelineOption, load_pipeline
from .options import SizeOption
from .terminal import say

_Pipeline = Annotated[str, typer.Argument(help="A pipeline, such as the one that assemble wrote.")]
_AmrData = Annotated[str, typer.Option(help="The dev.spacy of prepare-amr, for the parser.")]
_PairData = Annotated[str, typer.Option(help="That of prepare-pairs, for the detector.")]


def _part(what: str, usual: str) -> Any:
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
    from ..models.devices import use_device
    from ..training import assembly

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
    from ..models.devices import use_device
    from ..training import comparison
    from ..training.assembly import DETECTOR, PARSER, REAP, SOW, trained_parts
    from ..training.comparison_text import describe
    from ..training.reports import check_paths, write_json

    named = {SOW: str(data), REAP: str(data), PARSER: amr, DETECTOR: pairs}
    files = {part: Path(file) for part, file in named.items() if file}
    check_paths(output, None, files.values())
    use_device(gpu_id)
    trained = trained_parts(pipeline)
    parts = comparison.compare(load_pipeline(str(pipeline)), trained, files, size)
    write_json(output, {"pipeline": str(pipeline), "parts": parts}, comparison.FORMAT_VERSION)
    say(f"Wrote {output}\n")
    say("\n".join(describe(parts)))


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
    from ..models.devices import use_device
    from ..training import evaluation
    from ..training.reports import check_paths, write_report

    named = {"generation": str(data), "parser": amr, "detector": pairs}
    files = {part: Path(file) for part, file in named.items() if file}
    rows_file = Path(save) if save else None
    check_paths(output, rows_file, files.values())
    use_device(gpu_id)
    results, rows = evaluation.evaluate(load_pipeline(pipeline), files, size=size, n=n)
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
    from ..training.wheels import build_wheel

    nlp = load_pipeline(pipeline)
    wheel = build_wheel(nlp, output, name, version, bundle=bundle.lower() == "true", log=say)
    say(f"Wrote {wheel} ({wheel.stat().st_size / 1e6:.0f} MB)")
    say(f"After pip install, load it with spacy.load('{wheel.name.split('-')[0]}')")
