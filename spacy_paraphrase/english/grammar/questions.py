"""Other frames for a question, each of which asks for the same answer."""

from collections.abc import Iterator

from ..inflection import inflect
from .clauses import (
    CLAUSAL,
    NOMINAL,
    QUERYING,
    Clause,
    Draft,
    Part,
    child,
    has_comma,
    phrase,
    trim,
    words,
)
from .nouns import ATTRIBUTES

_STRANDED = words("in on at from to for with of into")
_KINDS = words("time kind type sort")
_NEEDING_FOR = words("reason word term excuse substitute")


def topic(clause: Clause) -> Iterator[Draft]:
    """What is the Y of X: for X, what is the Y. Commands that ask for something do likewise."""
    verb, span = clause.verb, clause.span
    asked = span[0].lower_ == "what" and verb.lemma_ == "be"
    wanted = child(verb, "nsubj" if asked else "dobj")
    if not (asked or span[0].lower_ in QUERYING) or clause.is_compound:
        return
    if not wanted or wanted < verb:
        return
    if wanted.left_edge.lower_ not in ("the", "all") or any(t.tag_ == "JJS" for t in wanted.lefts):
        return
    for link in span.doc[wanted.i + 1 : span.end - 1]:
        if link.dep_ in CLAUSAL or link.tag_.startswith("W") or link.lower_ == "with":
            return
        owner, noun = child(link, "pobj"), link.nbor(-1)
        if link.lower_ != "for" and (link.lower_ != "of" or noun.lemma_ not in ATTRIBUTES):
            continue
        # A later phrase may belong to the verb, or to what is asked for, and cannot go along.
        later = [*wanted.conjuncts, *(t for t in verb.rights if t.dep_ == "prep")]
        whole = not any(t > link for t in later) and not has_comma(clause.after(link))
        loose = noun.pos_ == "NOUN" and noun.lemma_ not in _NEEDING_FOR
        if link.lower_ == "of" and any(t.pos_ in ("ADP", "VERB") for t in clause.after(link)):
            return
        if owner and owner.pos_ in NOMINAL and whole and loose:
            yield Draft("topic", 0.55, ["for", clause.after(link), ",", clause.before(link)])
        return


def preposition(clause: Clause) -> Iterator[Draft]:
    """A preposition is stranded at the end, or brought along with its question word."""
    span = clause.span
    if not clause.asks or len(span) < 5 or clause.is_compound or has_comma(span):
        return
    if span[0].lower_ in _STRANDED and span[1].lower_ in ("which", "what"):
        timed = span[2].lemma_ in words("way extent time order degree")
        if not timed and not any(t.dep_ in CLAUSAL for t in span):
            yield Draft("preposition", 0.8, [span[1:], span[0]])
    elif span[0].lower_ in ("which", "what") and span[1].pos_ in ("NOUN", "ADJ"):
        phrasal = span[-1].dep_ == "prt" or span[-2].lemma_ == "look"
        if span[-1].lower_ in _STRANDED and not phrasal:
            yield Draft("preposition", 0.85, [span[-1], span[:-1]])


def counting(clause: Clause) -> Iterator[Draft]:
    span, verb = clause.span, clause.verb
    if span[:2].text.lower() == "how many" and len(span) > 3 and not clause.is_compound:
        counted, rest = span.doc[span.start + 2 : verb.i], clause.after(verb)
        if not counted or span[1].head.tag_ != "NNS" or any(t.pos_ == "AUX" for t in counted):
            return
        frame: list[Part] = ["what is the number of", counted]
        if verb.lower_ == "are" and rest and rest[0].lower_ == "there":
            yield Draft("question frame", 0.85, [*frame, rest[1:]])
        elif verb.tag_ in ("VBP", "VBD") and span[1].head.dep_ == "nsubj" and verb.lemma_ != "do":
            trust = 0.7 if rest and not any(t.lower_ == "there" for t in rest) else 0
            yield Draft("question frame", trust, [*frame, "that", verb, rest])
    elif span[:5].text.lower() == "what is the number of" and len(span) > 5:
        noun = child(span[4], "pobj")
        if noun and noun.tag_ == "NNS" and not any(t.dep_ in ("conj", *CLAUSAL) for t in span):
            counted = span.doc[span.start + 5 : noun.i + 1]
            if counted and counted[0].pos_ != "DET":
                yield Draft(
                    "question frame", 0.85, ["how many", counted, "are there", clause.after(noun)]
                )


def in_place(clause: Clause) -> Iterator[Draft]:
    """How many X does Y have: Y has how many X. Only a quantity avoids sounding like an echo."""
    span, verb = clause.span, clause.verb
    helper, subject = child(verb, "aux"), child(verb, "nsubj")
    if span[:2].text.lower() not in ("how many", "how much") or not helper or not subject:
        return
    if helper.lemma_ != "do" or not span.start + 2 < helper.i < subject.i < verb.i:
        return
    if span[-1] == verb and subject.pos_ != "PRON" and not child(verb, "neg"):
        finite = inflect(verb.lemma_, helper.tag_)
        parts: list[Part] = [span.doc[helper.i + 1 : verb.i], finite, clause.before(helper)]
        yield Draft("question frame", 0.6, parts)


def which(clause: Clause) -> Iterator[Draft]:
    """Which X does Y: which is the X that does Y."""
    span, verb = clause.span, clause.verb
    noun = span[0].head
    if span[0].lower_ not in ("which", "what") or span[0].dep_ != "det" or not clause.asks:
        return
    if noun.dep_ not in ("nsubj", "nsubjpass") or noun.head != verb or clause.is_compound:
        return
    asked = phrase(noun, span)
    rest = trim(clause.after(asked))
    if len(rest) < 2 or noun.tag_ not in ("NN", "NNS") or noun.lemma_ in _KINDS or has_comma(span):
        return
    subjects = sum(t.dep_.startswith("nsubj") for t in verb.children)
    if subjects > 1 or rest[0].lemma_ == "do" or rest[1].pos_ == "PRON":
        return  # the question word is the object, whatever the parse says
    be = "are" if noun.tag_ == "NNS" else "is"
    yield Draft("question frame", 0.8, [span[0], be, "the", asked[1:], "that", rest])
