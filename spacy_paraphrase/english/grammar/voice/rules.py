"""Rules that turn a clause from active to passive and back, if it has an agent and a patient."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...inflection import OBJECT_CASE, SUBJECT_CASE, inflect
from ...vocabulary import word_set
from ..clauses import (
    CLAUSAL,
    FINITE,
    RISKY,
    SUBJECTS,
    Clause,
    Draft,
    Inflected,
    Part,
    agreeing,
    child,
    counterparts,
    is_negative,
    is_order_sensitive,
    is_time,
    phrase,
    trim,
    with_closing_comma,
)
from . import MEASURES, NO_PASSIVE, SELDOM_PASSIVE, is_agent

# After "by", these name a means or a manner.
_MEANS = word_set(
    """hand post mail email phone telephone fax text car bus train plane boat ship air sea road rail
    card cheque check cash default accident mistake chance design force name"""
)
_NEGATED = {"will": "won't", "can": "can't", "shall": "shan't", "am": "am not", "may": "may not"}
_GERUND_PREPOSITIONS = word_set("after before by while without despite")
_FURTHER_ARGUMENTS = ("dative", "ccomp", "xcomp", "oprd", "acomp")
_UNNAMED = word_set("someone somebody")  # A passive says as much without these.
_MAX_BEFORE_AGENT = 4  # tokens
_AGENT_LAST_TRUST = 0.55  # With this, "postponed until May by the judge" is never offered unasked.
_GOALS = word_set("to into onto from with as of off out up down back away against")


def _in_case(span: Span, forms: dict[str, str]) -> Part:
    """Return a personal pronoun in the case that `forms` gives, and any other phrase as it is."""
    return Inflected(forms[word], span[0]) if (word := span.text.lower()) in forms else span


def _moved(span: Span, forms: dict[str, str]) -> list[Part]:
    """Return a noun phrase for a place that more words follow, with a pronoun in that case."""
    return with_closing_comma(span) if len(span) > 1 else [_in_case(span, forms)]


def _form(verb: Token, tag: str) -> Inflected:
    return Inflected(inflect(verb.lemma_, tag), verb)


class _VerbGroup(NamedTuple):
    """The words between a subject and its verb, and the auxiliary that a question puts first.

    `opening` is what precedes both. `tokens` lacks "n't", which `is_contracted` stands for.
    """

    opening: Span
    tokens: list[Token]
    is_inverted: bool
    is_contracted: bool

    @property
    def auxiliaries(self) -> list[Token]:
        return [token for token in self.tokens if token.dep_ in ("aux", "auxpass")]

    @property
    def is_negated(self) -> bool:
        return self.is_contracted or any(token.dep_ == "neg" for token in self.tokens)

    @property
    def is_simple(self) -> bool:
        """Say whether it has no negation or clitic, and one auxiliary at most beside "be"."""
        auxiliaries = [token for token in self.tokens if token.dep_ == "aux"]
        return len(auxiliaries) < 2 and all(t.is_alpha for t in self.tokens) and not self.is_negated

    def with_subject(self, subject: list[Part], finite: str, rest: list[Part]) -> list[Part]:
        """Return the clause's start with another subject, finite verb and following words."""
        if self.is_contracted:
            finite = _NEGATED.get(finite, f"{finite}n't")
        finite = Inflected(finite, self.auxiliaries[0]) if self.auxiliaries else finite
        pair = [finite, *subject] if self.is_inverted else [*subject, finite]
        return [self.opening, *pair, *rest]


def _verb_group(clause: Clause, subject: Span) -> _VerbGroup | None:
    verb = clause.verb
    early = [t for t in verb.lefts if t.dep_ in ("aux", "auxpass", "neg") and t.i < subject.start]
    early = [token for token in early if token.i >= clause.span.start]
    tokens = [*early, *trim(verb.doc[subject.end : verb.i])]
    if any(token.dep_ not in ("aux", "auxpass", "neg", "advmod") for token in tokens):
        return None
    if early and (not clause.is_question or early[0].i + len(early) != subject.start):
        return None
    kept = [token for token in tokens if token.lower_ not in ("n't", "n’t")]
    opening = clause.before(early[0] if early else subject)
    return _VerbGroup(opening, kept, is_inverted=bool(early), is_contracted=kept != tokens)


def _finite(auxiliary: Token, following: Token, subject: Token) -> str:
    """Return an auxiliary in full, for a new subject. "'s" is told by the form that follows it."""
    if auxiliary.tag_ == "MD":
        return {"'d": "would", "’d": "would"}.get(auxiliary.lower_, auxiliary.norm_)
    return agreeing("be" if following.tag_ == "VBG" else "have", auxiliary.tag_ == "VBD", subject)


