"""Base models: pretrained models in a local folder, or at a pinned revision on huggingface.co.

`BaseModel` names one and loads it. Only the files that are needed are downloaded, a failure is
reported with its cause and remedy, and no code is ever fetched with a model.
"""

import json
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

import torch
from tqdm.auto import tqdm

from ..errors import ModelUnavailableError
from .loading import imported, loading

_BAR_FROM_BYTES = 10**7
_LOG_SECONDS = 30
_OFFLINE = (
    "To work offline, copy the model to a folder and name it: "
    'config={"model": {"base": "path/to/folder"}}.'
)


class _Progress(tqdm):
    """A download's progress bar. The hub's is hidden in a log, and when transformers is quiet."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        settings.pop("name", None)
        is_small = (settings.get("total") or _BAR_FROM_BYTES) < _BAR_FROM_BYTES
        is_unwanted = imported("huggingface_hub.constants").HF_HUB_DISABLE_PROGRESS_BARS
        settings["disable"] = is_small or bool(is_unwanted)
        if not sys.stderr.isatty():
            settings |= {"mininterval": _LOG_SECONDS, "maxinterval": _LOG_SECONDS}
        super().__init__(*args, **settings)


def cached_or_downloaded(model: str, file: str, revision: str | None) -> Path:
    """Return the file's place in the hub's cache. A download announces its size and progress."""
    hub = imported("huggingface_hub")
    try:
        with loading():
            cached = hub.try_to_load_from_cache(model, file, revision=revision)
            if isinstance(cached, str):
                return Path(cached)
            size = _size(hub, model, file, revision)
            print(f"spacy-paraphrase: downloading {file}{size} of {model}", file=sys.stderr)
            return Path(hub.hf_hub_download(model, file, revision=revision, tqdm_class=_Progress))
    except Exception as error:  # The client raises its own, its HTTP library's and OS errors.
        reason = _reason(error, model, file, revision)
        raise ModelUnavailableError(
            f"Could not download {file} of '{model}' from huggingface.co: {reason}"
        ) from error


def repair_command(model: str, file: str, revision: str) -> str:
    """Return the command that replaces a cached file.

    To delete the file, or even the model's folder, would only link the same damaged bytes again.
    """
    return shlex.join(["hf", "download", model, file, "--revision", revision, "--force-download"])


def _size(hub: Any, model: str, file: str, revision: str | None) -> str:
    """Return the file's size in brackets, or nothing if the server does not tell it."""
    try:
        size = hub.get_hf_file_metadata(hub.hf_hub_url(model, file, revision=revision)).size
    except Exception:  # The download tries several times, and then reports the cause.
        return ""
    return f" ({tqdm.format_sizeof(size, 'B')})" if size else ""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _reason(error: Exception, model: str, file: str, revision: str | None) -> str:
    """Return the cause and its remedy. The client wraps most causes in a general error."""
    errors = imported("huggingface_hub.errors")
    known = {  # A gated model is a kind of missing one, so it comes first.
        errors.GatedRepoError: (
            "the model is gated. Accept its terms on its page there, then run: hf auth login"
        ),
        errors.RepositoryNotFoundError: (
            "there is no such model, or it is private. Check the name, or run: hf auth login"
        ),
        errors.RevisionNotFoundError: (
            f"it has no revision '{revision}'. Set `revision` to one of its branches or commits."
        ),
        errors.RemoteEntryNotFoundError: (
            f"it has no {file}. Name a model or revision that has config.json, tokenizer.json and "
            "one model.safetensors, or save this one to a folder in that form with transformers' "
            "save_pretrained."
        ),
        errors.HFValidationError: (
            "that is neither a folder nor a model's name. Give a path, or a name like owner/model."
        ),
        errors.OfflineModeIsEnabled: (
            f"it is not cached, and HF_HUB_OFFLINE is set. Unset that. {_OFFLINE}"
        ),
    }
    causes = list(_causes(error))
    for cause in causes:
        for kind, reason in known.items():
            if isinstance(cause, kind):
                return reason
        if isinstance(cause, errors.HfHubHTTPError):
            return _refusal(cause)
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        cache = imported("huggingface_hub.constants").HF_HUB_CACHE
        return (
            f"'{cache}' cannot be written ({error.strerror}). Make room or allow writing, or set "
            "HF_HOME to another folder."
        )
    return f"{type(causes[-1]).__name__} ({causes[-1]}). Check the connection. {_OFFLINE}"


