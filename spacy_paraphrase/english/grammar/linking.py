"""Rules that turn two linked clauses round: a cause and its effect, a contrast, or a report.

In a report such as "The coach said that it was wet", the source is "the coach said".
"""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ..vocabulary import word_set
from .clauses import (
    SAYING,
    SUBJECTS,
    Clause,
    Draft,
    Part,
    child,
    has_comma,
    is_negative,
    is_statement,
    phrase,
    trim,
    with_closing_comma,
)

_ANAPHORS = word_set("mine yours ours theirs hers this that")  # These need the clause before.
_QUALIFYING = word_set("only just partly mainly simply largely mostly not n't")


def _halves(clause: Clause, link: Token) -> tuple[Span, Span] | None:
    """Return the statements on both sides of a conjunction, if each is whole and has no third."""
    first, second = halves = trim(clause.before(link)), trim(clause.after(link))
    if clause.is_question or not all(half and is_statement(half.root, half) for half in halves):
        return None
    if second[0].lower_ in _ANAPHORS or second[0].lower_ == "whether":
        return None
    if any(half[-1].pos_ == "AUX" or half[-1].tag_.startswith("W") for half in halves):
        return None
    for token in (*first, *second):
        if token.lower_ in (";", ":", "but") or token.text == "so" and token.head.pos_ == "VERB":
            return None
    reports = first.root.lemma_ in SAYING and child(first.root, "ccomp")
    return None if reports or clause.verb not in (first.root, second.root) else halves


def cause(clause: Clause) -> Iterator[Draft]:
    """Swap a cause and its effect: "A because B" -> "B, so A", and the reverse."""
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
    """Reword a contrast: "A, but B" -> "Although A, B", and "A, although B" -> "B, but A"."""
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
    """Move a conjunction to the middle: "Although A, B" -> "A, but B"."""
    span = clause.span
    if span[0].lower_ in ("although", "though", "because") and span[0].dep_ == "mark":
        opening = phrase(span[0].head, span)
        rest = trim(clause.after(opening))
        if len(opening) > 1 and opening[1].lower_ in word_set("he she it they his her its their"):
            return  # only a subordinate clause can look ahead to its noun
        if is_statement(span[0].head, opening[1:]) and is_statement(clause.verb, rest):
            kind, word = ("cause", "so") if span[0].lower_ == "because" else ("contrast", "but")
            yield Draft(kind, 0.95, [opening[1:], ",", word, rest])


_QUOTES = ('"', "“", "”")
_SPOKEN = word_set("say report announce state write")
_URGING = word_set("advise appeal ask call promise urge")


def _runs_on(said: Token) -> bool:
    """Say whether the parser has put "added" inside S in "X said that S and added that T"."""
    return any(t.lemma_ in SAYING | _URGING and not child(t, *SUBJECTS) for t in said.conjuncts)


def source_to_end(clause: Clause) -> Iterator[Draft]:
    """Move the source of a report to the end: "X said that S" -> "S, X said"."""
    verb, span = clause.verb, clause.span
    said, speaker = child(verb, "ccomp"), child(verb, "nsubj")
    if (
        not said
        or not speaker
        or clause.is_question
        or not clause.is_main
        or not speaker < verb < said
    ):
        return
    if speaker.left_edge.i != span.start:
        return
    quote = next((t for t in clause.after(verb) if t.text in _QUOTES), None)
    if quote and quote.nbor(-1).text in ",:" and span[-1].text in _QUOTES:
        source, inner = span.doc[span.start : quote.i - 1], span.doc[quote.i : span.end - 1]
        if inner and inner[-1].text == "." and not any(t.text in _QUOTES for t in inner[1:]):
            yield Draft("attribution", 0.95, [inner, ",", span[-1], source])
        return
    start = phrase(said, span).start
    source, report = trim(span.doc[span.start : start]), span.doc[start : span.end]
    if verb.lemma_ not in SAYING or clause.is_compound or is_negative(source) or start <= verb.i:
        return
    report = trim(report[1:]) if report[0].lower_ == "that" and report[0].dep_ == "mark" else report
    if not is_statement(said, report) or report[0].lower_ in word_set("if whether how why what"):
        return
    if child(verb, "advcl", "xcomp") or any(
        t.lower_ == "that" and t.nbor(-1).dep_ == "cc" for t in report
    ):
        return
    if any(t.tag_ in ("MD", "TO") for t in verb.lefts) or source[-1].is_punct:
        return
    if _runs_on(said) or said.tag_ == "VBG" and not child(said, "aux"):
        return
    awkward = verb.lemma_ in ("find", "show") or report[0].lower_ in word_set("he she it they")
    yield Draft("attribution", 0.65 if awkward else 0.88, [report, ",", source])
    plain = source[-1] == verb and source[:-1] == phrase(speaker, span)
    if plain and verb.lemma_ in _SPOKEN and speaker.pos_ != "PRON":
        yield Draft("according to", 0.85, [report, ",", "according to", source[:-1]])


def source_to_front(clause: Clause) -> Iterator[Draft]:
    """Move the source of a report to the front: "S, X said" -> "X said that S"."""
    verb, span = clause.verb, clause.span
    speaker, said = child(verb, "nsubj"), child(verb, "ccomp")
    if verb.lemma_ not in SAYING or not speaker or not said or said > verb or clause.is_question:
        return
    who = phrase(speaker, span)
    start = min(who.start, verb.i)
    report = span.doc[span.start : start]
    if len(report) < 3 or "," not in (report[-1].text, report[-2].text) or child(verb, "conj"):
        return
    if speaker > verb:
        source: list[Part] = [*with_closing_comma(clause.after(verb)), verb]
    else:
        source = [span.doc[start : span.end]]
    if child(verb, "advcl") and (speaker > verb or has_comma(clause.after(verb))):
        return
    if any(t.text in _QUOTES for t in span.doc[start : span.end]):
        return
    if who and who[0].lower_ in ("its", "their"):
        return  # the owner is named in the report
    if report[0].text in _QUOTES and report[-1].text in _QUOTES:
        yield Draft("attribution", 0.95, [*source, ",", report])
    elif report[0].dep_ != "cc":
        yield Draft("attribution", 0.92, [*source, "that", trim(report)])
        plain = span[-1] == verb and who.end == verb.i
        if plain and verb.lemma_ in _SPOKEN and speaker.pos_ != "PRON":
            yield Draft("according to", 0.9, ["according to", who, ",", trim(report)])


def source_from_middle(clause: Clause) -> Iterator[Draft]:
    """Move a source that stands between commas to either end."""
    for verb in clause.verb.children:
        if verb.dep_ != "parataxis" or verb.lemma_ not in SAYING or clause.is_question:
            continue
        source = phrase(verb, clause.span)
        before, after = clause.before(source), clause.after(source)
        if len(source) < 2 or source[-1] != verb or not before or not after or verb > clause.verb:
            continue
        if before[-1].text == after[0].text == ",":
            subject = child(clause.verb, *SUBJECTS)
            report: list[Part] = [trim(before), "," * bool(subject and subject > verb), trim(after)]
            yield Draft("attribution", 0.9, [source, "that", *report])
            yield Draft("attribution", 0.9, [*report, ",", source])
