"""Turns round a cause and its effect, or the two sides of a contrast."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from .clauses import (
    SAYING,
    Clause,
    Draft,
    child,
    is_negative,
    is_statement,
    phrase,
    trim,
    words,
)

_LEANING = words("mine yours ours theirs hers this that")  # on the clause before
_QUALIFYING = words("only just partly mainly simply largely mostly not n't")


def _halves(clause: Clause, link: Token) -> tuple[Span, Span] | None:
    """The statements on both sides of a conjunction, if each is whole and no third is joined."""
    first, second = halves = trim(clause.before(link)), trim(clause.after(link))
    if clause.asks or not all(half and is_statement(half.root, half) for half in halves):
        return None
    if second[0].lower_ in _LEANING or second[0].lower_ == "whether":
        return None
    if any(half[-1].pos_ == "AUX" or half[-1].tag_.startswith("W") for half in halves):
        return None
    for token in (*first, *second):
        if token.lower_ in (";", ":", "but") or token.text == "so" and token.head.pos_ == "VERB":
            return None
    reports = first.root.lemma_ in SAYING and child(first.root, "ccomp")
    return None if reports or clause.verb not in (first.root, second.root) else halves


def cause(clause: Clause) -> Iterator[Draft]:
    for link in clause.span[1:-2]:
        if link.lower_ not in ("because", "so") or link.nbor().lower_ in ("of", "that"):
            continue
        if not (halves := _halves(clause, link)):
            continue
        first, second = halves
        if link.lower_ == "because" and first[-1].lower_ not in _QUALIFYING:
            yield Draft("cause", 0.7 if is_negative(first) else 0.92, [second, ",", "so", first])
        elif link.lower_ == "so" and link.nbor(-1).text == "," and second[0].pos_ != "ADV":
            comma = "," * is_negative(second)  # "not ... because" would deny the reason
            yield Draft("cause", 0.9, [second, comma, "because", first])


def contrast(clause: Clause) -> Iterator[Draft]:
    span = clause.span
    if not clause.is_main and clause.verb.dep_ == "conj":
        return  # in "A and B, but C", C is set against both
    for link in span[1:-2]:
        halves = link.lower_ in ("but", "although", "though") and _halves(clause, link)
        if not halves:
            continue
        first, second = halves
        if link.lower_ == "but" and not any(t.lower_ in ("sorry", "only", "also") for t in span):
            yield Draft("contrast", 0.7, [second, ",", "although", first])
            yield Draft("contrast", 0.93, ["although", first, ",", second])
        elif link.lower_ != "but" and first[-1].lower_ != "as":
            first = first[:-1] if first[-1].lower_ == "even" else first
            yield Draft("contrast", 0.7, [second, ",", "but", first])


def opening_conjunction(clause: Clause) -> Iterator[Draft]:
    """Although A, B: A, but B. Because A, B: A, so B."""
    span = clause.span
    if span[0].lower_ in ("although", "though", "because") and span[0].dep_ == "mark":
        opening = phrase(span[0].head, span)
        rest = trim(clause.after(opening))
        if len(opening) > 1 and opening[1].lower_ in words("he she it they his her its their"):
            return  # only a subordinate clause can look ahead to its noun
        if is_statement(span[0].head, opening[1:]) and is_statement(clause.verb, rest):
            kind, word = ("cause", "so") if span[0].lower_ == "because" else ("contrast", "but")
            yield Draft(kind, 0.95, [opening[1:], ",", word, rest])
