"""The two ways to name a recipient: gave the boy a pencil, gave a pencil to the boy."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..syntax.inflection import inflect
from .clauses import CLAUSAL, RISKY, Clause, Draft, Part, child, closed, phrase, words
from .freedom import is_time
from .people import can_receive

_GIVING = words("give send offer show lend hand sell pay bring award teach grant mail email")
_PROCURING = words("buy book find get make bake cook build order reserve")
# These verbs have both forms too, but other senses more often.
_ALSO_GIVING = words(
    """tell read write sing promise owe pass throw toss kick feed serve assign allocate issue
    forward post ship text fax wire loan rent lease leave bequeath take slip quote deal repay"""
)
_ALSO_PROCURING = words("pour knit sew draw paint fetch save prepare fix cut pick design print")
_MOVING = words("send bring mail pass throw toss kick forward post ship take write leave slip")
_HEAVIEST = 7  # tokens of a phrase that can come before the other


@cache
def _lemmas() -> dict[str, str]:
    """Return the lemma of each form of these verbs. The lemmatiser gets the rarer ones wrong."""
    verbs = sorted(_GIVING | _PROCURING | _ALSO_GIVING | _ALSO_PROCURING)
    return {inflect(x, tag): x for x in verbs for tag in ("VB", "VBZ", "VBD", "VBN", "VBG")}


def _link_word(verb: Token) -> str:
    return "to" if _lemmas()[verb.lower_] in _GIVING | _ALSO_GIVING else "for"


class Dative(NamedTuple):
    """`link` is the preposition before the recipient, if it has one."""

    verb: Token
    recipient: Span
    thing: Span
    link: Token | None = None


def _two_objects(verb: Token, first: Token, span: Span) -> Dative | None:
    """The parser labels a second object in many ways, and may hang it on the first."""
    if first.dep_ == "ccomp" and first.pos_ == "NOUN" and (inner := child(first, "nsubj")):
        recipient, whole = phrase(inner, span), phrase(first, span)
        thing = span.doc[recipient.end : whole.end]
    else:
        roles = ("dobj", "npadvmod", "appos", "oprd")
        later = (t for t in (*first.rights, *verb.rights) if t > first and t.dep_ in roles)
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
        found = _two_objects(verb, first, span)
        if found is None and first.dep_ == "dobj":
            found = _with_link(verb, first, span)
        if found and found.recipient and found.thing:
            yield found


def _is_plain(dative: Dative) -> bool:
    """Say whether the verb and the parse leave no doubt, and the thing is short."""
    verb, recipient, thing, link = dative
    is_labelled = (link or recipient.root).dep_ == "dative" and verb.lemma_ in _GIVING | _PROCURING
    is_light = len(thing) <= 5 and not any(t.dep_ in CLAUSAL or t.is_punct for t in thing)
    return is_labelled and is_light and not thing.root.conjuncts


def shift(clause: Clause) -> Iterator[Draft]:
    """Yield the other form of each dative."""
    for dative in find_datives(clause.span):
        verb, recipient, thing, link = dative
        tail = clause.after(recipient if link else thing)
        if thing.root.pos_ == "PRON" and len(thing) == 1 and link:
            continue  # "gave the boy it"
        if len(recipient if link else thing) > _HEAVIEST:
            continue
        parts: list[Part]
        if link:
            is_natural = link.lower_ == "to" and len(recipient) < 4 and thing.root.pos_ == "NOUN"
            trust, parts = 0.8, [*closed(recipient), thing]
        else:
            is_stiff = verb.lemma_ in ("give", "show", "bring", "offer")
            is_natural = not (is_stiff and recipient.root.pos_ == "PRON")
            trust, parts = 0.9, [*closed(thing), _link_word(verb), recipient]
        goes_on = bool(tail) and tail[0].lower_ in ("of", "out", "that")
        trust *= 1 if is_natural and _is_plain(dative) and not goes_on else RISKY
        yield Draft("dative", trust, [clause.before(verb), verb, *parts, tail])