def _refusal(error: Any) -> str:
    """Return what an HTTP status means for the user."""
    status = error.response.status_code
    if status == 429:
        return "its rate limit is reached. Wait a few minutes, or for a higher limit: hf auth login"
    if status >= 500:
        return f"the server has a fault (HTTP {status}). Try again later. {_OFFLINE}"
    said = f": {error.server_message}" if error.server_message else ""
    return (
        f"the server refuses (HTTP {status}{said}). Check HF_TOKEN and any proxy, or run: "
        "hf auth login"
    )


# On a GPU, transformers would otherwise download kernels and run them: for the layers that it has
# some for, and for the attention of a model whose config.json names a repository.
NO_REMOTE_CODE = MappingProxyType(
    {"trust_remote_code": False, "use_kernels": False, "attn_implementation": None}
)


_CONFIG, _WEIGHTS, _TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"


@contextmanager
def quiet_loading() -> Iterator[None]:
    """Hold the loading lock, and keep transformers from printing."""
    with loading():
        from transformers.utils import logging

        shown, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
        logging.disable_progress_bar()
        logging.set_verbosity_error()  # It would report the layers that we leave out.
        try:
            yield
        finally:
            logging.set_verbosity(verbosity)
            if shown:
                logging.enable_progress_bar()


@dataclass(frozen=True)
class BaseModel:
    """A model's name on huggingface.co with its revision, or a local folder."""

    name: str
    revision: str | None = None

    @property
    def _is_folder(self) -> bool:
        folder = Path(self.name).expanduser()
        return folder.is_dir() or folder.is_absolute() or self.name.startswith(".")

    def fetch(self, files: Sequence[str]) -> Path:
        """Return the folder that holds `files`. Only those are downloaded, if not cached yet."""
        if self._is_folder:
            folder = Path(self.name).expanduser()
            missing = [name for name in files if not (folder / name).is_file()]
            if missing:
                raise ModelUnavailableError(
                    f"The base model folder '{folder}' lacks {', '.join(missing)}. "
                    "Copy the missing files there, or name a model on huggingface.co."
                )
            return folder
        folders = [cached_or_downloaded(self.name, file, self.revision).parent for file in files]
        if len(set(folders)) > 1:  # The branch has moved on since the first files were cached.
            return BaseModel(self.name, folders[-1].name).fetch(files)
        return folders[0]

    def file(self, name: str) -> Path:
        """Return the path of one of the model's files, which is downloaded if need be."""
        return self.fetch([name]) / name

    def load(self, class_name: str, **settings: Any) -> Any:
        """Return the model as the transformers class of that name.

        It is in float32 however it is stored, unless `settings` has another `dtype`.
        """
        folder = self.fetch([_CONFIG, _WEIGHTS])
        self.config()  # This tells a damaged config from a model of the wrong kind.
        settings = {"dtype": torch.float32, "use_safetensors": True, **NO_REMOTE_CODE, **settings}
        with quiet_loading():
            import transformers
            from safetensors import SafetensorError

            try:
                return getattr(transformers, class_name).from_pretrained(folder, **settings)
            except (OSError, SafetensorError) as error:
                raise self.damaged(folder / _WEIGHTS, error) from error
            except (ValueError, TypeError) as error:
                reason = str(error).partition("\n")[0]
                raise ModelUnavailableError(
                    f"The base model '{self.name}' is of the wrong kind ({reason}). "
                    "Name a model of the same architecture as the component's default."
                ) from error

    def config(self) -> dict[str, Any]:
        """Return what config.json sets, read without importing transformers."""
        path = self.file(_CONFIG)
        try:
            return {k: v for k, v in json.loads(path.read_bytes()).items() if v is not None}
        except (OSError, ValueError, AttributeError) as error:
            raise self.damaged(path, error) from error

    def tokenizer(self) -> Any:
        """Return the model's tokenizer, set to cut nothing and to read a user's "</s>" as text."""
        tokenizers, path = imported("tokenizers"), self.file(_TOKENIZER)
        try:
            tokenizer = tokenizers.Tokenizer.from_file(str(path))
        except Exception as error:  # tokenizers raises the bare class.
            raise self.damaged(path, error) from error
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        return tokenizer

    def damaged(self, path: Path, error: Exception) -> ModelUnavailableError:
        """Return the error to raise for a damaged file, with the way to replace it."""
        if self._is_folder:
            remedy = "Replace it with a good copy, or fetch it again from its publisher."
        else:
            command = repair_command(self.name, path.name, path.parent.name)
            remedy = f"To fetch it again, run: {command}"
        return ModelUnavailableError(f"The base model's '{path}' is damaged ({error}). {remedy}")
