"""The commands that prepare an installation and describe it."""

import json
import platform
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

from ..errors import WeightsError
from .bulk.task import FACTORIES, component
from .bulk.workers import cores
from .options import DEFAULT_PIPELINE, Json, PipelineOption, SizeOption, load_pipeline
from .rewriting import sized_paraphraser
from .terminal import note, say

_PACKAGES = "spacy-paraphrase spacy torch transformers onnxruntime ray benepar amrlib".split()
_SENTENCES = ["The ferry left because the wind had dropped.", "The wind fell, so the ferry left."]


def download(pipeline: PipelineOption = DEFAULT_PIPELINE, size: SizeOption = None) -> None:
    """Fetch and prepare every model now. After that, nothing needs a network."""
    from ..training.packaging.base_models import FILES, base_model_uses

    if pipeline == DEFAULT_PIPELINE and not _version(pipeline):
        command = [sys.executable, "-m", "spacy", "download", pipeline]
        subprocess.run(command, stdout=sys.stderr, check=False)  # loading it says what to do
    nlp = load_pipeline(pipeline)
    sized_paraphraser(nlp, size)
    *_, detector = (component(nlp, factory) for factory in FACTORIES)
    for base in dict.fromkeys(use.base for use in base_model_uses(nlp)):
        say(f"{base.name}: {base.fetch(FILES)}")
    nlp(_SENTENCES[0])  # which shows that all of them load
    detector.find_duplicates(_SENTENCES)
    note("All models are ready.")


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _megabytes(*paths: Path) -> str:
    return f"{sum(path.stat().st_size for path in paths if path.is_file()) / 1e6:.1f} MB"


def _weights(path: Path) -> str:
    from ..runtime.weights import load_weights

    try:
        checksum = load_weights(str(path), path.stem.partition("-")[0]).checksum()
    except WeightsError as error:
        return str(error)
    return f"{_megabytes(path)}, checksum {checksum[:12]}"


def _facts() -> dict[str, dict[str, Any]]:
    """Return what `info` shows, by section."""
    from huggingface_hub import constants, try_to_load_from_cache

    from ..detection.encoder import NLI
    from ..paraphrase.sizes import SIZES
    from ..runtime.devices import gpu_fault
    from ..runtime.embedder import MINILM
    from ..runtime.parameters import cache_folder
    from ..runtime.weights import SHIPPED_FOLDER
    from ..training.packaging.base_models import FILES

    def state(base: Any) -> str:
        cached = [try_to_load_from_cache(base.name, x, revision=base.revision) for x in FILES]
        paths = [Path(path) for path in cached if isinstance(path, str)]
        return _megabytes(*paths) if len(paths) == len(FILES) else "not downloaded"

    bases = [base for size in SIZES.values() for base in (size.writer_base, size.verifier_base)]
    versions = {name: _version(name) for name in (*_PACKAGES, DEFAULT_PIPELINE)}
    return {
        "versions": {"python": platform.python_version(), **versions},
        "weights": {x.stem: _weights(x) for x in sorted(SHIPPED_FOLDER.glob("*.safetensors"))},
        "base_models": {base.name: state(base) for base in (*bases, NLI, MINILM)},
        "cache": {
            "base_models": constants.HF_HUB_CACHE,
            "fast_models": str(cache_folder()),
            "fast_models_size": _megabytes(*cache_folder().rglob("*")),
        },
        "device": {"cores": cores(), "gpu": f"none: {x}" if (x := gpu_fault(0)) else "usable"},
    }


def info(as_json: Json = False) -> None:
    """Show versions, weights, caches and the device. It downloads nothing."""
    facts = _facts()
    if as_json:
        say(json.dumps(facts))
        return
    for section, entries in facts.items():
        say(section.replace("_", " ").capitalize())
        width = max(map(len, entries), default=0)
        for name, value in entries.items():
            say(f"  {name:<{width}}  {'not installed' if value is None else value}")
