"""Finding base models: a folder that the user names, or a pinned revision on huggingface.co."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..errors import ModelUnavailableError


@contextmanager
def without_progress_bar() -> Iterator[None]:
    from transformers.utils import logging

    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()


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

    def _download(self, file: str) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(self.name, file, revision=self.revision)
            if isinstance(cached, str):
                return Path(cached)
            print(f"spacy-paraphrase: downloading {file} of {self.name}", file=sys.stderr)
            return Path(hf_hub_download(self.name, file, revision=self.revision))
        except Exception as error:  # the client raises its own, its HTTP library's and OS errors
            raise ModelUnavailableError(
                f"Could not download {file} of '{self.name}' from huggingface.co "
                f"({type(error).__name__}). Check the name and the connection, and unset "
                "HF_HUB_OFFLINE. To work offline, copy the model to a folder and name it: "
                'config={"model": {"base": "path/to/folder"}}.'
            ) from error
