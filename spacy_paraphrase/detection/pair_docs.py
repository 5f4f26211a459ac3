"""Pair Docs, the form in which a pair of texts goes through `nlp.pipe` and `spacy train`.

A pair Doc has its two texts in `doc.spans["pair"]`, and its labels in `doc.cats`.
"""

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import DataError, TextError
from .labelled import STANDARDS, LabelledPair, labelled_pair
from .limits import describe
from .reader import TextLike

PAIR, LABEL = "pair", "PARAPHRASE"
_CATS = {"label": LABEL} | {standard: f"{LABEL}_{standard.upper()}" for standard in STANDARDS}


def _text_of(text: TextLike) -> str:
    if not isinstance(text, TextLike):
        raise TextError(describe("invalid", f"{text!r:.40}"), "invalid")
    return text if isinstance(text, str) else text.text


def make_pair(nlp: Language, first: TextLike, second: TextLike, label: int | None = None) -> Doc:
    """Return a pair Doc of the two texts as they are, with a blank line between them."""
    sides = [nlp.make_doc(_text_of(text)) for text in (first, second)]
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
    """Return whether the Doc is a pair Doc."""
    return PAIR in doc.spans and len(doc.spans[PAIR]) == 2


def sides_of(doc: Doc) -> tuple[Span, Span]:
    """Return a pair Doc's two texts."""
    return doc.spans[PAIR][0], doc.spans[PAIR][1]


def read_labelled(doc: Doc, place: str) -> LabelledPair:
    """Return a pair Doc's texts and labels, or raise a DataError that names its `place`."""
    place = f"{place} ({doc.text[:60]!r})"
    labels = {key: doc.cats[name] for key, name in _CATS.items() if name in doc.cats}
    if not is_pair(doc) or not labels:
        raise DataError(
            f"{place} is no labelled pair. It needs two spans in doc.spans['{PAIR}'], and 1 or 0 "
            f"in doc.cats['{LABEL}']. Make it with detector.make_pair(text1, text2, label)."
        )
    first, second = sides_of(doc)
    return labelled_pair({"text1": first, "text2": second, **labels}, place)
