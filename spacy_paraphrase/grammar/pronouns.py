"""Keeps a moved pronoun from coming before the noun that it stands for."""

from spacy.tokens import Span, Token

from .clauses import SUBJECTS, child, is_plural, phrase, words
from .writing import Piece

_SINGULAR, _PLURAL = words("he him his she her it its"), words("they them their")
_EXCHANGING = ("adjunct to front", "adjunct to end", "cause", "contrast")


def _antecedents(pronoun: Token, sentence: Span) -> list[Token]:
    word, verb = pronoun.lower_, pronoun.head
    if word not in _SINGULAR and word not in _PLURAL:
        return []
    empty = verb.lemma_ in ("rain", "snow") or verb.lemma_ == "be" and child(verb, "xcomp", "ccomp")
    if word == "it" and empty:
        return []
    return [
        t
        for t in sentence.doc[sentence.start : pronoun.i]
        if t.pos_ in ("NOUN", "PROPN")
        and t.dep_ not in ("compound", "npadvmod")
        and is_plural(t) == (word in _PLURAL)
    ]


def _can_exchange(pronoun: Token, noun: Span) -> bool:
    """Without a name, nothing shows that "she" is the noun: "Her coat was wet, but she left"."""
    if pronoun.lower_ in ("he", "she") and noun.root.pos_ != "PROPN":
        return False
    if pronoun.head.pos_ == "ADJ":
        return False  # "made it possible"
    return not any(t.is_punct or t.tag_.startswith("W") for t in noun) and noun[-1].pos_ != "ADV"


def _exchange(pieces: list[Piece], pronoun: int, noun: list[int]) -> list[Piece] | None:
    here = pieces.index(pronoun)
    there = pieces.index(noun[0]) if noun and noun[0] in pieces else 0
    if there <= here or pieces[there : there + len(noun)] != noun:
        return None
    return [*pieces[:here], *noun, *pieces[here + 1 : there], pronoun, *pieces[there + len(noun) :]]


def after_antecedents(sentence: Span, pieces: list[Piece], kind: str) -> list[Piece]:
    """The pieces, with an early pronoun and its noun exchanged if need be; [] if that fails.

    "Owls hunt well because they hear well" so becomes "Because owls hear well, they hunt well".
    English lets a pronoun lead in a report, and in an opening adjunct if the subject follows.
    """
    if kind == "attribution":
        return pieces
    start = sentence.start
    kept = [sentence[i] for i in pieces if isinstance(i, int)]
    for place, token in enumerate(kept):
        nouns = _antecedents(token, sentence)
        if not nouns or any(noun in kept[:place] for noun in nouns):
            continue
        subjects = [t for t in nouns if t.dep_ in SUBJECTS]
        if kind in _EXCHANGING and len(nouns) == len(subjects) == 1 and token.dep_ in SUBJECTS:
            noun = phrase(nouns[0], sentence)
            if _can_exchange(token, noun) and (
                mended := _exchange(pieces, token.i - start, [t.i - start for t in noun])
            ):
                return mended
        if kind != "adjunct to front" or not subjects:
            return []
    return pieces
