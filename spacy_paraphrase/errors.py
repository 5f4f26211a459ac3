"""The package's exceptions. Every message names the cause and the remedy."""

UPGRADE = "In a newer clone of spacy-paraphrase, run: pip install --upgrade ."


class ParaphraseError(Exception):
    """Base class of every error that the package raises on purpose."""


class SettingError(ParaphraseError, ValueError):
    """A setting or an argument is out of range."""


class OrderError(SettingError):
    """A requested word order does not fit its sentence."""


class DataError(ParaphraseError, ValueError):
    """A corpus file or a stored annotation cannot be read."""


class GraphError(DataError):
    """A graph is malformed or too large. `line` and `column` count from 1, where they are known."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line, self.column = line, column


class TextError(ParaphraseError, ValueError):
    """A text cannot be compared. `status` is what a batch would have flagged it with."""

    def __init__(self, message: str, status: str = "") -> None:
        super().__init__(message)
        self.status = status


class NoDetectorError(ParaphraseError, RuntimeError):
    """The detector of the pipeline that made a Doc is not loaded."""


class WeightsError(ParaphraseError, ValueError):
    """Trained weights are missing, damaged or meant for another model."""


class ModelUnavailableError(ParaphraseError, OSError):
    """A base model or a spaCy pipeline can be neither found nor downloaded."""


class ParaphraseWarning(UserWarning):
    """The package works, but less well than it could."""
