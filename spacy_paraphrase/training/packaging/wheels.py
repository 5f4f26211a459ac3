"""A pipeline as a wheel: spaCy lays the package out, and setuptools builds it with no network."""

import re
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.version import InvalidVersion, Version
from spacy.cli.package import package
from spacy.language import Language
from spacy.util import load_config

from ...components.annotators import pipes_made_by
from ...components.detector import ParaphraseDetector
from ...components.packaged import PACKAGED_FOLDER
from ...components.paraphraser import Paraphraser
from ...errors import ModelUnavailableError, ParaphraseError, SettingError
from ...paraphrase.verification import DETECTOR
from ...version import __version__
from .assembly import PARSER, detach, write_pipeline
from .base_models import base_model_uses, copy_base_models

_DISTRIBUTION, _BENEPAR = "spacy-paraphrase", "benepar"
# spaCy would run `python -m build`, which downloads setuptools into an environment of its own.
_BUILD = "from setuptools import build_meta; build_meta.build_wheel('dist')"


def _check_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise SettingError(
            f"The name {name!r} cannot be a package's. Use lower-case letters and digits, joined "
            "by single underscores, and start with a letter: my_paraphraser."
        )
    return name


def _check_version(version: str) -> str:
    try:
        return str(Version(version))
    except InvalidVersion:
        raise SettingError(f"{version!r} is no version number. Give one such as 1.0.0.") from None


def _check_portable(nlp: Language) -> None:
    """Refuse a pipeline that a wheel cannot hold."""
    for name, pipe in nlp.components:
        if getattr(pipe, "amrlib", None):
            raise SettingError(
                f"'{name}' runs an amrlib model, which a wheel cannot hold. Package the pipeline "
                "without `amrlib_model`, and set that in spacy.load's `config`."
            )


def _check_bundle(nlp: Language) -> None:
    """Refuse a pipeline that would still download something when it is bundled.

    A component that needs a missing one makes a stand-in, which downloads its base model.
    """
    if pipes_made_by(nlp, {_BENEPAR}):
        raise SettingError(
            "benepar's model cannot be bundled. Bundle a pipeline without benepar, and add it "
            "after spacy.load."
        )
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, Paraphraser) and pipe.judges.name == DETECTOR:
            wanted: str = DETECTOR
        elif isinstance(pipe, ParaphraseDetector) and pipe.recipe.graphs == "amr":
            wanted = PARSER
        else:
            continue
        if not pipes_made_by(nlp, {wanted}):
            raise SettingError(
                f"'{name}' uses an {wanted} that is not in the pipeline, and so cannot be "
                f"bundled. Add it first, with nlp.add_pipe('{wanted}') or `assemble`."
            )


def _requirements(nlp: Language) -> list[str]:
    extra = f"[{_BENEPAR}]" if pipes_made_by(nlp, {_BENEPAR}) else ""
    others = (line for line in nlp.meta.get("requirements", []) if _DISTRIBUTION not in line)
    return [*others, f"{_DISTRIBUTION}{extra}>={__version__}"]


def _add_base_models(nlp: Language, data: Path, bundle: bool, log: Callable[[str], None]) -> None:
    """Copy base models into the package, and point its config at them.

    A model in a local folder goes in even without `bundle`, because no other machine could download
    it.
    """
    uses = [use for use in base_model_uses(nlp) if bundle or use.folder]
    places, config = copy_base_models(uses, data), load_config(data / "config.cfg")
    for use, place in places.items():
        folder = {"package": data.parent.name, "path": f"{data.name}/{place}"}
        use.point_to(config["components"][use.component], {"@misc": PACKAGED_FOLDER, **folder})
    config.to_disk(data / "config.cfg")
    inside = dict.fromkeys(use.base.name for use in places)
    outside = (u.base.name for u in base_model_uses(nlp) if u.needed and u not in places)
    for label, names in (("Inside", inside), ("Downloaded on first use", dict.fromkeys(outside))):
        if names:
            log(f"{label}: {', '.join(names)}")


def _build(project: Path) -> Path:
    """Build the wheel of a package's folder, and return its path."""
    run = subprocess.run(
        [sys.executable, "-c", _BUILD], cwd=project, capture_output=True, text=True
    )
    if run.returncode:
        raise ParaphraseError(
            f"Building the wheel failed:\n{run.stderr[-1000:].strip()}\nCheck that the disk has "
            'room, and run: pip install "setuptools>=70.1"'
        )
    return next(project.glob("dist/*.whl"))


def build_wheel(
    nlp: Language,
    output: Path,
    name: str,
    version: str,
    *,
    bundle: bool = False,
    log: Callable[[str], None] = print,
) -> Path:
    """Write the wheel into the folder `output`. spaCy puts the language before the `name`."""
    name, version = re.sub(f"^({nlp.lang}_)+", "", _check_name(name)), _check_version(version)
    _check_portable(nlp)
    if bundle:
        _check_bundle(nlp)
    elif pipes_made_by(nlp, {_BENEPAR}):
        log("Not inside: benepar's model. The other machine needs it under the same name.")
    detach(nlp)
    nlp.meta.update(name=name, version=version, requirements=_requirements(nlp))
    module = f"{nlp.lang}_{name}"
    try:
        output.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=output.resolve()) as folder:
            scratch = Path(folder)
            write_pipeline(nlp, scratch / "pipeline")
            with warnings.catch_warnings(action="ignore", category=ResourceWarning):  # spaCy's own
                package(scratch / "pipeline", scratch, create_sdist=False, require_parent=True)
            project = scratch / f"{module}-{version}"
            _add_base_models(nlp, project / module / project.name, bundle, log)
            wheel = _build(project)
            return wheel.replace(output / wheel.name)
    except ModelUnavailableError:
        raise
    except OSError as error:
        raise SettingError(
            f"Cannot write to '{output}' ({error}). Name a writable folder."
        ) from None
