"""Joining a base pipeline and the four components, trained or shipped, into one pipeline."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.language import Language

from ...components.annotators import annotators_of, pipes_made_by
from ...components.base import NetworkPipe
from ...components.paraphraser import Paraphraser
from ...detection.pair_docs import read_labelled
from ...errors import SettingError, WeightsError
from ...paraphrase.sizes import SIZES, Size
from ...paraphrase.verification import DETECTOR, Judges
from ...paraphrase.verifier import VerifierNetwork, verifier_weights
from ...runtime.weights import SHIPPED, load_weights
from ..corpora.prepared import create_reader, read_meta
from .base_models import base_model_uses

FORMAT_VERSION = 1
SOW, REAP, PARSER, CRITIC = "reorder_sow", "reap_paraphraser", "amr_parser", "critic"
# Training writes each part to this place in its folder.
PLACES = {
    SOW: "sow/model-last",
    REAP: "reap/model-last",
    PARSER: "amr/model-last",
    DETECTOR: "detector-hybrid/model-last",
    CRITIC: "critic/critic.safetensors",
}
_FINISHED_REAP = "reap-finished/model-last"  # Release 0.1.0 went on to train REAP into this.
_RECORD = "assembled.json"
_LICENCES = ["LICENSE", "LICENSES_SOURCES"]
_SHIPPED_BASE = "core_web_sm"  # The shipped detector was fitted to this pipeline's parses.

Log = Callable[[str], None]
Parts = Mapping[str, Path]  # A part that is left out has the shipped weights.


def _usual_place(training: Path, part: str) -> Path:
    """Return where training leaves a part. A second stage counts until REAP is trained anew."""
    usual, finished = training / PLACES[part], training / _FINISHED_REAP
    if part != REAP or not finished.exists():
        return usual
    is_newer = usual.exists() and usual.stat().st_mtime > finished.stat().st_mtime
    return usual if is_newer else finished


def find_parts(training: Path, named: Mapping[str, str], log: Log = print) -> Parts:
    """Return each part's path: the one `named`, or else its usual one if that exists."""
    parts = {}
    for part in PLACES:
        given = named.get(part)
        path = Path(given) if given else _usual_place(training, part)
        if given == SHIPPED:
            log(f"{part}: the shipped weights")
        elif path.exists():
            parts[part] = path
            log(f"{part}: {path}")
        elif given:
            raise SettingError(
                f"'{path}', named for {part}, does not exist. Train it first, or give "
                f"'{SHIPPED}' for the shipped weights."
            )
        else:
            log(f"{part}: the shipped weights, because there is no {path}")
    return parts


def detach(nlp: Language) -> None:
    """Put every weight into the pipeline itself, and take the files' names out of its config."""
    for name, pipe in nlp.components:
        if isinstance(pipe, NetworkPipe):
            _ = pipe.network  # This loads `pretrained`, and refuses a component with no weights.
            if pipe.pretrained is not None:
                nlp.get_pipe_config(name)["pretrained"] = SHIPPED
        if isinstance(pipe, Paraphraser):
            pipe.keep_critic(nlp.get_pipe_config(name))


def _add_trained(nlp: Language, factory: str, source: Language, settings: dict[str, str]) -> None:
    """Add a new component with the settings and weights of the one in `source`.

    spaCy's `source=` will not do, because a sourced component goes on reading text with its first
    pipeline.
    """
    names = [n for n in source.component_names if source.get_pipe_meta(n).factory == factory]
    if not names:
        raise WeightsError(
            f"'{source.path}' holds no {factory}. Name the pipeline that trained it."
        )
    config = source.config.interpolate()["components"][names[0]]
    # `threads` was chosen for the training run.
    config = {key: value for key, value in config.items() if key not in ("factory", "threads")}
    trained: Any = source.get_pipe(names[0])
    pipe: Any = nlp.add_pipe(factory, config=config | settings)
    pipe.from_bytes(trained.to_bytes(exclude=["vocab"]), exclude=["vocab"])


def _check_critic(judges: Judges) -> None:
    """Refuse a critic that does not fit its base model, before the first paraphrase fails."""
    base = judges.verifier_base()
    if base is None or (judges.critic, base) == (SHIPPED, SIZES[judges.size].verifier_base):
        return
    network = VerifierNetwork(base)
    network.load(verifier_weights(judges.critic_weights(str(judges.critic))))
    try:
        network.restore()
    except WeightsError:
        raise WeightsError(
            f"The critic '{judges.critic}' does not fit '{base.name}'. Give the model "
            "that it was trained on as --verifier-model, or another --critic."
        ) from None


def _parser_checksum(nlp: Language | None) -> str:
    """Return the checksum of a pipeline's AMR parser, or of the shipped one if it has none."""
    parsers = pipes_made_by(nlp, {PARSER}) if nlp else []
    return str(
        (parsers[0].network.weights() if parsers else load_weights(SHIPPED, "amr")).checksum()
    )


def _annotator_weights(nlp: Language) -> list[bytes]:
    """Return the serialised models of the components that tag and parse the text."""
    return [pipe.model.to_bytes() for pipe in annotators_of(nlp) if getattr(pipe, "model", None)]


