"""Active to passive and back, where both the doer and the thing done to are named."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..inflection import inflect
from .clauses import (
    CLAUSAL,
    RISKY,
    SUBJECTS,
    Clause,
    Draft,
    Inflected,
    Part,
    child,
    closed,
    is_bound,
    is_negative,
    is_plural,
    phrase,
    trim,
    words,
)
from .freedom import is_time

AS_OBJECT = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
AS_SUBJECT = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
_NO_PASSIVE = words(
    """be have get want mean cost let become lack resemble weigh fit suit last equal measure total
    contain wish feel seem go come fall rise marry comprise stay look star sleep cease"""
)
_SELDOM_PASSIVE = words(
    """do like leave say need include hate love take gain lose reach miss meet involve tell enter
    spend try keep turn run receive deserve await survive face house benefit enjoy own know
    denote"""
)
_MEANS = words(
    """hand post mail email phone telephone fax text car bus train plane boat ship air sea road rail
    card cheque check cash default accident mistake chance design force name"""
)
_NEGATED = {"will": "won't", "can": "can't", "shall": "shan't", "am": "am not", "may": "may not"}
_LEANING = words("after before by while without despite")
_FURTHER_ARGUMENTS = ("dative", "ccomp", "xcomp", "oprd", "acomp")
_GOALS = words("to into onto from with as of off out up down back away against")


def _recast(span: Span, forms: dict[str, str]) -> Part:
    return Inflected(forms[word], span[0]) if (word := span.text.lower()) in forms else span


def _form(verb: Token, tag: str) -> Inflected:
    return Inflected(inflect(verb.lemma_, tag), verb)


def agreeing(verb: str, past: bool, subject: Token) -> str:
    plural = is_plural(subject)
    me = subject.lower_ in ("i", "me") and not plural
    if verb == "be" and past:
        return "were" if plural else "was"
    if verb == "be" and me:
        return "am"
    return inflect(verb, "VBD" if past else "VBP" if plural or me else "VBZ")


class _Group(NamedTuple):
    """The words between a subject and its verb, and the auxiliary that a question puts first.

    `opening` is what precedes both. `words` lacks "n't", which `is_contracted` stands for.
    """

    opening: Span
    words: list[Token]
    is_inverted: bool
    is_contracted: bool

    @property
    def helpers(self) -> list[Token]:
        return [token for token in self.words if token.dep_ in ("aux", "auxpass")]

    @property
    def is_negated(self) -> bool:
        return self.is_contracted or any(token.dep_ == "neg" for token in self.words)

    @property
    def is_simple(self) -> bool:
        """Whether it has at most one auxiliary beside the passive's, and no negation or clitic."""
        auxiliaries = [token for token in self.words if token.dep_ == "aux"]
        return len(auxiliaries) < 2 and all(t.is_alpha for t in self.words) and not self.is_negated

    def with_subject(self, subject: list[Part], finite: str, rest: list[Part]) -> list[Part]:
        """Return the clause's start with another subject, finite verb and following words."""
        if self.is_contracted:
            finite = _NEGATED.get(finite, f"{finite}n't")
        finite = Inflected(finite, self.helpers[0]) if self.helpers else finite
        pair = [finite, *subject] if self.is_inverted else [*subject, finite]
        return [self.opening, *pair, *rest]


def _group(clause: Clause, subject: Span) -> _Group | None:
    verb = clause.verb
    early = [t for t in verb.lefts if t.dep_ in ("aux", "auxpass", "neg") and t.i < subject.start]
    early = [token for token in early if token.i >= clause.span.start]
    found = [*early, *trim(verb.doc[subject.end : verb.i])]
    if any(token.dep_ not in ("aux", "auxpass", "neg", "advmod") for token in found):
        return None
    if early and (not clause.asks or early[0].i + len(early) != subject.start):
        return None
    kept = [token for token in found if token.lower_ not in ("n't", "n’t")]
    return _Group(clause.before(early[0] if early else subject), kept, bool(early), kept != found)


def _finite(helper: Token, following: Token, subject: Token) -> str:
    """Return an auxiliary in full, for a new subject. "'s" is told by the form that follows it."""
    if helper.tag_ == "MD":
        return {"'d": "would", "’d": "would"}.get(helper.lower_, helper.norm_)
    return agreeing("be" if following.tag_ == "VBG" else "have", helper.tag_ == "VBD", subject)


def _passive_start(group: _Group, verb: Token, subject: list[Part], done: Token) -> list[Part]:
    """Return what precedes the participle, or nothing if the verb has no tense."""
    first, *later = chain = [*group.helpers, verb]
    if first.tag_ not in ("MD", "VBD", "VBZ", "VBP"):
        return []
    rest: list[Part] = [token for token in group.words if token != first]
    if not later or first.lemma_ == "do":
        return group.with_subject(subject, agreeing("be", first.tag_ == "VBD", done), rest)
    be = "be" if chain[-2].tag_ == "MD" else "being" if verb.tag_ == "VBG" else "been"
    return group.with_subject(subject, _finite(first, later[0], done), [*rest, be])


