"""Which detector a Doc belongs to, and the extension methods that ask it.

A Doc holds the detector's id: a token for the very object, and a digest of what it computes. In
a process that lacks the object, any detector with the same digest answers.
"""

from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from spacy.tokens import Doc, Span

from ..detection.limits import describe
from ..detection.standards import Standard
from ..errors import NoDetectorError, TextError
from .pairs import get_verdict, is_pair
from .storage import entries, remove, set_extension, store

_OWNER = "spacy_paraphrase.detector"
_LOADED: WeakValueDictionary[str, Any] = WeakValueDictionary()


def _detectors() -> list[Any]:
    """Return those that exist now. Another thread may make one while the caller goes through."""
    return [detector for link in _LOADED.valuerefs() if (detector := link()) is not None]


def enrol(detector: Any, token: str = "") -> str:
    """The detector's token. A copy keeps its original's only in another process."""
    if not token or _LOADED.setdefault(token, detector) is not detector:
        token = uuid4().hex
        _LOADED[token] = detector
    return token


def claim(doc: Doc, token: str, digest: str) -> None:
    remove(doc, _OWNER)
    store(doc[:], _OWNER, id=f"{token}:{digest}")


def awaits_verdict(doc: Doc) -> bool:
    """Whether this is a pair Doc in a pipeline that compares them."""
    return is_pair(doc) and any(detector.serves(doc) for detector in _detectors())


def owner(text: Doc | Span) -> Any:
    span = text[:]
    found = [entry for start, entry in entries(span.doc, _OWNER) if start <= span.start_char]
    if not found:
        raise NoDetectorError(
            "This text has not been through a detector. Make it with nlp(text) after "
            "nlp.add_pipe('amr_paraphrase_detector'), or call detector.compare(a, b)."
        )
    token, digest = found[-1]["id"].split(":")
    alike = (detector for detector in _detectors() if detector.digest == digest)
    if (detector := _LOADED.get(token) or next(alike, None)) is None:
        raise NoDetectorError(
            "The detector of the pipeline that made this Doc is not loaded. Load that pipeline "
            "and keep a reference to it, or call detector.compare(a, b) on another."
        )
    return detector


def paraphrase_score(
    text: Doc | Span, other: str | Doc | Span, *, standard: Standard | None = None
) -> float:
    verdict = owner(text).compare(text, other, standard=standard)
    if verdict.score is None:
        raise TextError(describe(verdict.status, "One of the texts"), verdict.status)
    return verdict.score


def is_paraphrase(
    text: Doc | Span,
    other: str | Doc | Span,
    *,
    standard: Standard | None = None,
    threshold: float | None = None,
) -> bool:
    """A text that the models cannot read is a paraphrase of its equal only."""
    verdict = owner(text).compare(text, other, standard=standard, threshold=threshold)
    return bool(verdict.is_paraphrase)


def register(*, force: bool) -> None:
    for kind in (Doc, Span):
        for method in (paraphrase_score, is_paraphrase):
            set_extension(kind, method.__name__, force=force, method=method)
    set_extension(Doc, "paraphrase_verdict", force=force, getter=get_verdict)


register(force=False)
