"""A sentence with its passive clauses made active, as a parsed text for the AMR parser to read.

AMR has no voice, but a network's choice between two near senses or roles sways with the word order.
Reading both voices as one makes their graphs agree. Unlike a paraphrase, this text is never shown,
and its quantifiers may change places, because AMR has no scope either.
"""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...inflection import OBJECT_CASE, SUBJECT_CASE, finite_form, finite_tag, inflect
from ..clauses import SUBJECTS, TENSED, agreement_of, child, is_time
from . import is_agent

_VERB_GROUP_DEPS = {"aux", "auxpass", "neg", "advmod"}  # These may part a subject from its verb.


class _Passive(NamedTuple):
    verb: Token
    patient: Span
    be: Token
    by: Token
    agent: Span


class _Word(NamedTuple):
    """A token of the source with what it becomes. `head` counts as `token.i` does."""

    token: Token
    text: str
    tag: str
    lemma: str
    dep: str
    head: int

    @classmethod
    def of(cls, token: Token) -> "_Word":
        return cls(token, token.text, token.tag_, token.lemma_, token.dep_, token.head.i)

    def cased(self, change: Callable[[str], str]) -> "_Word":
        """Change a function word's letter case. A name stays, as the graph copies its spelling."""
        named = self.token.ent_type_ not in ("", "CARDINAL") or self.token.shape_.startswith("XX")
        if self.tag in ("DT", "PRP", "PRP$", "CD") and not named and self.text != "I":
            return self._replace(text=change(self.text))
        return self

    def verb(self, lemma: str, tag: str, text: str = "") -> "_Word":
        """Return the word as an active verb with this lemma and tag."""
        dep = self.dep.removesuffix("pass")
        return self._replace(text=text or inflect(lemma, tag), tag=tag, lemma=lemma, dep=dep)


def _plain_phrase(token: Token) -> Span | None:
    """Return the token's phrase, if it is unbroken and has no punctuation to mend."""
    span = token.doc[token.left_edge.i : token.right_edge.i + 1]
    broken = len(span) != len(list(token.subtree))
    return None if broken or any(t.is_punct and t.text != "-" for t in span) else span


def _shares_its_subject(verb: Token) -> bool:
    joined = (t for t in verb.children if t.dep_ in ("conj", "advcl", "xcomp", "oprd"))
    return any(not child(t, *SUBJECTS) for t in joined)


def _may_refer_back(agent: Span) -> bool:
    """Say whether the agent has a pronoun, which in "His dog bit John" would not mean John."""
    pronouns = (
        t for t in agent if t.tag_.startswith("PRP") and t.lower_ not in ("my", "our", "your")
    )
    return any(len(agent) > 1 or "sel" in t.lower_ for t in pronouns)  # "-self", "-selves"


def _has_a_doubtful_end(agent: Span) -> bool:
    """Say whether the parse may take in too much ("by a truck in the park"), or too little."""
    tail, following = agent.doc[agent.root.i + 1 : agent.end], agent.doc[agent.end : agent.end + 1]
    if any(t.tag_.startswith("NN") and not is_time(t) for t in following):
        return True
    return any(t.dep_ in ("prep", "acl", "advmod") and t.lower_ != "of" for t in tail)


def _passives(sentence: Span) -> Iterator[_Passive]:
    # Only a parsed token may be asked for its children: on others spaCy can read stray memory.
    for by in (token for token in sentence if token.dep_ == "agent"):
        verb, agent_head = by.head, child(by, "pobj")
        patient_head, be = child(verb, "nsubjpass"), child(verb, "auxpass")
        if not (patient_head and be and agent_head) or be.lemma_ != "be" or verb.tag_ != "VBN":
            continue
        patient, agent = _plain_phrase(patient_head), _plain_phrase(agent_head)
        if not patient or not agent or not patient_head < be < verb < by or agent.start != by.i + 1:
            continue
        between = verb.doc[patient.end : verb.i]
        if (
            sentence.start <= patient.start < agent.end <= sentence.end
            and all(t.head == verb and t.dep_ in _VERB_GROUP_DEPS for t in between)
            and not any(t.tag_.startswith("W") for t in (*patient, *agent))
            and not _may_refer_back(agent)
            and is_agent(agent_head)
            and not _has_a_doubtful_end(agent)
            and not _shares_its_subject(verb)
        ):
            yield _Passive(verb, patient, be, by, agent)


