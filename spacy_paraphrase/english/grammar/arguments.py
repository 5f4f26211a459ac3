"""Rules that change the places of a verb's arguments without changing its voice."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ..inflection import inflect
from ..vocabulary import word_set
from .clauses import (
    CLAUSAL,
    NOMINAL,
    Clause,
    Draft,
    Part,
    child,
    has_comma,
    is_order_sensitive,
    is_plural,
    phrase,
    trim,
    with_closing_comma,
)

_TOUGH = word_set("hard easy difficult impossible simple tough expensive")
_RAISING = word_set("time likely unlikely able about ready going sure certain due")
_SINGLING = word_set("only first last main next sole capital author key chief")


def equative(clause: Clause) -> Iterator[Draft]:
    """Swap the sides of "be": "Rome is the capital" -> "The capital is Rome".

    Only a complement that picks out one thing can become the subject.
    """
    verb, span = clause.verb, clause.span
    left, right = child(verb, "nsubj"), child(verb, "attr")
    if (
        verb.lower_ not in word_set("is are was were")
        or not left
        or not right
        or clause.is_question
    ):
        return
    subject, other = phrase(left, span), trim(clause.after(verb))
    if clause.is_compound or left.pos_ not in ("NOUN", "PROPN") or phrase(right, span) != other:
        return
    if not subject or not other or trim(span.doc[subject.end : verb.i]):
        return
    if span[0].tag_ in ("WP", "WDT") or is_order_sensitive(subject, other):
        return
    definite = [
        p[0].lower_ == "the" or any(t.dep_ == "poss" for t in p.root.lefts)
        for p in (subject, other)
    ]
    is_value = right.pos_ in ("PROPN", "NUM") and other[0].lower_ not in ("a", "an") and definite[0]
    if not (definite[1] or is_value) or (is_plural(left) != is_plural(right) and not is_value):
        return
    is_unique = any(
        t.tag_ in ("JJS", "RBS") or t.lower_ in _SINGLING or t.lower_ == "of" for t in other
    )
    trust = 0.9 if is_unique or right.pos_ == "PROPN" else 0.65
    trust *= 0.7 if has_comma(other) else 1
    yield Draft(
        "inversion", trust, [clause.before(subject), *with_closing_comma(other), verb, subject]
    )


def _judgement(clause: Clause) -> tuple[Span, Token] | None:
    """Return the subject of a statement with "be", and the head of what it is said to be."""
    verb = clause.verb
    subject, quality = child(verb, "nsubj", "csubj"), child(verb, "acomp", "attr")
    if (
        verb.lemma_ != "be"
        or not subject
        or not quality
        or clause.is_question
        or clause.is_compound
    ):
        return None
    first = phrase(subject, clause.span)
    is_graded = any(t.lower_ in ("too", "enough") for t in quality.children)
    return (first, quality) if first and not is_graded else None


def to_it(clause: Clause) -> Iterator[Draft]:
    """Extrapose a subject: "Growing figs is easy" -> "It is easy to grow figs"."""
    if not (judgement := _judgement(clause)) or has_comma(clause.span):
        return
    (first, quality), verb, span = judgement, clause.verb, clause.span
    it: list[Part] = [clause.before(first), "it"]
    if first.root.dep_ == "csubj" and quality == span[-1] and not first.root.conjuncts:
        if first[0].tag_ == "TO":
            yield Draft("extraposition", 0.85, [*it, clause.after(first), first])
        elif first[0].tag_ == "VBG" and quality.dep_ == "acomp":
            infinitive: list[Part] = ["to", first[0].lemma_, first[1:]]
            yield Draft("extraposition", 0.85, [*it, clause.after(first), *infinitive])
    elif quality.lower_ in _TOUGH and first.root.pos_ in NOMINAL and first.end == verb.i:
        be = "was" if verb.tag_ == "VBD" else "is"
        if span[-2].tag_ == "TO" and span[-1].head == quality:
            yield Draft("extraposition", 0.85, [*it, be, clause.after(verb), first])


def from_it(clause: Clause) -> Iterator[Draft]:
    """Undo an extraposition: "It is easy to grow figs" -> "Growing figs is easy"."""
    if not (judgement := _judgement(clause)):
        return
    (it, quality), span = judgement, clause.span
    action = child(clause.verb, "xcomp", "ccomp") or child(quality, "xcomp")
    if it.text.lower() != "it" or not action or not it[0] < quality < action or action.conjuncts:
        return
    last = phrase(action, span)
    if len(last) < 3 or last.end != span.end or has_comma(last) or quality.lower_ in _RAISING:
        return
    middle = span.doc[it.end : last.start]
    predicate: list[Part] = ["is", middle[1:]] if it[0].nbor().norm_ == "'s" else [middle]
    if last[0].tag_ == "TO" and last[1] == action:
        gerund = inflect(action.lemma_, "VBG")
        yield Draft("extraposition", 0.85, [clause.before(it), gerund, last[2:], *predicate])
    elif last[0].lower_ == "that" and quality.left_edge.lower_ != "the":  # else a cleft
        yield Draft("extraposition", 0.6, [clause.before(it), last, *predicate])


def particles(clause: Clause) -> Iterator[Draft]:
    """Swap a particle and a short object: "turned off the radio" -> "turned the radio off"."""
    for verb in clause.span:
        noun = child(verb, "dobj") if verb.pos_ == "VERB" else None
        noun_phrase = phrase(noun, clause.span) if noun else None
        if (
            not noun
            or not noun_phrase
            or noun < verb
            or noun.pos_ == "PRON"
            or len(noun_phrase) > 3
        ):
            continue
        if (
            noun.n_rights
            or noun.conjuncts
            or any(t.dep_ in CLAUSAL or t.is_punct for t in noun_phrase)
        ):
            continue
        particle = child(verb, "prt")
        moved = phrase(particle, clause.span) if particle else None
        if not particle or not moved or min(moved.start, noun_phrase.start) != verb.i + 1:
            continue
        head, tail = clause.before(verb), clause.after(max(moved, noun_phrase, key=lambda p: p.end))
        if tail and (tail[0].lower_ in ("of", "out", "that") or tail[0].tag_ == "IN"):
            continue
        if moved.end != noun_phrase.start and noun_phrase.end != moved.start:
            continue
        # "On" may be a preposition, "up four flights" a path, and "keep it down" a state.
        is_literal = particle.lower_ == "on" or len(moved) > 1 or tail and tail[0].like_num
        if not is_literal and not (particle > noun and verb.lemma_ in ("keep", "leave")):
            pair = [noun_phrase, moved] if particle < noun else [moved, noun_phrase]
            yield Draft("particle", 0.85, [head, verb, *pair, tail])
