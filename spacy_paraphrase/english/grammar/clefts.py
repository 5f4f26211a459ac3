"""Clefts, which single out one phrase: "It was Ann who called", "What we need is time"."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ..vocabulary import word_set
from .clauses import (
    CLAUSAL,
    NOMINAL,
    RISKY,
    Clause,
    Draft,
    Part,
    child,
    counterparts,
    has_comma,
    is_negative,
    is_time,
    phrase,
    trim,
    with_closing_comma,
)
from .possession import can_receive, is_person

_QUANTIFIERS = word_set(
    "all any each every some many most several both someone something everyone everything"
)
_SETTING = word_set("in at on during after before")
_LIGHT = word_set("be have do make take get give")


def _can_be_focus(noun: Span) -> bool:
    """Say whether a cleft can single the phrase out, unlike "everyone" and "nobody"."""
    return bool(noun) and noun[0].lower_ not in _QUANTIFIERS and not is_negative(noun[:1])


def _statement(clause: Clause) -> tuple[Span, str] | None:
    """Return the subject of a plain statement, and the form of "be" for its tense."""
    verb, subject = clause.verb, child(clause.verb, "nsubj", "nsubjpass")
    if clause.is_question or clause.is_spliced or subject is None or subject > verb:
        return None
    is_asked = not clause.is_main and verb.sent[0].tag_.startswith("W")
    if is_asked or verb.lemma_ == "be" and child(verb, "attr", "ccomp", "xcomp"):
        return None
    if any(child(other, "nsubj", "nsubjpass") for other in verb.conjuncts) and clause.is_compound:
        return None
    if subject.lower_ == "it" and verb.lemma_ == "be" or not phrase(subject, clause.span):
        return None
    finite = child(verb, "aux", "auxpass") or verb
    is_past = finite.tag_ in ("VBD", "VBN")
    return phrase(subject, clause.span), "was" if is_past else "is"


def on_subject(clause: Clause) -> Iterator[Draft]:
    """Single out the subject: "Ann called" -> "It was Ann who called"."""
    if not (statement := _statement(clause)) or not _can_be_focus(statement[0]):
        return
    subject, be = statement
    is_pronoun = subject.root.tag_ == "PRP"  # "I think" and "I would like" are mere frames.
    if subject.text.lower() != "it" and not (is_pronoun and child(clause.verb, "ccomp", "xcomp")):
        link = "who" if is_person(subject.root) else "that"
        parts = ["it", be, *with_closing_comma(subject), link, trim(clause.after(subject))]
        trust = 0.8 * RISKY if is_pronoun else 0.9
        yield Draft("cleft", trust, [clause.before(subject), *parts])


def _final_phrases(clause: Clause) -> Iterator[tuple[Token, Span]]:
    """Yield the phrases after the verb that belong to it, or to its adjective."""
    quality = child(clause.verb, "acomp")
    for token in (*clause.verb.rights, *(quality.rights if quality else ())):
        if (whole := phrase(token, clause.span)) and not has_comma(whole):
            yield token, whole


def on_complement(clause: Clause) -> Iterator[Draft]:
    """Single out a later phrase: "We need time" -> "What we need is time"."""
    if not (statement := _statement(clause)) or clause.is_compound or is_negative(clause.span):
        return
    subject, be = statement
    opening, trust = clause.before(subject), 0.85 if subject.root.tag_ == "PRP" else 0.6
    for token, whole in _final_phrases(clause):
        noun = child(token, "pobj") if token.dep_ == "prep" else token
        if noun is None or noun.pos_ not in (*NOMINAL, "NUM"):
            continue
        is_setting = token.lower_ in _SETTING or token.dep_ == "npadvmod" and is_time(token)
        focus = whole if is_setting else phrase(noun, clause.span)
        after = clause.after(focus)
        rest: list[Part] = [whole.doc[subject.start : focus.start], after]
        if not _can_be_focus(focus) or any(t.dep_ in CLAUSAL for t in after):
            continue
        if is_setting:
            yield Draft("cleft", 0.8, [opening, "it", be, focus, "that", *rest])
        elif token.dep_ == "prep" or token.dep_ == "dobj" and clause.verb.lemma_ not in _LIGHT:
            if focus[0].lower_ == "the" or can_receive(noun):
                yield Draft("cleft", trust, [opening, "it", be, focus, "that", *rest])
            if not can_receive(noun) and noun.pos_ == "NOUN":
                yield Draft("cleft", trust, [opening, "what", *rest, be, focus])


RULES = (on_subject, on_complement)


def _is_cleft(be: Token, known: set[Token]) -> bool:
    """Say whether this "be" heads a cleft.

    The focus must be among the source's `known` words, unlike in "It is a fact that".
    """
    later = be.doc[be.i + 1 :]
    subject = child(be, "nsubj", "csubj")
    if subject is not None and subject.left_edge.lower_ == "what":
        return subject.pos_ in ("VERB", "AUX", "ADJ") and not known.isdisjoint(later)
    links = [t for t in later[1:] if t.lower_ in ("that", "who", "which") and t.dep_ != "det"]
    if subject is None or subject.lower_ != "it" or not links:
        return False
    is_judgement = child(be, "acomp") and later[0].pos_ in ("ADJ", "ADV")
    return not is_judgement and not known.isdisjoint(be.doc[be.i + 1 : links[0].i])


def became_cleft(source: Span, output: Span) -> bool:
    """Say whether the output has more clefts than the source."""

    def count(sentence: Span, known: set[Token]) -> int:
        return sum(token.lemma_ == "be" and _is_cleft(token, known) for token in sentence)

    return count(output, set(counterparts(source, output).values())) > count(source, set(source))