def _refit_detector(nlp: Language, source: Language | None, pairs: Path | None, log: Log) -> None:
    """Fit the detector's SVM to `pairs` if the parsers differ from those that it was fitted with.

    `source` is the pipeline that trained the detector, or None for the shipped one. With no pairs,
    this logs a note instead.
    """
    if source:
        same_base = _annotator_weights(nlp) == _annotator_weights(source)
    else:
        same_base = nlp.meta["name"] == _SHIPPED_BASE
    if pairs and not pairs.exists() and (absent := read_meta(pairs).get("absent")):
        log(f"Passing over --refit: {absent}")
        pairs = None
    if same_base and _parser_checksum(nlp) == _parser_checksum(source):
        if pairs:
            log("Passing over --refit: the detector's SVM was fitted with these same parsers.")
    elif pairs:
        docs = [example.reference for example in create_reader(pairs)(nlp)]
        detector: Any = nlp.get_pipe(DETECTOR)
        detector.refit([read_labelled(d, f"'{pairs}', Doc {i}") for i, d in enumerate(docs)])
        log(f"Fitted the detector's SVM to this pipeline's parses of {len(docs)} pairs in {pairs}")
    else:
        log(
            "Note: the detector's SVM was fitted with another AMR parser or base pipeline, so its "
            "scores will shift. To fit it anew, give the held.spacy of prepare-pairs as --refit."
        )


def assemble(
    nlp: Language,
    parts: Parts,
    load: Callable[[str], Language],
    *,
    size: Size = "large",
    entailment_model: str = "",
    verifier_model: str = "",
    refit: Path | None = None,
    log: Log = print,
) -> None:
    """Add the components to `nlp`. A trained paraphraser keeps its own `size`.

    `refit` holds pairs that the detector's encoder has not seen.
    """
    if present := [name for name, pipe in nlp.components if isinstance(pipe, NetworkPipe)]:
        raise SettingError(
            f"The base pipeline already has {', '.join(present)}. Name one without this package's "
            "components, such as en_core_web_sm."
        )
    judge_settings = {"critic": str(parts.get(CRITIC, SHIPPED))}
    judge_settings |= {"entailment_model": entailment_model} if entailment_model else {}
    judge_settings |= {"verifier_model": verifier_model} if verifier_model else {}
    sources = {part: load(str(path)) for part, path in parts.items() if part != CRITIC}
    for factory in (SOW, REAP, PARSER, DETECTOR):
        settings = judge_settings if factory == REAP else {}
        if factory in sources:
            _add_trained(nlp, factory, sources[factory], settings)
        else:
            nlp.add_pipe(factory, config=settings | ({"size": size} if factory == REAP else {}))
    paraphraser: Any = nlp.get_pipe(REAP)
    _check_critic(paraphraser.judges)
    _refit_detector(nlp, sources.get(DETECTOR), refit, log)
    detach(nlp)
    for use in base_model_uses(nlp):
        if use.folder:  # An absolute path lets the pipeline load from any working directory.
            use.point_to(nlp.get_pipe_config(use.component), str(use.folder))
    base = f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}"
    nlp.meta.update(
        dict.fromkeys(["author", "email", "url"], ""),
        name="paraphrase",
        version="0.0.0",
        description=f"Paraphrasing, AMR parsing and paraphrase detection, on {base}.",
        license=f"Those of {base}, of the base models and of the training data",
    )


def trained_parts(assembled: Path) -> Parts:
    """Return the places from which an assembled pipeline's trained parts came."""
    try:
        record = srsly.read_json(assembled / _RECORD)["parts"]
    except (ValueError, KeyError, TypeError):
        raise SettingError(
            f"'{assembled}' is not a pipeline that `assemble` wrote. Name one that is."
        ) from None
    parts = {part: Path(place) for part, place in record.items() if place != SHIPPED}
    if missing := [path for path in parts.values() if not path.exists()]:
        raise SettingError(
            f"'{missing[0]}', from which '{assembled}' was made, does not exist. Run this in the "
            "folder in which `assemble` ran, or assemble the pipeline again."
        )
    return parts


def check_output(output: Path) -> None:
    """Refuse to replace anything but an assembled pipeline, so that no trained one is lost."""
    is_empty = output.is_dir() and not any(output.iterdir())
    if output.exists() and not is_empty and not (output / _RECORD).is_file():
        raise SettingError(
            f"'{output}' exists, and is not a pipeline that `assemble` wrote. Name a new folder."
        )


def write_pipeline(nlp: Language, folder: Path) -> None:
    """Save a pipeline with its base pipeline's licences, which spaCy would leave behind."""
    nlp.to_disk(folder)
    for name in _LICENCES:
        if nlp.path and (nlp.path / name).is_file():
            shutil.copyfile(nlp.path / name, folder / name)


def save(nlp: Language, parts: Parts, output: Path) -> None:
    """Write the pipeline and a record of its parts, and replace `output` once that is whole."""
    check_output(output)
    record = {part: str(parts.get(part, SHIPPED)) for part in PLACES}
    try:
        output = output.resolve()
        output.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=output.parent) as scratch:
            draft = Path(scratch) / "new"
            write_pipeline(nlp, draft)
            srsly.write_json(draft / _RECORD, {"version": FORMAT_VERSION, "parts": record})
            if output.exists():
                output.rename(Path(scratch) / "old")
            draft.rename(output)
    except OSError as error:
        raise SettingError(f"Cannot write '{output}' ({error}). Name a writable folder.") from None