def _active_start(group: _Group, verb: Token, subject: list[Part], doer: Token) -> list[Part]:
    """Return the clause up to its verb."""
    first, be = group.helpers[0], group.helpers[-1]
    rest: list[Part] = [token for token in group.words if token not in (first, be)]
    if first != be:
        form = verb if be.tag_ == "VBN" else _form(verb, be.tag_)
        return group.with_subject(subject, _finite(first, group.helpers[1], doer), [*rest, form])
    is_past = be.tag_ == "VBD"
    if group.is_inverted or group.is_contracted or any(t.lower_ == "not" for t in group.words):
        return group.with_subject(
            subject, agreeing("do", is_past, doer), [*rest, _form(verb, "VB")]
        )
    return [group.opening, *subject, *rest, Inflected(agreeing(verb.lemma_, is_past, doer), verb)]


def _changes_sense(first: Span, second: Span, group: _Group) -> bool:
    """Say whether a negation would change its scope, or a reflexive lose its noun."""
    if any(token.lower_.endswith(("self", "selves")) for token in second):
        return True
    if group.is_negated or is_negative(first):
        return is_bound(second) or second[0].lower_ in ("a", "an") or second[0].like_num
    return False


def _needs_its_subject(clause: Clause) -> bool:
    """Whether a phrase without a subject, such as "built in 1742", leans on the clause's own."""
    verb = clause.verb
    if any(t.dep_ == "pcomp" and t.head.lower_ in _LEANING for t in clause.span):
        return True
    bare = (t for t in verb.children if t.dep_ == "advcl" and not child(t, *SUBJECTS))
    return any(t < verb or t.tag_ == "VBG" for t in bare)


def _is_true_object(done: Token, thing: Span) -> bool:
    """A time, a measure or a comparison is none."""
    if done.tag_ in ("VBG", "JJ") or done.lower_ in ("bit", "lot") or is_time(done):
        return False
    if done.ent_type_ in ("PERCENT", "QUANTITY"):
        return False
    return not any(t.lower_ in ("less", "fewer", "than", "instead") for t in thing)


def _patient(verb: Token, span: Span) -> tuple[Token, Span] | None:
    """Return the first object, less a phrase that the parser hung on it but may be the verb's."""
    done = next((t for t in verb.rights if t.dep_ in ("dative", "dobj") and t.pos_ != "ADP"), None)
    if done is None or not (thing := phrase(done, span)) or not _is_true_object(done, thing):
        return None
    loose = (t for t in done.rights if t.dep_ == "prep" and t.lower_ not in ("of", "for", "in"))
    return done, trim(span.doc[thing.start : min([thing.end, *(t.left_edge.i for t in loose)])])


def _passive_trust(clause: Clause, subject: Span, done: Token, thing: Span, group: _Group) -> float:
    verb = clause.verb
    trust = 0.65 if len(thing) > 8 or any(t.dep_ in CLAUSAL for t in thing) else 0.85
    trust *= 0.8 if any(t.dep_ == "prep" and t.lower_ != "of" for t in done.rights) else 1
    trust *= 0.8 if child(verb, "advcl") or clause.asks and not group.is_inverted else 1
    # A habit ("owls eat mice") and a bare noun ("make money") tell of the doer, not of the object.
    indefinite = thing[0].lower_ != "the" and done.pos_ == "NOUN"
    habit = indefinite and verb.tag_ in ("VBZ", "VBP")
    trust *= 0.75 if habit or len(thing) == 1 and done.tag_ == "NN" else 1
    risks = [
        verb.lemma_ in _SELDOM_PASSIVE or child(verb, *_FURTHER_ARGUMENTS),
        subject.root.tag_ == "PRP" or is_bound(subject, thing),
        done.tag_ in ("CD", "DT") or done.lower_ in ("you", "something"),
        done.ent_type_ == "MONEY" or thing != phrase(done, clause.span),
        not group.is_simple or group.is_inverted and group.opening,
    ]
    return trust * (RISKY if any(risks) else 1)


def _completion(clause: Clause, thing: Span) -> Span:
    """Return what stays beside the verb, as against a time or a clause, which follows the agent."""
    rest = clause.after(thing)
    for token in (*thing.root.rights, *clause.verb.rights):
        near = phrase(token, clause.span)
        is_goal = token.dep_ in ("prep", "advmod", "prt", "dative") and token.lower_ in _GOALS
        is_tied = is_goal or token.dep_ in ("dobj", "oprd", "acomp", "prt")
        if is_tied and near.start == rest.start and len(near) < 7:
            return near
    return rest[:0]


