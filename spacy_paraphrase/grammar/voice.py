"""Active to passive and back, where both the doer and the thing done to are named."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ..syntax.inflection import inflect
from .clauses import (
    CLAUSAL,
    SUBJECTS,
    Clause,
    Draft,
    Part,
    child,
    closed,
    is_bound,
    is_plural,
    phrase,
    trim,
    words,
)
from .freedom import is_time

AS_OBJECT = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
AS_SUBJECT = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
_NO_PASSIVE = words(
    """be have get want mean cost do like let become leave say lack resemble weigh fit suit need
    last equal measure total contain include hate love wish feel seem take go come fall rise gain
    lose reach miss marry meet involve comprise tell enter spend try keep turn run stay look star
    receive deserve await survive face house sleep benefit enjoy own know cease denote"""
)
_LEANING = words("after before by while without despite")
_FURTHER_ARGUMENTS = ("dative", "ccomp", "xcomp", "oprd", "acomp")
_GOALS = words("to into onto from with as of off out up down back away against")


def _recast(span: Span, forms: dict[str, str]) -> Part:
    return forms.get(span.text.lower(), span)


def agreeing(verb: str, past: bool, subject: Token) -> str:
    plural, me = is_plural(subject), subject.lower_ in ("i", "me")
    if verb == "be" and past:
        return "were" if plural else "was"
    if verb == "be" and me:
        return "am"
    return inflect(verb, "VBD" if past else "VBP" if plural or me else "VBZ")


def _passive_helpers(verb: Token, group: list[Token], subject: Token) -> list[Part]:
    """What precedes the participle, from the auxiliary and adverbs before the active verb."""
    helpers = [t for t in group if t.dep_ == "aux"]
    adverbs = [t for t in group if t.dep_ == "advmod"]
    if len(helpers) > 1 or len(helpers + adverbs) < len(group):
        return []
    finite = helpers[0] if helpers else verb
    past = finite.tag_ == "VBD"
    if finite.tag_ == "MD":
        return [finite, *adverbs, "be"] if finite.is_alpha else []
    if finite.tag_ not in ("VBD", "VBZ", "VBP"):
        return []
    if finite == verb or finite.lemma_ == "do":
        return [agreeing("be", past, subject), *adverbs]
    second = {("have", "VBN"): "been", ("be", "VBG"): "being"}.get((finite.lemma_, verb.tag_))
    return [agreeing(finite.lemma_, past, subject), *adverbs, second] if second else []


def _needs_its_subject(clause: Clause) -> bool:
    """Whether a phrase without a subject, such as "built in 1742", leans on the clause's own."""
    verb = clause.verb
    if any(t.dep_ == "pcomp" and t.head.lower_ in _LEANING for t in clause.span):
        return True
    bare = (t for t in verb.children if t.dep_ == "advcl" and not child(t, *SUBJECTS))
    return any(t < verb or t.tag_ == "VBG" for t in bare)


def _can_be_subject(done: Token, thing: Span) -> bool:
    """A time, a sum or a comparison is no true object."""
    if done.tag_ in ("CD", "DT", "VBG", "JJ") or done.lower_ in ("you", "bit", "lot"):
        return False
    if is_time(done) or done.ent_type_ in ("MONEY", "PERCENT", "QUANTITY"):
        return False
    if any(t.lower_ in ("less", "fewer", "than", "instead", "something") for t in thing):
        return False
    # The parser hangs on the object many a phrase that belongs to the verb, and must stay there.
    return not any(t.dep_ == "prep" and t.lower_ not in ("of", "for", "in") for t in done.rights)