def _passive_start(
    group: _VerbGroup, verb: Token, subject: list[Part], patient: Token
) -> list[Part]:
    """Return what precedes the participle, or nothing if the verb has no tense."""
    first, *later = chain = [*group.auxiliaries, verb]
    is_present = not later and verb.tag_ == "VB"  # The tagger takes "farmers grow" for this.
    if first.tag_ not in FINITE and not (is_present and verb.dep_ == "ROOT"):
        return []
    rest: list[Part] = [token for token in group.tokens if token != first]
    if not later or first.lemma_ == "do":
        return group.with_subject(subject, agreeing("be", first.tag_ == "VBD", patient), rest)
    be = "be" if chain[-2].tag_ == "MD" else "being" if verb.tag_ == "VBG" else "been"
    return group.with_subject(subject, _finite(first, later[0], patient), [*rest, be])


def _acting_verb(head: Token) -> Token:
    """Return the verb after "is going to", "has to" or "needs to", or else the `head` itself."""
    verb, has_auxiliary = child(head, "xcomp"), child(head, "aux")
    is_modal = head.lower_ == "going" if has_auxiliary else head.lemma_ in ("have", "need")
    follows = verb and verb.i == head.i + 2 and head.nbor().lower_ == "to"
    return verb if verb and is_modal and follows else head


def _modal_start(group: _VerbGroup, head: Token, subject: list[Part], patient: Token) -> list[Part]:
    """Return what precedes the participle, where `head` is "going", "has" or "needs"."""
    if len(group.auxiliaries) > 1 or group.is_inverted and not group.auxiliaries:
        return []
    if not group.auxiliaries:
        finite = Inflected(agreeing(head.lemma_, head.tag_ == "VBD", patient), head)
        return [group.opening, *subject, *group.tokens, finite, "to", "be"]
    first = group.auxiliaries[0]
    rest: list[Part] = [token for token in group.tokens if token != first]
    return group.with_subject(subject, _finite(first, head, patient), [*rest, head, "to", "be"])


def _active_start(group: _VerbGroup, verb: Token, subject: list[Part], agent: Token) -> list[Part]:
    """Return the clause up to its verb."""
    first, be = group.auxiliaries[0], group.auxiliaries[-1]
    rest: list[Part] = [token for token in group.tokens if token not in (first, be)]
    if first != be:
        form = verb if be.tag_ == "VBN" else _form(verb, be.tag_)
        return group.with_subject(
            subject, _finite(first, group.auxiliaries[1], agent), [*rest, form]
        )
    is_past = be.tag_ == "VBD"
    if group.is_inverted or group.is_contracted or any(t.lower_ == "not" for t in group.tokens):
        return group.with_subject(
            subject, agreeing("do", is_past, agent), [*rest, _form(verb, "VB")]
        )
    return [group.opening, *subject, *rest, Inflected(agreeing(verb.lemma_, is_past, agent), verb)]


def _changes_sense(first: Span, second: Span, group: _VerbGroup) -> bool:
    """Say whether a negation would change its scope, or a reflexive lose its noun."""
    if any(token.lower_.endswith(("self", "selves")) for token in second):
        return True
    if group.is_negated or is_negative(first):
        return is_order_sensitive(second) or second[0].lower_ in ("a", "an") or second[0].like_num
    return False


def _needs_its_subject(clause: Clause) -> bool:
    """Say whether a phrase without a subject, such as "built in 1742", relies on the clause's."""
    verb = clause.verb
    if any(t.dep_ == "pcomp" and t.head.lower_ in _GERUND_PREPOSITIONS for t in clause.span):
        return True
    bare = (t for t in verb.children if t.dep_ == "advcl" and not child(t, *SUBJECTS))
    return any(t < verb or t.tag_ == "VBG" for t in bare)


def _is_true_object(noun: Token, noun_phrase: Span) -> bool:
    """Say whether an object can become a subject, unlike a time, a measure or a comparison."""
    is_adjective = noun.tag_ == "JJ" and not child(noun, "det")  # "the final" is a noun
    if is_adjective or noun.tag_ == "VBG" or noun.lower_ in ("bit", "lot") or is_time(noun):
        return False
    if noun.ent_type_ in ("PERCENT", "QUANTITY"):
        return False
    return not any(t.lower_ in ("less", "fewer", "than", "instead") for t in noun_phrase)