def to_passive(clause: Clause) -> Iterator[Draft]:
    verb, span = clause.verb, clause.span
    doer, patient = child(verb, "nsubj"), _patient(verb, span)
    if not doer or not patient or doer > verb or verb.lemma_ in _NO_PASSIVE:
        return
    subject, (done, thing) = phrase(doer, span), patient
    if clause.is_compound or not subject or not thing or _needs_its_subject(clause):
        return
    group, particle = _group(clause, subject), span.doc[verb.i + 1 : thing.start]
    if not group or _changes_sense(subject, thing, group) or any(t.dep_ != "prt" for t in particle):
        return
    if clause.asks and not group.is_inverted and doer.lower_ not in ("who", "what"):
        return
    if clause.asks and doer.lower_ in ("i", "we", "you"):
        return  # "How can I pay the bill?" asks about the doer.
    promoted = closed(thing) if len(thing) > 1 else [_recast(thing, AS_SUBJECT)]
    if not (start := _passive_start(group, verb, promoted, done)):
        return
    regular = verb.tag_ == "VBD" and verb.lower_.endswith("ed")  # the source's own spelling is kept
    participle = verb if regular or verb.tag_ == "VBN" else _form(verb, "VBN")
    near, agent = _completion(clause, thing), _recast(subject, AS_OBJECT | {"who": "whom"})
    comma = "," * (len(closed(subject)) > 1)
    parts = [*start, participle, particle, near, "by", agent, comma, clause.after(near or thing)]
    yield Draft("passive", _passive_trust(clause, subject, done, thing, group), parts)


def is_doer(agent: Token) -> bool:
    """Whether what follows "by" is no means, deadline or amount: "by hand", "by May", "by 5%"."""
    bare = agent.tag_ == "NN" and not child(agent, "det", "poss", "amod")
    return not (bare or agent.ent_type_ in ("DATE", "TIME", "PERCENT", "MONEY") or agent.like_num)


def _may_be_doer(agent: Token) -> bool:
    """A bare noun ("by frost") and a count ("by one of us") may be, unlike a known means."""
    if agent.ent_type_ in ("DATE", "TIME", "PERCENT", "MONEY") or is_time(agent):
        return False
    return bool(child(agent, "prep")) if agent.like_num else agent.lower_ not in _MEANS


def to_active(clause: Clause) -> Iterator[Draft]:
    verb, span = clause.verb, clause.span
    done, by, be = child(verb, "nsubjpass"), child(verb, "agent"), child(verb, "auxpass")
    doer = child(by, "pobj") if by else None
    if not (done and by and be and doer) or not done < verb < by or clause.is_compound:
        return
    thing, subject = phrase(done, span), phrase(doer, span)
    group = _group(clause, thing) if thing and subject else None
    if not group or be not in group.helpers or _changes_sense(thing, subject, group):
        return
    if clause.asks and not group.is_inverted or _needs_its_subject(clause):
        return
    has_another = any(token.lower_ == "by" for token in clause.after(by))
    if has_another or not (is_doer(doer) or _may_be_doer(doer)):
        return
    agent = closed(subject) if len(subject) > 1 else [_recast(subject, AS_SUBJECT)]
    patient = closed(thing) if len(thing) > 1 else [_recast(thing, AS_OBJECT)]
    between = span.doc[verb.i + 1 : by.i]
    is_stranded = len(between) == 1 and between[0].dep_ == "prep"  # "was looked after by"
    middle = [between, *patient] if is_stranded else [*patient, between]
    risks = [
        clause.asks or not group.is_simple or child(verb, "xcomp"),
        is_bound(thing, subject) or not is_doer(doer),
        between and (between[-1].dep_ == "prep" or between[-1].text.endswith("ly")),
    ]
    parts = [*_active_start(group, verb, agent, doer), *middle, clause.after(subject)]
    yield Draft("active", 0.85 * (RISKY if any(risks) else 1), parts)


def question_to_active(clause: Clause) -> Iterator[Draft]:
    """The parser often reads "Was the post removed by them?" as "was" and one noun phrase."""
    be, done = clause.verb, child(clause.verb, "nsubj", "attr")
    if not clause.asks or be.lower_ not in words("is are was were") or not done or done < be:
        return
    verb = next((t for t in (*done.rights, *be.rights) if t.tag_ == "VBN"), None)
    doer = child(by, "pobj") if verb and (by := child(verb, "agent")) else None
    if not verb or not doer or not _may_be_doer(doer) or doer.head.i != verb.i + 1:
        return
    subject, thing = phrase(doer, clause.span), be.doc[be.i + 1 : verb.i]
    do = Inflected(agreeing("do", be.tag_ == "VBD", doer), be)
    parts: list[Part] = [clause.before(be), do, subject, _form(verb, "VB"), thing]
    yield Draft("active", 0.85 * RISKY, [*parts, clause.after(subject)])
