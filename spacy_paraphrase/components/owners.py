"""The detector's extensions: a pair Doc's stored verdict, and the methods that compare texts.

Those methods must find the detector that the Doc went through, which is its owner. So a Doc holds
a token for that very object, and a digest of what it computes. In a process that lacks the object,
any detector with the same digest answers.
"""

from dataclasses import asdict
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from spacy.tokens import Doc, Span

from ..detection.labelled import Standard
from ..detection.limits import describe
from ..detection.pair_docs import is_pair
from ..errors import NoDetectorError, TextError
from ..results import Difference, Verdict
from .storage import entries, remove, set_extension, store

_VERDICT, _OWNER = "spacy_paraphrase.paraphrase_verdict", "spacy_paraphrase.detector"
_DETECTORS: WeakValueDictionary[str, Any] = WeakValueDictionary()  # The keys are their tokens.


def store_verdict(doc: Doc, verdict: Verdict | None) -> None:
    """Put a verdict on a Doc in place of any earlier one. None only removes that."""
    remove(doc, _VERDICT)
    if verdict:
        store(doc[:], _VERDICT, **asdict(verdict))


def get_verdict(doc: Doc) -> Verdict | None:
    """Return a pair Doc's stored verdict, or None if it has none."""
    verdicts = entries(doc, _VERDICT)
    if not verdicts or verdicts[0][1]["characters"] != doc[:].end_char:  # a joined Doc is no pair
        return None
    stored = verdicts[0][1]
    differences = [
        Difference(d["kind"], d["message"], *(d[s] and tuple(d[s]) for s in ("first", "second")))
        for d in stored["differences"]
    ]
    fields = {name: stored[name] for name in ("score", "is_paraphrase", "smatch", "status")}
    return Verdict(**fields, differences=differences)


def _detectors() -> list[Any]:
    """Return the detectors that exist now, as a list that other threads cannot change."""
    return [detector for link in _DETECTORS.valuerefs() if (detector := link()) is not None]


def enrol(detector: Any, token: str = "") -> str:
    """Make the detector known, and return its token.

    A copy keeps its original's `token` only in a process that lacks the original.
    """
    if not token or _DETECTORS.setdefault(token, detector) is not detector:
        token = uuid4().hex
        _DETECTORS[token] = detector
    return token


def claim(doc: Doc, token: str, digest: str) -> None:
    """Note on the Doc which detector it has been through."""
    remove(doc, _OWNER)
    store(doc[:], _OWNER, id=f"{token}:{digest}")


def awaits_verdict(doc: Doc) -> bool:
    """Return whether this is a pair Doc in a pipeline that has a detector."""
    return is_pair(doc) and any(detector.serves(doc) for detector in _detectors())


def owner(text: Doc | Span) -> Any:
    """Return the detector that a text has been through, or raise a NoDetectorError."""
    span = text[:]
    claims = [entry for start, entry in entries(span.doc, _OWNER) if start <= span.start_char]
    if not claims:
        raise NoDetectorError(
            "This text has not been through a detector. Make it with nlp(text) after "
            "nlp.add_pipe('amr_paraphrase_detector'), or call detector.compare(a, b)."
        )
    token, digest = claims[-1]["id"].split(":")
    alike = (detector for detector in _detectors() if detector.digest == digest)
    if (detector := _DETECTORS.get(token) or next(alike, None)) is None:
        raise NoDetectorError(
            "The detector of the pipeline that made this Doc is not loaded. Load that pipeline "
            "and keep a reference to it, or call detector.compare(a, b) on another."
        )
    return detector


def paraphrase_score(
    text: Doc | Span, other: str | Doc | Span, *, standard: Standard | None = None
) -> float:
    """Return the probability that two texts mean the same, or raise a TextError."""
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
    """Return whether two texts mean the same. An unreadable one matches only its equal."""
    verdict = owner(text).compare(text, other, standard=standard, threshold=threshold)
    return bool(verdict.is_paraphrase)


def register(*, force: bool) -> None:
    """Set the extensions. Without `force`, someone else's of the same name stay."""
    for kind in (Doc, Span):
        for method in (paraphrase_score, is_paraphrase):
            set_extension(kind, method.__name__, force=force, method=method)
    set_extension(Doc, "paraphrase_verdict", force=force, getter=get_verdict)


register(force=False)
