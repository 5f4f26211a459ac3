"""Finding base models: a folder that the user names, or a pinned revision on huggingface.co."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from ..errors import ModelUnavailableError


@contextmanager
def quiet_loading() -> Iterator[None]:
    from transformers.utils import logging

    shown, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()  # it would report the layers that we leave out
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if shown:
            logging.enable_progress_bar()


def _damaged(path: Path, error: Exception) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"The base model's '{path}' is damaged ({error}). Delete it and fetch it again."
    )


@dataclass(frozen=True)
class BaseModel:
    """A model's name on huggingface.co with its revision, or a local folder."""

    name: str
    revision: str | None = None

    def fetch(self, files: Sequence[str]) -> Path:
        """The folder that holds `files`, downloading those that are not cached yet."""
        folder = Path(self.name).expanduser()
        if folder.is_dir() or folder.is_absolute() or self.name.startswith("."):
            missing = [name for name in files if not (folder / name).is_file()]
            if missing:
                raise ModelUnavailableError(
                    f"The base model folder '{folder}' lacks {', '.join(missing)}. "
                    "Copy the missing files there, or name a model on huggingface.co."
                )
            return folder
        return [self._download(name) for name in files][0].parent

    def file(self, name: str) -> Path:
        return self.fetch([name]) / name

    def load(self, class_name: str, **settings: Any) -> Any:
        """The model as the transformers class of that name, in float32 however it is stored."""
        folder = self.fetch(["config.json", "model.safetensors"])

        import transformers
        from safetensors import SafetensorError

        try:
            with quiet_loading():
                return getattr(transformers, class_name).from_pretrained(
                    folder,
                    dtype=torch.float32,
                    use_safetensors=True,
                    trust_remote_code=False,
                    **settings,
                )
        except (OSError, ValueError, TypeError, SafetensorError) as error:
            raise ModelUnavailableError(
                f"The base model in '{folder}' is damaged or of the wrong kind ({error}). "
                "Delete the folder and fetch it again."
            ) from error

    def config(self) -> dict[str, Any]:
        """What config.json sets, read without importing transformers."""
        path = self.file("config.json")
        try:
            return {k: v for k, v in json.loads(path.read_bytes()).items() if v is not None}
        except (OSError, ValueError, AttributeError) as error:
            raise _damaged(path, error) from error

    def tokenizer(self) -> Any:
        """The model's tokenizer, set to cut nothing and to read a user's "</s>" as text."""
        from tokenizers import Tokenizer

        path = self.file("tokenizer.json")
        try:
            tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # tokenizers raises the bare class
            raise _damaged(path, error) from error
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        return tokenizer

    def _download(self, file: str) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from huggingface_hub.errors import RemoteEntryNotFoundError

        try:
            cached = try_to_load_from_cache(self.name, file, revision=self.revision)
            if isinstance(cached, str):
                return Path(cached)
            print(f"spacy-paraphrase: downloading {file} of {self.name}", file=sys.stderr)
            return Path(hf_hub_download(self.name, file, revision=self.revision))
        except RemoteEntryNotFoundError as error:
            raise ModelUnavailableError(
                f"'{self.name}' on huggingface.co has no {file}. Name a model or revision that has "
                "config.json, tokenizer.json and one model.safetensors, or save this one to a "
                "folder in that form with transformers' save_pretrained."
            ) from error
        except Exception as error:  # the client raises its own, its HTTP library's and OS errors
            raise ModelUnavailableError(
                f"Could not download {file} of '{self.name}' from huggingface.co "
                f"({type(error).__name__}). Check the name and the connection, and unset "
                "HF_HUB_OFFLINE. To work offline, copy the model to a folder and name it: "
                'config={"model": {"base": "path/to/folder"}}.'
            ) from error