def _verb_group(passive: _Passive) -> list[_Word]:
    """Return the auxiliaries, adverbs and verb: "has not been seen" gives "has not seen"."""
    verb, be, agreement = passive.verb, passive.be, agreement_of(passive.agent.root)
    group = {t.i: _Word.of(t) for t in verb.doc[passive.patient.end : verb.i + 1]}
    finite, tag = child(verb, "aux") or be, be.tag_
    if finite.i in group and finite.tag_ in TENSED:  # A question's stays in front, unchanged.
        auxiliary, is_past = "do" if finite == be else finite.lemma_, finite.tag_ == "VBD"
        agreed, form = finite_tag(is_past, agreement), finite_form(auxiliary, is_past, agreement)
        group[finite.i] = group[finite.i].verb(auxiliary, agreed, form)
        if finite == be:
            tag = "VB" if child(verb, "neg") and not _says_never(verb) else agreed
    if finite != be or tag != "VB":
        del group[be.i]
    keeps_spelling = tag == "VBN" or tag == "VBD" and verb.lower_.endswith("ed")
    group[verb.i] = group[verb.i].verb(verb.lemma_, tag, verb.text if keeps_spelling else "")
    return list(group.values())


def _says_never(verb: Token) -> bool:
    return any(t.lower_ == "never" for t in verb.lefts)


def _in_case(span: Span, forms: dict[str, str], dep: str, verb: Token) -> list[_Word]:
    words = [_Word.of(token) for token in span]
    root = span.root.i - span.start
    text = forms.get(span.text.lower(), words[root].text)
    words[root] = words[root]._replace(text=text, dep=dep, head=verb.i)
    return words


def _active(passive: _Passive) -> list[_Word]:
    """Return the words that take the place of the tokens from the patient to the agent."""
    verb, patient, _, by, agent = passive
    after = [_Word.of(token) for token in verb.doc[verb.i + 1 : by.i]]
    particle = int(bool(after) and after[0].dep == "prt")
    promoted = _in_case(agent, SUBJECT_CASE, "nsubj", verb)
    demoted = _in_case(patient, OBJECT_CASE, "dobj", verb)
    if patient[0].is_sent_start:
        promoted[0], demoted[0] = promoted[0].cased(str.capitalize), demoted[0].cased(str.lower)
    return [*promoted, *_verb_group(passive), *after[:particle], *demoted, *after[particle:]]


def in_active_voice(sentence: Span, locatives: Collection[int] = ()) -> tuple[Span, list[int]]:
    """Return the sentence to read, and each of its tokens' places in the given one.

    `locatives` has the index in the Doc of each "by" that leads to a place, and to no agent.
    """
    start, words = sentence.start, list[_Word]()
    spaces = {token.i: bool(token.whitespace_) for token in sentence}
    for passive in _passives(sentence):
        if passive.patient.start >= start and passive.by.i not in locatives:
            words += map(_Word.of, sentence.doc[start : passive.patient.start])
            words += _active(passive)
            start = passive.agent.end
            spaces[start - 1], spaces[words[-1].token.i] = True, spaces[start - 1]
    if not words:
        return sentence, list(range(len(sentence)))
    words += map(_Word.of, sentence.doc[start : sentence.end])
    places = {word.token.i: i for i, word in enumerate(words)}
    doc = Doc(
        sentence.vocab,
        words=[word.text for word in words],
        spaces=[spaces[word.token.i] for word in words],
        tags=[word.tag for word in words],
        lemmas=[word.lemma for word in words],
        deps=[word.dep for word in words],
        heads=[places.get(word.head, i) for i, word in enumerate(words)],
        ents=[
            f"{w.token.ent_iob_}-{w.token.ent_type_}" if w.token.ent_type else "O" for w in words
        ],
    )
    return doc[:], [word.token.i - sentence.start for word in words]
