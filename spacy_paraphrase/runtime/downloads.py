"""Downloading one file of a model from huggingface.co, and saying why that failed."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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
    """The hub's own bar is hidden in a log, and whenever transformers is told to be quiet."""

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
    except Exception as error:  # the client raises its own, its HTTP library's and OS errors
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
    except Exception:  # the download tries several times, and then reports the cause
        return ""
    return f" ({tqdm.format_sizeof(size, 'B')})" if size else ""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _reason(error: Exception, model: str, file: str, revision: str | None) -> str:
    """Return the cause and its remedy. The client wraps most causes in a general error."""
    errors = imported("huggingface_hub.errors")
    known = {  # a gated model is a kind of missing one, so it comes first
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
