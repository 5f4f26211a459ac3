"""Rules about who has something or gets it, and guesses at which nouns can name such a one.

- The possessive: "the museum's address" and "the address of the museum".
- The dative: "gave the boy a pencil" and "gave a pencil to the boy".
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..inflection import inflect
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
    is_time,
    phrase,
    with_closing_comma,
)

_PRONOUNS = word_set(
    """i me you he him she her we us they them someone somebody everyone everybody anyone anybody
    nobody"""
)
_PEOPLE = word_set(
    """person people child kid baby boy girl son wife husband mum mom dad aunt uncle cousin niece
    nephew grandma grandpa twin friend colleague neighbour boss chief head guest host client patient
    student parent resident president agent pupil nurse judge clerk chef cook coach guard guide
    captain pilot king queen priest poet artist athlete victim witness suspect thief lady adult
    employee trainee refugee landlord expert official candidate architect critic mechanic"""
)
_GROUPS = word_set(
    """family couple team staff crew class group audience public police army jury committee board
    council government company firm bank club charity union school agency dog cat horse"""
)
_PLACES_AND_TIMES = ("GPE", "LOC", "FAC", "EVENT", "DATE", "TIME")
_AGENTIVE = re.compile(r".+[^e]er|.{3,}(?:eer|[sty]or|ist|ian|ant)|.*man")
_THINGS = word_set(
    """answer banner border center chapter character computer container corner counter cover dinner
    disaster drawer error filter folder freezer hammer heater ladder laughter letter list matter
    meter monitor motor number offer order paper plant power printer quarter restaurant river router
    sensor server shelter shower summer supper tower transfer water weather winter grant"""
)


def is_person(noun: Token) -> bool:
    """Say whether the noun probably names one or more people."""
    lemma = noun.lemma_.lower()
    if noun.pos_ == "PROPN" and lemma not in _PEOPLE:
        return noun.ent_type_ == "PERSON"
    is_agentive = noun.pos_ == "NOUN" and bool(_AGENTIVE.fullmatch(lemma)) and lemma not in _THINGS
    return noun.lower_ in _PRONOUNS or lemma in _PEOPLE or is_agentive


def can_receive(noun: Token) -> bool:
    """Say whether the noun probably names people, a body of them or a pet."""
    is_name = noun.pos_ == "PROPN" and noun.ent_type_ not in _PLACES_AND_TIMES
    return is_name or is_person(noun) or noun.lemma_.lower() in _GROUPS


# These nouns name what a thing has, and read well both with "of" and with "'s".
ATTRIBUTES = word_set(
    """name title address id price cost size population capital location age author owner
    height weight length capacity director budget rating value colour color cause purpose result"""
)
_DEFINITE = word_set("the each every my this")
# After these nouns, "of" introduces no owner.
_PARTITIVE = word_set(
    """kind sort type number amount lot rest part half majority bulk remainder pair couple group
    piece bit cup glass bottle box bag top bottom front back middle end side city town state island
    month year day case idea question fact matter use lack course sake"""
)


def to_of(clause: Clause) -> Iterator[Draft]:
    """Move an owner behind its noun: "the museum's address" -> "the address of the museum"."""
    for noun in clause.span:
        owner = child(noun, "poss") if noun.pos_ == "NOUN" else None
        if not owner or owner.pos_ not in NOMINAL or owner.ent_type_ in ("DATE", "TIME"):
            continue
        possessor = phrase(owner, clause.span)
        owned = noun.doc[possessor.end : noun.i + 1]
        if noun.conjuncts or any(t.tag_ == "CC" or t.lower_ == "own" for t in owned):
            continue
        if noun.n_rights and noun.nbor().lower_ == "of":
            continue
        is_simple = not noun.n_rights and not any(t.tag_ in ("JJS", "RBS", "CD") for t in owned)
        # A bare common noun names a kind, as in "children's books", rather than an owner.
        if len(possessor) > (1 if owner.pos_ == "PROPN" else 2) and possessor[-1].tag_ == "POS":
            # A name of one word is most often a person's, whatever its entity label.
            named = owner.ent_type_ == "PERSON" or len(possessor) == 2 and owner.ent_type_ != "GPE"
            person = named or possessor[0].tag_ == "PRP$"
            trust = 0.85 if noun.lemma_ in ATTRIBUTES else 0.7 * (RISKY if person else 1)
            trust *= 1 if is_simple else RISKY
            swapped: list[Part] = ["the", owned, "of", possessor[:-1]]
            yield Draft("genitive", trust, [clause.before(possessor), *swapped, clause.after(noun)])


def from_of(clause: Clause) -> Iterator[Draft]:
    """Move an owner before its noun: "the address of the museum" -> "the museum's address"."""
    for noun in clause.span[:-2]:
        the = noun.left_edge
        if noun.pos_ != "NOUN" or noun.lemma_ in _PARTITIVE or the.lower_ != "the":
            continue
        owner = child(noun.nbor(), "pobj") if noun.nbor().lower_ == "of" else None
        if not owner or owner.pos_ not in NOMINAL or owner.n_rights or noun.conjuncts:
            continue
        possessor = phrase(owner, clause.span)
        if not 0 < len(possessor) < 6 or owner.ent_type_ in ("DATE", "TIME", "MONEY", "PERCENT"):
            continue
        is_definite = owner.tag_ == "NNP" or possessor[0].lower_ in _DEFINITE
        if not is_definite and possessor[0].tag_ not in ("DT", "PRP$"):
            continue  # "the cost of living"
        ends_in_s = owner.text.endswith("s")
        is_simple = is_definite and noun.n_rights == 1 and len(possessor) < 4 and not ends_in_s
        trust = 0.8 * (1 if is_simple and noun.lemma_ in ATTRIBUTES else RISKY)
        mark = "'" if ends_in_s and owner.tag_ in ("NNS", "NNPS") else "'s"
        swapped: list[Part] = [possessor, mark, noun.doc[the.i + 1 : noun.i + 1]]
        yield Draft("genitive", trust, [clause.before(the), *swapped, clause.after(possessor)])


_GIVING = word_set("give send offer show lend hand sell pay bring award teach grant mail email")
_PROCURING = word_set("buy book find get make bake cook build order reserve")
# These verbs have both forms too, but other senses more often.
_ALSO_GIVING = word_set(
    """tell read write sing promise owe pass throw toss kick feed serve assign allocate issue
    forward post ship text fax wire loan rent lease leave bequeath take slip quote deal repay"""
)
_ALSO_PROCURING = word_set("pour knit sew draw paint fetch save prepare fix cut pick design print")
_MOVING = word_set("send bring mail pass throw toss kick forward post ship take write leave slip")
_MAX_FIRST_OBJECT = 7  # A phrase of more tokens cannot come before the other object.


@cache
def _lemmas() -> dict[str, str]:
    """Return the lemma of each form of these verbs. The lemmatiser gets the rarer ones wrong."""
    verbs = sorted(_GIVING | _PROCURING | _ALSO_GIVING | _ALSO_PROCURING)
    return {inflect(x, tag): x for x in verbs for tag in ("VB", "VBZ", "VBD", "VBN", "VBG")}


def _link_word(verb: Token) -> str:
    return "to" if _lemmas()[verb.lower_] in _GIVING | _ALSO_GIVING else "for"


class Dative(NamedTuple):
    """A verb with a recipient and a thing. `link` is the recipient's preposition, if it has one."""

    verb: Token
    recipient: Span
    thing: Span
    link: Token | None = None


