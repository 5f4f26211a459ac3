"""Pair Docs: two texts in `doc.spans["pair"]`, labels in `doc.cats`, and a stored verdict."""

from dataclasses import asdict

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..detection.labelled import LabelledPair, labelled_pair
from ..detection.standards import STANDARDS
from ..errors import DataError
from ..results import Difference, Verdict
from .reading import TextLike, text_of
from .storage import entries, remove, store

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
