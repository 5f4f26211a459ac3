"""The cached CTranslate2 export of the base model with the adapter merged in."""

import gc
import hashlib
import importlib
import json
import os
import shutil
import sys
from pathlib import Path
from types import ModuleType

import torch

from ..errors import ModelUnavailableError
from ..models.hub import quiet_loading
from ..models.network import one_thread
from ..models.reap import ReapNetwork
from ..runtime.memory import release_free_memory

CACHE_VARIABLE = "SPACY_PARAPHRASE_CACHE"
_MANIFEST = "manifest.json"


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "spacy-paraphrase"
    return Path(os.environ.get(CACHE_VARIABLE) or default).expanduser()


def import_ctranslate2() -> ModuleType:
    """With oneDNN, because MKL, the default on Intel, rounds differently in a padded batch."""
    if sys.platform == "linux":
        os.environ.setdefault("CT2_USE_MKL", "0")  # read once, on import
    return importlib.import_module("ctranslate2")


def _name(network: ReapNetwork, quantisation: str) -> str:
    base = Path(network.base.name).expanduser()
    parts = [network.weights().checksum(), network.base, import_ctranslate2().__version__]
    if base.is_dir():
        parts += [base.resolve(), sorted((f.name, f.stat().st_mtime_ns) for f in base.iterdir())]
    return f"reap-{quantisation}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:16]}"


def _sizes(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.iterdir() if file.name != _MANIFEST}


def _is_whole(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / _MANIFEST).read_text()).items() <= _sizes(folder).items())
    except (OSError, ValueError, AttributeError):
        return False


def exported(network: ReapNetwork, quantisation: str) -> Path:
    """The export's folder. A missing or damaged one is made by one process while others wait."""
    from filelock import FileLock

    folder = cache_folder() / _name(network, quantisation)
    if _is_whole(folder):
        return folder
    draft = folder.with_suffix(".draft")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                print(
                    f"spacy-paraphrase: preparing the CTranslate2 model in {folder}. "
                    "This happens once and takes a minute or two.",
                    file=sys.stderr,
                )
                _convert(network, draft, quantisation)
                gc.collect()  # The float32 model has cycles.
                release_free_memory()
                (draft / _MANIFEST).write_text(json.dumps(_sizes(draft)))
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
    except ModelUnavailableError:
        raise
    except OSError as error:
        raise ModelUnavailableError(
            f"Cannot write the CTranslate2 model to '{folder.parent}' ({error}). "
            f"Set {CACHE_VARIABLE} to a writable folder with 1 GB free, "
            'or use config={"backend": "torch"}.'
        ) from error
    return folder


def _convert(network: ReapNetwork, folder: Path, quantisation: str) -> None:
    from ctranslate2.converters import TransformersConverter
    from transformers import PreTrainedTokenizerFast

    codec, spelt = network.codec, network.codec.tokenizer.id_to_token
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(network.base.file("tokenizer.json")),
        bos_token=spelt(codec.prefix[-1]),
        eos_token=spelt(codec.end),
        pad_token=spelt(codec.pad),
        unk_token="<unk>",
    )
    with one_thread(), torch.random.fork_rng(devices=[]), quiet_loading():
        merged = network.restore().merge_and_unload()
        # transformers runs every BART like this, whatever its config says or omits.
        merged.config.normalize_before, merged.config.normalize_embedding = False, True
        tokenizer.add_tokens(
            [f"<row {i}>" for i in range(len(tokenizer), merged.config.vocab_size)]
        )

        class Converter(TransformersConverter):
            def load_model(self, *args: object, **kwargs: object) -> object:
                return merged

            def load_tokenizer(self, *args: object, **kwargs: object) -> object:
                return tokenizer

        source = str(network.base.fetch(["config.json"]))
        Converter(source).convert(str(folder), quantization=quantisation, force=True)