def _two_objects(verb: Token, first: Token, span: Span) -> Dative | None:
    """Find a dative without a preposition.

    The parser labels a second object in many ways, and may hang it on the first.
    """
    if first.dep_ == "ccomp" and first.pos_ == "NOUN" and (inner := child(first, "nsubj")):
        recipient, whole = phrase(inner, span), phrase(first, span)
        thing = span.doc[recipient.end : whole.end]
    else:
        deps = ("dobj", "npadvmod", "appos", "oprd")
        later = (t for t in (*first.rights, *verb.rights) if t > first and t.dep_ in deps)
        second = next(later, None)
        if second is None or second.pos_ not in ("NOUN", "PROPN", "NUM") or is_time(second):
            return None
        thing = phrase(second, span)
        recipient = span.doc[verb.i + 1 : thing.start]
    if not thing or not recipient or recipient[-1].is_punct or recipient[-1].pos_ == "ADP":
        return None
    is_sure = first.dep_ == "dative" or can_receive(recipient.root)
    return Dative(verb, recipient, thing) if is_sure and not is_time(recipient.root) else None


def _with_link(verb: Token, first: Token, span: Span) -> Dative | None:
    """Find a dative with "to" or "for"."""
    word = _link_word(verb)
    for link in span.doc[first.i + 1 : min(first.right_edge.i + 2, span.end)]:
        if link.lower_ == word and (noun := child(link, "pobj")) and link.i + 1 < span.end:
            needs_someone = word == "for" or _lemmas()[verb.lower_] in _MOVING
            if can_receive(noun) or not (needs_someone or is_time(noun) or noun.like_num):
                return Dative(verb, phrase(noun, span), span.doc[verb.i + 1 : link.i], link)
    return None