def to_passive(clause: Clause) -> Iterator[Draft]:
    verb, span = clause.verb, clause.span
    doer, done = child(verb, "nsubj"), child(verb, "dobj")
    if not doer or not done or not doer < verb < done or verb.lemma_ in _NO_PASSIVE:
        return
    if clause.is_compound or child(verb, *_FURTHER_ARGUMENTS, "neg"):
        return
    subject, thing = phrase(doer, span), phrase(done, span)
    if not subject or not thing or is_bound(subject, thing) or not _can_be_subject(done, thing):
        return
    inverted = clause.asks and span[0].dep_ == "aux" and subject.start == span.start + 1
    if doer.tag_ == "PRP" or clause.asks and not inverted and doer.lower_ not in ("who", "what"):
        return
    if _needs_its_subject(clause):
        return
    middle, particle = span.doc[subject.end : verb.i], span.doc[verb.i + 1 : thing.start]
    be = _passive_helpers(verb, [*span[:inverted], *trim(middle)], done)
    if not be or any(t.dep_ != "prt" for t in particle):
        return
    opening = [be.pop(0)] if inverted else [clause.before(subject)]
    participle = inflect(verb.lemma_, "VBN")
    regular = verb.tag_ == "VBD" and verb.lower_.endswith("ed")  # the source's own spelling is kept
    group = [*be, verb if regular or verb.tag_ == "VBN" else participle, particle]
    agent, rest = _recast(subject, {"who": "whom"}), clause.after(thing)
    trust = 0.65 if len(thing) > 8 or any(t.dep_ in CLAUSAL for t in thing) else 0.85
    trust *= 0.8 if any(t.dep_ == "prep" and t.lower_ != "of" for t in done.rights) else 1
    trust *= 0.8 if child(verb, "advcl") or clause.asks and not inverted else 1
    # A habit ("owls eat mice") and a bare noun ("make money") tell of the doer, not of the object.
    indefinite = thing[0].lower_ != "the" and done.pos_ == "NOUN"
    habit = indefinite and verb.tag_ in ("VBZ", "VBP")
    trust *= 0.75 if habit or len(thing) == 1 and done.tag_ == "NN" else 1
    patient = closed(thing) if len(thing) > 1 else [_recast(thing, AS_SUBJECT)]
    # What completes the verb stays beside it; a time or a clause follows the agent.
    tied = next((t for t in verb.rights if t > done and t.dep_ in ("prep", "advmod", "prt")), None)
    near = phrase(tied, span) if tied else rest[:0]
    if tied and near.start == rest.start and tied.lower_ in _GOALS and len(near) < 7:
        group, rest = [*group, near], clause.after(near)
    comma = "," * (len(closed(subject)) > 1)
    yield Draft("passive", trust, [*opening, *patient, *group, "by", agent, comma, rest])


def is_doer(agent: Token) -> bool:
    """Whether what follows "by" is no means, deadline or amount: "by hand", "by May", "by 5%"."""
    bare = agent.tag_ == "NN" and not child(agent, "det", "poss", "amod")
    return not (bare or agent.ent_type_ in ("DATE", "TIME", "PERCENT", "MONEY") or agent.like_num)


def to_active(clause: Clause) -> Iterator[Draft]:
    verb, span = clause.verb, clause.span
    done, by, be = child(verb, "nsubjpass"), child(verb, "agent"), child(verb, "auxpass")
    doer = child(by, "pobj") if by else None
    if not (done and by and be and doer) or not done < be < verb < by or clause.is_compound:
        return
    thing, subject = phrase(done, span), phrase(doer, span)
    if (
        clause.asks
        or not thing
        or not subject
        or is_bound(thing, subject)
        or child(verb, "neg", "xcomp")
    ):
        return
    if not is_doer(doer) or _needs_its_subject(clause):
        return
    helpers = [t for t in verb.lefts if t.dep_ == "aux"]
    adverbs = [t for t in verb.lefts if t.dep_ == "advmod" and t > done]
    group: list[Part]
    if not helpers:
        group = [*adverbs, agreeing(verb.lemma_, be.tag_ == "VBD", doer)]
    elif len(helpers) == 1 and helpers[0].tag_ == "MD" and helpers[0].is_alpha:
        group = [helpers[0], *adverbs, verb.lemma_]
    elif len(helpers) == 1 and be.lower_ in ("been", "being"):
        helper = agreeing("have" if be.lower_ == "been" else "be", helpers[0].tag_ == "VBD", doer)
        group = [helper, *adverbs, verb if be.lower_ == "been" else inflect(verb.lemma_, "VBG")]
    else:
        return
    if len(trim(span.doc[thing.end : verb.i])) != len(helpers + adverbs) + 1:
        return
    between = span.doc[verb.i + 1 : by.i]
    if between and (between[-1].dep_ == "prep" or between[-1].text.endswith("ly")):
        return
    rest = clause.after(subject)
    agent = closed(subject) if len(subject) > 1 else [_recast(subject, AS_SUBJECT)]
    patient = closed(thing) if len(thing) > 1 else [_recast(thing, AS_OBJECT)]
    yield Draft("active", 0.85, [clause.before(thing), *agent, *group, *patient, between, rest])
