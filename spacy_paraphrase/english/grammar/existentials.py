"""Sentences with "there", which say that something exists: "There is a spider in the bath"."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ..vocabulary import word_set
from .clauses import (
    CLAUSAL,
    RISKY,
    Clause,
    Draft,
    Part,
    agreeing,
    child,
    phrase,
    trim,
    with_closing_comma,
)
from .possession import ATTRIBUTES, is_person

_WEAK_DETERMINERS = word_set(
    """a an another some any no several many much few little more less fewer enough plenty lots
    various numerous dozens hundreds thousands millions someone somebody something anyone anybody
    anything nobody nothing"""
)
_STRONG_DETERMINERS = word_set("the this that these those each every all both most")
# These name a passing state. A lasting one cannot follow: "There are many dogs friendly".
_STATES = word_set(
    """available open free vacant empty missing left wrong visible present absent ready due
    outstanding afoot awake alive asleep sick ill dead stuck loose spare pending"""
)
_BEING = word_set("exist occur happen")
_BEING_WITH = {("take", "place"), ("break", "out")}
_APPEARING = word_set("remain arise emerge appear follow come stand lie live hang")


def _determiner(noun: Span) -> Token | None:
    leading = noun.doc[noun.start : noun.root.i + 1]
    marks = (
        t
        for t in leading
        if t.lower_ in _WEAK_DETERMINERS | _STRONG_DETERMINERS or t.like_num or t.dep_ == "poss"
    )
    return next(marks, None)


def _is_indefinite(noun: Span) -> bool:
    """Say whether a phrase brings in something new: it is bare, or has "a" or a quantity."""
    if child(noun.root, "poss"):
        return False
    mark = _determiner(noun)
    return (
        noun.root.tag_ in ("NN", "NNS") if mark is None else mark.lower_ not in _STRONG_DETERMINERS
    )


def _is_counted(noun: Span) -> bool:
    return (mark := _determiner(noun)) is not None and mark.lower_ not in ("a", "an")


def _subject(clause: Clause) -> Span | None:
    noun = child(clause.verb, "nsubj", "nsubjpass")
    if noun is None or child(clause.verb, "expl", "neg") or clause.is_compound:
        return None
    subject = phrase(noun, clause.span)
    return subject if subject and subject[0].tag_[:1] != "W" else None


def _states_a_situation(verb: Token, subject: Span) -> bool:
    """Say whether what follows "be" is a place, a time, a passing state or an event."""
    if verb.lemma_ != "be":
        return verb.tag_ in ("VBG", "VBN")
    if quality := child(verb, "acomp", "attr"):
        return quality.lower_ in _STATES
    places = [t for t in (*verb.rights, *subject.root.rights) if t.dep_ in ("prep", "advmod")]
    return any(t.lower_ not in ("of", "like") for t in places) or bool(child(verb, "npadvmod"))


def with_be(clause: Clause) -> Iterator[Draft]:
    """Add "there" to a clause with "be": "A bee is in the bath" -> "There is a bee in the bath"."""
    verb, span, subject = clause.verb, clause.span, _subject(clause)
    group = [*(t for t in verb.lefts if t.dep_ in ("aux", "auxpass")), verb]
    be = next((token for token in group if token.lemma_ == "be"), None)
    if not subject or be is None or not _is_indefinite(subject):
        return
    if not _states_a_situation(verb, subject):
        return
    parts: list[Part]
    if group[0].i < subject.start:  # A question keeps its first verb in front.
        auxiliaries = span.doc[subject.end : max(subject.end, be.i + 1)]
        parts = [clause.before(subject), "there", auxiliaries, subject]
        parts.append(clause.after(auxiliaries if auxiliaries else subject))
    else:
        auxiliaries = trim(span.doc[subject.end : be.i + 1])
        parts = [clause.before(subject), "there", auxiliaries, *with_closing_comma(subject)]
        parts.append(clause.after(be))
    if verb.tag_ != "VBN":
        yield Draft("existential", 0.9, parts)
    elif be.tag_ not in ("VBZ", "VBP") or verb.lower_ in _STATES or _is_counted(subject):
        yield Draft("existential", 0.9 * RISKY, parts)  # "A dog is called a hound" is no event.


def with_verb(clause: Clause) -> Iterator[Draft]:
    """Reword a verb of happening or appearing: "A fire broke out" -> "There was a fire"."""
    verb, subject = clause.verb, _subject(clause)
    if not subject or clause.is_question or subject.end > verb.i or not _is_indefinite(subject):
        return
    if verb.tag_ == "VBG" or child(verb, "auxpass", "acomp", "oprd") or not _determiner(subject):
        return
    opening: list[Part] = [clause.before(subject), "there", trim(verb.doc[subject.end : verb.i])]
    rest = clause.after(verb)
    has_idiom = bool(rest) and (verb.lemma_, rest[0].lower_) in _BEING_WITH
    if verb.lemma_ in _BEING or has_idiom:
        be = {"VB": "be", "VBN": "been"}.get(verb.tag_) if child(verb, "aux") else None
        be = be or agreeing("be", verb.tag_ in ("VBD", "VBN"), subject.root)
        yield Draft(
            "existential", 0.85, [*opening, be, *with_closing_comma(subject), rest[has_idiom:]]
        )
    elif verb.lemma_ in _APPEARING and not child(verb, "dobj", "prt", "xcomp"):
        yield Draft("existential", 0.7, [*opening, verb, *with_closing_comma(subject), rest])
    if verb.lower_ in ("remain", "remains", "remained") and not child(verb, "aux"):
        be = agreeing("be", verb.tag_ == "VBD", subject.root)
        yield Draft("existential", 0.7, [*opening, be, *with_closing_comma(subject), "left", rest])


def with_have(clause: Clause) -> Iterator[Draft]:
    """Reword "have": "The park has a lake" -> "There is a lake in the park".

    The draft is rough, as REAP has to choose the preposition.
    """
    verb, place, noun = clause.verb, _subject(clause), child(clause.verb, "dobj")
    if verb.lemma_ not in ("have", "contain") or not place or noun is None or clause.is_question:
        return
    thing = phrase(noun, clause.span)
    is_place = place.root.pos_ != "PRON" and not is_person(place.root) and place.end == verb.i
    is_measure = noun.lemma_ in ATTRIBUTES or any(t.like_num for t in thing if t > noun)
    is_light = bool(thing) and not is_measure and not any(t.dep_ in CLAUSAL for t in thing)
    if is_place and is_light and _is_indefinite(thing) and not _is_indefinite(place):
        be = agreeing("be", verb.tag_ == "VBD", noun)
        parts: list[Part] = [clause.before(place), "there", be, thing, "in", place]
        yield Draft("existential", 0.7, [*parts, clause.after(thing)], is_rough=True)


RULES = (with_be, with_verb, with_have)


def became_existential(source: Span, output: Span) -> bool:
    """Say whether the output has more subjects "there" than the source."""
    before, after = (
        sum(token.dep_ == "expl" for token in sentence) for sentence in (source, output)
    )
    return after > before
