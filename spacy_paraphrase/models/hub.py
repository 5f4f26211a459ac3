"""Finding base models: a folder that the user names, or a pinned revision on huggingface.co."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from ..errors import ModelUnavailableError
from ..runtime.downloads import cached_or_downloaded, repair_command
from ..runtime.loading import imported, loading
from ..runtime.safety import NO_REMOTE_CODE

_CONFIG, _WEIGHTS, _TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"


@contextmanager
def quiet_loading() -> Iterator[None]:
    """Hold the loading lock, and keep transformers from printing."""
    with loading():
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
        if len(set(folders)) > 1:  # the branch has moved on since the first files were cached
            return BaseModel(self.name, folders[-1].name).fetch(files)
        return folders[0]

    def file(self, name: str) -> Path:
        return self.fetch([name]) / name

    def load(self, class_name: str, **settings: Any) -> Any:
        """Return the model as the transformers class of that name.

        It is in float32 however it is stored, unless `settings` has another `dtype`.
        """
        folder = self.fetch([_CONFIG, _WEIGHTS])
        self.config()  # which tells a damaged config from a model of the wrong kind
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
        except Exception as error:  # tokenizers raises the bare class
            raise self.damaged(path, error) from error
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        return tokenizer

    def damaged(self, path: Path, error: Exception) -> ModelUnavailableError:
        if self._is_folder:
            remedy = "Replace it with a good copy, or fetch it again from its publisher."
        else:
            command = repair_command(self.name, path.name, path.parent.name)
            remedy = f"To fetch it again, run: {command}"
        return ModelUnavailableError(f"The base model's '{path}' is damaged ({error}). {remedy}")
