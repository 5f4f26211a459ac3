"""The commands that turn downloads and a user's data into the corpora that training reads."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import DEFAULT_PIPELINE, GpuOption, PipelineOption, load_pipeline
from .terminal import say

if TYPE_CHECKING:
    from ..training.corpora.mix import DataKind, Mix

_Output = Annotated[Path, typer.Argument(help="The folder for the prepared corpus.")]
_Mix = Annotated[Path, typer.Option(help="Which files to read, and how much of each.")]
_Cache = Annotated[str, typer.Option(help="A folder that keeps alignments for later runs.")]
_Optional = Annotated[
    bool, typer.Option("--optional", help="Do nothing if the data is all for other components.")
]


def _note_absence(data: Path, output: Path, mix: "Mix", kind: "DataKind") -> bool:
    """If the data is all of other kinds, note that in `output` and return True."""
    from ..training.corpora.mix import absence
    from ..training.corpora.prepared import write_absence

    if reason := absence(data, mix, kind):
        write_absence(output, reason)
        say(f"Nothing to prepare: {reason}.")
    return reason is not None


def survey(context: typer.Context) -> None:
    """Keep the project's workflow from starting steps that have no data. It takes --vars.NAME."""
    from weasel.util import parse_config_overrides

    from ..training.idle_steps import skip_idle_steps

    skip_idle_steps(Path(), parse_config_overrides(context.args, env_var=None), say)


def prepare(
    data: Annotated[Path, typer.Argument(help="A file of paraphrases, or a folder of such.")],
    output: _Output,
    mix: _Mix,
    written: Annotated[str, typer.Option(help="A folder of reordered groups to mix in.")] = "",
    rewrites: Annotated[str, typer.Option(help="A folder like corpus/rewrites to mix in.")] = "",
    own_dev: Annotated[
        bool, typer.Option("--own-dev", help="Hold out a tenth of the data, and nothing added.")
    ] = False,
    pipeline: PipelineOption = DEFAULT_PIPELINE,
    seed: int = 0,
    cache: _Cache = "",
    optional: _Optional = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Parse and align paraphrases into a training corpus for SOW and REAP."""
    from ..runtime.devices import use_device
    from ..training.corpora.mix import PARAPHRASES, Mix, unread_files
    from ..training.prepare import paraphrases as preparation

    use_device(gpu_id)
    data_mix = Mix.read(mix)
    for path in unread_files(data, data_mix):
        say(f"Not reading '{path}', which no pattern in '{mix}' names.")
    if optional and _note_absence(data, output, data_mix, PARAPHRASES):
        return
    preparation.prepare(
        data,
        output,
        data_mix,
        load_pipeline(pipeline),
        written=Path(written) if written else None,
        rewrites=Path(rewrites) if rewrites else None,
        own_dev=own_dev,
        cache=Path(cache) if cache else None,
        seed=seed,
        log=say,
    )


def prepare_rewrites(
    rewrites: Annotated[list[Path], typer.Argument(help="Folders like corpus/rewrites/part-1.")],
    output: _Output,
    mix: _Mix,
    data: Annotated[Path, typer.Option(help="The folder of public corpora, with their sources.")],
    pipeline: PipelineOption = DEFAULT_PIPELINE,
    cache: _Cache = "",
    gpu_id: GpuOption = -1,
) -> None:
    """Join rewrites of known kinds to their sources, into a training corpus for SOW and REAP."""
    from ..runtime.devices import use_device
    from ..training.corpora.mix import Mix
    from ..training.prepare import rewrites as preparation

    use_device(gpu_id)
    preparation.prepare_rewrites(
        rewrites,
        data,
        output,
        Mix.read(mix),
        load_pipeline(pipeline),
        cache=Path(cache) if cache else None,
        log=say,
    )


def prepare_amr(
    data: Annotated[Path, typer.Argument(help="A PENMAN file, or a folder of such.")],
    output: _Output,
    mix: _Mix,
    written: Annotated[str, typer.Option(help="A folder like corpus/graphs to mix in.")] = "",
    pipeline: PipelineOption = DEFAULT_PIPELINE,
    seed: int = 0,
    cache: _Cache = "",
    optional: _Optional = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Align AMR graphs to their sentences, into a training corpus for the parser."""
    from ..runtime.devices import use_device
    from ..training.corpora.mix import GRAPHS, Mix
    from ..training.prepare import amr as preparation

    use_device(gpu_id)
    data_mix = Mix.read(mix)
    if optional and _note_absence(data, output, data_mix, GRAPHS):
        return
    preparation.prepare_amr(
        data,
        output,
        data_mix,
        load_pipeline(pipeline),
        written=Path(written) if written else None,
        cache=Path(cache) if cache else None,
        seed=seed,
        log=say,
    )


def prepare_pairs(
    data: Annotated[Path, typer.Argument(help="A file of labelled pairs, or a folder of such.")],
    output: _Output,
    mix: _Mix,
    written: Annotated[
        list[str] | None, typer.Option(help="A folder of pairs or groups to mix in.")
    ] = None,
    rewrites: Annotated[str, typer.Option(help="A folder like corpus/rewrites to mix in.")] = "",
    unseen: Annotated[
        list[str] | None, typer.Option(help="A test file whose texts to keep out.")
    ] = None,
    earlier: Annotated[str, typer.Option(help="A prepared corpus whose split to keep.")] = "",
    pipeline: PipelineOption = DEFAULT_PIPELINE,
    seed: int = 0,
    optional: _Optional = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Split labelled pairs and add hard cases, into a training corpus for the detector."""
    from ..runtime.devices import use_device
    from ..training.corpora.mix import LABELLED, Mix
    from ..training.prepare import pairs as preparation

    use_device(gpu_id)
    data_mix = Mix.read(mix)
    if optional and _note_absence(data, output, data_mix, LABELLED):
        return
    preparation.prepare_pairs(
        data,
        output,
        data_mix,
        load_pipeline(pipeline),
        written=[Path(folder) for folder in written or () if folder],
        rewrites=Path(rewrites) if rewrites else None,
        unseen=[Path(file) for file in unseen or () if file],
        earlier=Path(earlier) if earlier else None,
        seed=seed,
        log=say,
    )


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
    from ..training.corpora.mix import Mix

    paranmt_file = ParaNmt(Path(paranmt), paranmt_pairs, paranmt_score) if paranmt else None
    run.convert(
        assets, output, project, Mix.read(mix), only=only or (), paranmt_file=paranmt_file, log=say
    )
    say(f"To train on them: spacy project run train . --vars.data {output}")
