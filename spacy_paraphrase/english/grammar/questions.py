"""Rules that give a question another frame, which asks for the same answer."""

from collections.abc import Iterator

from ..inflection import inflect
from ..vocabulary import word_set
from .clauses import CLAUSAL, NOMINAL, QUERYING, Clause, Draft, Part, child, has_comma, phrase, trim
from .possession import ATTRIBUTES

_STRANDED = word_set("in on at from to for with of into")
_KINDS = word_set("time kind type sort")
_NEEDING_FOR = word_set("reason word term excuse substitute")


def topic(clause: Clause) -> Iterator[Draft]:
    """Front a topic: "What is the Y of X" -> "For X, what is the Y". Requests do likewise."""
    verb, span = clause.verb, clause.span
    is_what_question = span[0].lower_ == "what" and verb.lemma_ == "be"
    wanted = child(verb, "nsubj" if is_what_question else "dobj")
    if not (is_what_question or span[0].lower_ in QUERYING) or clause.is_compound:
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
        is_whole = not any(t > link for t in later) and not has_comma(clause.after(link))
        is_detachable = noun.pos_ == "NOUN" and noun.lemma_ not in _NEEDING_FOR
        if link.lower_ == "of" and any(t.pos_ in ("ADP", "VERB") for t in clause.after(link)):
            return
        if owner and owner.pos_ in NOMINAL and is_whole and is_detachable:
            yield Draft("topic", 0.55, ["for", clause.after(link), ",", clause.before(link)])
        return


def preposition(clause: Clause) -> Iterator[Draft]:
    """Strand a preposition, or the reverse: "In which box is it" -> "Which box is it in"."""
    span = clause.span
    if not clause.is_question or len(span) < 5 or clause.is_compound or has_comma(span):
        return
    if span[0].lower_ in _STRANDED and span[1].lower_ in ("which", "what"):
        is_fixed_phrase = span[2].lemma_ in word_set("way extent time order degree")
        if not is_fixed_phrase and not any(t.dep_ in CLAUSAL for t in span):
            yield Draft("preposition", 0.8, [span[1:], span[0]])
    elif span[0].lower_ in ("which", "what") and span[1].pos_ in ("NOUN", "ADJ"):
        is_phrasal = span[-1].dep_ == "prt" or span[-2].lemma_ == "look"
        if span[-1].lower_ in _STRANDED and not is_phrasal:
            yield Draft("preposition", 0.85, [span[-1], span[:-1]])


def counting(clause: Clause) -> Iterator[Draft]:
    """Reword a count: "How many X are there" -> "What is the number of X", and the reverse."""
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
    """Leave a question word in place: "How many X does Y have" -> "Y has how many X".

    Any question but one for a quantity would sound like an echo.
    """
    span, verb = clause.span, clause.verb
    auxiliary, subject = child(verb, "aux"), child(verb, "nsubj")
    if span[:2].text.lower() not in ("how many", "how much") or not auxiliary or not subject:
        return
    if auxiliary.lemma_ != "do" or not span.start + 2 < auxiliary.i < subject.i < verb.i:
        return
    if span[-1] == verb and subject.pos_ != "PRON" and not child(verb, "neg"):
        finite = inflect(verb.lemma_, auxiliary.tag_)
        parts: list[Part] = [span.doc[auxiliary.i + 1 : verb.i], finite, clause.before(auxiliary)]
        yield Draft("question frame", 0.6, parts)


def which(clause: Clause) -> Iterator[Draft]:
    """Add a relative clause: "Which X does Y" -> "Which is the X that does Y"."""
    span, verb = clause.span, clause.verb
    noun = span[0].head
    if span[0].lower_ not in ("which", "what") or span[0].dep_ != "det" or not clause.is_question:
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
