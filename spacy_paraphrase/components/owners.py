"""Which detector a Doc belongs to, and the extension methods that ask it.

A Doc holds the detector's id: a token for the very object, and a digest of what it computes. In
a process that lacks the object, any detector with the same digest answers.

Pair Docs: two texts in `doc.spans["pair"]`, labels in `doc.cats`, and a stored verdict.
"""

from dataclasses import asdict
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..detection.labelled import STANDARDS, LabelledPair, Standard, labelled_pair
from ..detection.limits import describe
from ..errors import DataError, NoDetectorError, TextError
from ..results import Difference, Verdict
from .extensions import entries, remove, set_extension, store
from .reading import TextLike, text_of

PAIR, LABEL = "pair", "PARAPHRASE"
_CATS = {"label": LABEL} | {standard: f"{LABEL}_{standard.upper()}" for standard in STANDARDS}
_VERDICT = "spacy_paraphrase.paraphrase_verdict"


def make_pair(nlp: Language, first: TextLike, second: TextLike, label: int | None = None) -> Doc:
    """The two texts as they are, with a blank line between them."""
    sides = [nlp.make_doc(text_of(text)) for text in (first, second)]
    tokens = [*sides[0], *nlp.make_doc("\n\n"), *sides[1]]
    doc = Doc(nlp.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])
    doc.spans[PAIR] = [doc[: len(sides[0])], doc[len(sides[0]) + 1 :]]
    if label is not None:
        doc.cats[LABEL] = float(labelled_pair((first, second, label), "The pair").strict or 0)
    return doc


def labelled_doc(nlp: Language, pair: LabelledPair) -> Doc:
    """Return a pair Doc with one label, or with one for each standard if those are not the same."""
    if pair.strict == pair.loose:
        return make_pair(nlp, pair.first, pair.second, pair.strict)
    doc = make_pair(nlp, pair.first, pair.second)
    doc.cats = {_CATS[s]: float(label) for s in STANDARDS if (label := pair.label(s)) is not None}
    return doc


def is_pair(doc: Doc) -> bool:
    return PAIR in doc.spans and len(doc.spans[PAIR]) == 2


def sides_of(doc: Doc) -> tuple[Span, Span]:
    return doc.spans[PAIR][0], doc.spans[PAIR][1]


def read_labelled(doc: Doc, place: str) -> LabelledPair:
    place = f"{place} ({doc.text[:60]!r})"
    labels = {key: doc.cats[name] for key, name in _CATS.items() if name in doc.cats}
    if not is_pair(doc) or not labels:
        raise DataError(
            f"{place} is no labelled pair. It needs two spans in doc.spans['{PAIR}'], and 1 or 0 "
            f"in doc.cats['{LABEL}']. Make it with detector.make_pair(text1, text2, label)."
        )
    first, second = sides_of(doc)
    return labelled_pair({"text1": first, "text2": second, **labels}, place)


def store_verdict(doc: Doc, verdict: Verdict | None) -> None:
    remove(doc, _VERDICT)
    if verdict:
        store(doc[:], _VERDICT, **asdict(verdict))


def get_verdict(doc: Doc) -> Verdict | None:
    found = entries(doc, _VERDICT)
    if not found or found[0][1]["characters"] != doc[:].end_char:  # a joined Doc is no pair
        return None
    stored = found[0][1]
    differences = [
        Difference(d["kind"], d["message"], *(d[s] and tuple(d[s]) for s in ("first", "second")))
        for d in stored["differences"]
    ]
    fields = {name: stored[name] for name in ("score", "is_paraphrase", "smatch", "status")}
    return Verdict(**fields, differences=differences)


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