def _patient(verb: Token, span: Span) -> tuple[Token, Span] | None:
    """Return the first object's head and phrase, without a last part that may be the verb's."""
    noun = next((t for t in verb.rights if t.dep_ in ("dative", "dobj") and t.pos_ != "ADP"), None)
    if (
        noun is None
        or not (noun_phrase := phrase(noun, span))
        or not _is_true_object(noun, noun_phrase)
    ):
        return None
    loose = (t for t in noun.rights if t.dep_ == "prep" and t.lower_ not in ("of", "for", "in"))
    end = min([noun_phrase.end, *(t.left_edge.i for t in loose)])
    return noun, trim(span.doc[noun_phrase.start : end])


def _passive_trust(
    clause: Clause, agent: Span, patient_head: Token, patient: Span, group: _VerbGroup
) -> float:
    verb = clause.verb
    trust = 0.65 if len(patient) > 8 or any(t.dep_ in CLAUSAL for t in patient) else 0.85
    trust *= 0.8 if any(t.dep_ == "prep" and t.lower_ != "of" for t in patient_head.rights) else 1
    trust *= 0.8 if child(verb, "advcl") or clause.is_question and not group.is_inverted else 1
    # A habit ("owls eat mice") and a bare noun ("make money") tell of the agent, not of the object.
    indefinite = patient[0].lower_ != "the" and patient_head.pos_ == "NOUN"
    habit = indefinite and verb.tag_ in ("VBZ", "VBP")
    trust *= 0.75 if habit or len(patient) == 1 and patient_head.tag_ == "NN" else 1
    risks = [
        verb.lemma_ in SELDOM_PASSIVE or child(verb, *_FURTHER_ARGUMENTS),
        agent.root.tag_ == "PRP" or is_order_sensitive(agent, patient),
        patient_head.tag_ in ("CD", "DT") or patient_head.lower_ in ("you", "something"),
        patient_head.ent_type_ == "MONEY" or patient != phrase(patient_head, clause.span),
        not group.is_simple or group.is_inverted and group.opening,
    ]
    return trust * (RISKY if any(risks) else 1)


def _completion(clause: Clause, patient: Span) -> Span:
    """Return what stays beside the verb, as against a time or a clause, which follows the agent."""
    rest = clause.after(patient)
    for token in (*patient.root.rights, *clause.verb.rights):
        near = phrase(token, clause.span)
        is_goal = token.dep_ in ("prep", "advmod", "prt", "dative") and token.lower_ in _GOALS
        is_tied = is_goal or token.dep_ in ("dobj", "oprd", "acomp", "prt")
        if is_tied and near.start == rest.start and len(near) < 7:
            return near
    return rest[:0]


def _is_one_phrase(span: Span) -> bool:
    """Say whether a span is a preposition with its noun, and short enough to precede an agent."""
    return 1 < len(span) <= _MAX_BEFORE_AGENT and span.root == span[0] and span[0].dep_ == "prep"


def to_passive(clause: Clause) -> Iterator[Draft]:
    """Make a clause passive: "The storm broke the pier" -> "The pier was broken by the storm"."""
    head, verb, span = clause.verb, _acting_verb(clause.verb), clause.span
    agent_head, first_object = child(head, "nsubj"), _patient(verb, span)
    if not agent_head or not first_object or agent_head > verb or verb.lemma_ in NO_PASSIVE:
        return
    agent, (patient_head, patient) = phrase(agent_head, span), first_object
    action = clause._replace(verb=verb)
    if not (agent and patient) or any(
        x.is_compound or _needs_its_subject(x) for x in (clause, action)
    ):
        return
    group, particle = _verb_group(clause, agent), span.doc[verb.i + 1 : patient.start]
    if not group or _changes_sense(agent, patient, group) or any(t.dep_ != "prt" for t in particle):
        return
    asks_for_agent = clause.is_question and not group.is_inverted
    if asks_for_agent and (agent.text.lower() not in ("who", "what") or group.opening):
        return
    if clause.is_question and agent_head.lower_ in ("i", "we", "you"):
        return  # "How can I pay the bill?" asks about the agent.
    trust = _passive_trust(action, agent, patient_head, patient, group)
    trust *= 1 if verb == head else RISKY
    if asks_for_agent:  # "Who was the report written by?"
        group = group._replace(opening=agent, is_inverted=True)
    starting = _passive_start if verb == head else _modal_start
    if not (start := starting(group, head, _moved(patient, SUBJECT_CASE), patient_head)):
        return
    # The source's spelling of a regular participle is kept.
    is_regular = verb.tag_ == "VBD" and verb.lower_.endswith("ed")
    participle = verb if is_regular or verb.tag_ == "VBN" else _form(verb, "VBN")
    completion = _completion(action, patient)
    verbs, rest = [*start, participle, particle, completion], clause.after(completion or patient)
    if asks_for_agent or agent.text.lower() in _UNNAMED:
        yield Draft("passive", trust * RISKY, [*verbs, "by" * asks_for_agent, rest])
        return
    comma = "," * (len(with_closing_comma(agent)) > 1)
    by_agent: list[Part] = ["by", _in_case(agent, OBJECT_CASE), comma]
    yield Draft("passive", trust, [*verbs, *by_agent, rest])
    if _is_one_phrase(rest):
        yield Draft("passive", trust * _AGENT_LAST_TRUST, [*verbs, rest, *by_agent])