def find_datives(span: Span) -> Iterator[Dative]:
    """Yield each verb of giving or procuring that has both a recipient and a thing."""
    for verb in (token for token in span if token.pos_ == "VERB" and token.lower_ in _lemmas()):
        first = next((t for t in verb.rights if t.i < span.end), None)
        if first is None or first.pos_ == "ADP" or first.dep_ not in ("dative", "dobj", "ccomp"):
            continue
        dative = _two_objects(verb, first, span)
        if dative is None and first.dep_ == "dobj":
            dative = _with_link(verb, first, span)
        if dative and dative.recipient and dative.thing:
            yield dative


def _is_plain(dative: Dative) -> bool:
    """Say whether the verb and the parse leave no doubt, and the thing is short."""
    verb, recipient, thing, link = dative
    is_labelled = (link or recipient.root).dep_ == "dative" and verb.lemma_ in _GIVING | _PROCURING
    is_light = len(thing) <= 5 and not any(t.dep_ in CLAUSAL or t.is_punct for t in thing)
    return is_labelled and is_light and not thing.root.conjuncts


def dative_shift(clause: Clause) -> Iterator[Draft]:
    """Give each dative its other form: "gave the boy a pen" -> "gave a pen to the boy"."""
    for dative in find_datives(clause.span):
        verb, recipient, thing, link = dative
        tail = clause.after(recipient if link else thing)
        if thing.root.pos_ == "PRON" and len(thing) == 1 and link:
            continue  # "gave the boy it"
        if len(recipient if link else thing) > _MAX_FIRST_OBJECT:
            continue
        parts: list[Part]
        if link:
            is_natural = link.lower_ == "to" and len(recipient) < 4 and thing.root.pos_ == "NOUN"
            trust, parts = 0.8, [*with_closing_comma(recipient), thing]
        else:
            is_stiff = verb.lemma_ in ("give", "show", "bring", "offer")
            is_natural = not (is_stiff and recipient.root.pos_ == "PRON")
            trust, parts = 0.9, [*with_closing_comma(thing), _link_word(verb), recipient]
        goes_on = bool(tail) and tail[0].lower_ in ("of", "out", "that")
        trust *= 1 if is_natural and _is_plain(dative) and not goes_on else RISKY
        yield Draft("dative", trust, [clause.before(verb), verb, *parts, tail])


def _follows(token: Token, *prepositions: str) -> bool:
    return token.dep_ == "pobj" and token.head.lower_ in prepositions


def _is_first_object(token: Token, output: Span) -> bool:
    """Say whether a verb leads up to the noun. The parser's labels for two objects are unsure."""
    earlier = reversed(list(output.doc[output.start : token.i]))
    governor = next((t for t in earlier if t.pos_ in ("VERB", "ADP") and t.dep_ != "amod"), None)
    return governor is not None and governor.pos_ == "VERB" and token.dep_ != "poss"


def dative_changed(source: Span, output: Span) -> bool:
    """Say whether a recipient has changed places with the thing, and lost or gained "to"."""
    kept = counterparts(source, output)
    for dative in find_datives(source):
        recipient, thing = kept.get(dative.recipient.root), kept.get(dative.thing.root)
        if recipient is None or thing is None or thing.dep_ in ("pobj", "nsubjpass"):
            continue
        if dative.link and recipient < thing and _is_first_object(recipient, output):
            return True
        if not dative.link and thing < recipient and _follows(recipient, "to", "for"):
            return True
    return False


def possessive_changed(source: Span, output: Span) -> bool:
    """Say whether an owner has gone from "'s" to "of", or the reverse."""

    def owns(token: Token) -> bool:
        return token.doc[token.i + 1 : token.i + 2].text in ("'s", "’s", "'", "’")

    return any(
        (owns(old) and not owns(new) and _follows(new, "of"))
        or (_follows(old, "of") and not owns(old) and owns(new) and new.nbor().tag_ == "POS")
        for old, new in counterparts(source, output).items()
    )