def _may_be_agent(noun: Token) -> bool:
    """Say whether the noun after "by" can be an agent, as in "by frost" and "by one of us"."""
    if noun.ent_type_ in MEASURES or is_time(noun):
        return False
    return bool(child(noun, "prep")) if noun.like_num else noun.lower_ not in _MEANS


def to_active(clause: Clause) -> Iterator[Draft]:
    """Make a clause active: "The pier was broken by the storm" -> "The storm broke the pier"."""
    verb, span = clause.verb, clause.span
    patient_head, by, be = child(verb, "nsubjpass"), child(verb, "agent"), child(verb, "auxpass")
    agent_head = child(by, "pobj") if by else None
    if (
        not (patient_head and by and be and agent_head)
        or not patient_head < verb < by
        or clause.is_compound
    ):
        return
    patient, agent = phrase(patient_head, span), phrase(agent_head, span)
    group = _verb_group(clause, patient) if patient and agent else None
    if not group or be not in group.auxiliaries or _changes_sense(patient, agent, group):
        return
    if clause.is_question and not group.is_inverted or _needs_its_subject(clause):
        return
    has_another = any(token.lower_ == "by" for token in clause.after(by))
    if has_another or not (is_agent(agent_head) or _may_be_agent(agent_head)):
        return
    promoted, demoted = _moved(agent, SUBJECT_CASE), _moved(patient, OBJECT_CASE)
    between = span.doc[verb.i + 1 : by.i]
    is_stranded = len(between) == 1 and between[0].dep_ == "prep"  # "was looked after by"
    middle = [between, *demoted] if is_stranded else [*demoted, between]
    risks = [
        clause.is_question or not group.is_simple or child(verb, "xcomp"),
        is_order_sensitive(patient, agent) or not is_agent(agent_head),
        between and (between[-1].dep_ == "prep" or between[-1].text.endswith("ly")),
    ]
    parts = [*_active_start(group, verb, promoted, agent_head), *middle, clause.after(agent)]
    yield Draft("active", 0.85 * (RISKY if any(risks) else 1), parts)


def question_to_active(clause: Clause) -> Iterator[Draft]:
    """Make a question active that the parser has read as "was" and one noun phrase.

    It often does so with a question such as "Was the post removed by them?".
    """
    be, patient_head = clause.verb, child(clause.verb, "nsubj", "attr")
    if (
        not clause.is_question
        or be.lower_ not in word_set("is are was were")
        or not patient_head
        or patient_head < be
    ):
        return
    verb = next((t for t in (*patient_head.rights, *be.rights) if t.tag_ == "VBN"), None)
    agent_head = child(by, "pobj") if verb and (by := child(verb, "agent")) else None
    if (
        not verb
        or not agent_head
        or not _may_be_agent(agent_head)
        or agent_head.head.i != verb.i + 1
    ):
        return
    agent, patient = phrase(agent_head, clause.span), be.doc[be.i + 1 : verb.i]
    do = Inflected(agreeing("do", be.tag_ == "VBD", agent_head), be)
    parts: list[Part] = [clause.before(be), do, agent, _form(verb, "VB"), patient]
    yield Draft("active", 0.85 * RISKY, [*parts, clause.after(agent)])


def _count_passives(sentence: Span) -> int:
    return sum(bool(child(token, "auxpass", "agent")) for token in sentence)


def became_passive(source: Span, output: Span) -> bool:
    """Say whether the output has more passive verbs than the source."""
    return _count_passives(output) > _count_passives(source)


def became_active(source: Span, output: Span) -> bool:
    """Say whether a passive is gone, and its agent has come before its patient."""
    kept = counterparts(source, output)
    for by in (token for token in source if token.dep_ == "agent"):
        agent, patient = child(by, "pobj"), child(by.head, "nsubjpass") or by.head.head
        if agent in kept and patient in kept and kept[agent] < kept[patient]:
            return _count_passives(output) < _count_passives(source)
    return False
