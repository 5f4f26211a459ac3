"""Active and passive voice: "The dog chased the cat", "The cat was chased by the dog".

The agent is the one who acts ("the dog"), and the patient is the one acted on ("the cat"). Voice is
changed for three purposes, which differ in what they may risk:

- `rules` writes drafts of paraphrases in both directions. It may be bold, as a verifier follows.
- `aligned` makes a passive active for the AMR parser, and keeps each token's place and annotation.
- `simple_passive` words the passives of REAP's synthetic training pairs, which nothing verifies.

This module holds what they share. Verb forms and pronoun cases come from `english.inflection`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from spacy.tokens import Doc, Span, Token

from ...inflection import SUBJECT_CASE, Agreement, finite_form
from ...vocabulary import word_set
from ..clauses import TENSED, child

_COMMON_WITHOUT_PASSIVE = word_set("have get want mean cost let become")
_COMMON_SELDOM_PASSIVE = word_set("do like leave say")
NO_PASSIVE = _COMMON_WITHOUT_PASSIVE | word_set(
    """be lack resemble weigh fit suit last equal measure total contain wish feel seem go come fall
    rise marry comprise stay look star sleep cease"""
)
SELDOM_PASSIVE = _COMMON_SELDOM_PASSIVE | word_set(
    """need include hate love take gain lose reach miss meet involve tell enter spend try keep turn
    run receive deserve await survive face house benefit enjoy own know denote"""
)
# Training pairs use only verbs that their corpus has in the passive, which leaves out most of the
# above. These are so common that it has them all the same.
NO_SIMPLE_PASSIVE = _COMMON_WITHOUT_PASSIVE | _COMMON_SELDOM_PASSIVE

MEASURES = ("DATE", "TIME", "PERCENT", "MONEY")  # After "by", such an entity is no agent.


def is_agent(noun: Token) -> bool:
    """Say whether the noun after "by" is surely an agent, unlike in "by hand" and "by May"."""
    is_bare = noun.tag_ == "NN" and not child(noun, "det", "poss", "amod")
    return not (is_bare or noun.ent_type_ in MEASURES or noun.like_num)


def learn_participles(docs: Iterable[Doc]) -> dict[str, str]:
    """Return the most frequent participle of each verb that the texts use in the passive."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for doc in docs:
        for token in doc:
            if token.dep_ == "auxpass" and token.head.tag_ == "VBN":
                forms[token.head.lemma_][token.head.lower_] += 1
    return {lemma: counts.most_common(1)[0][0] for lemma, counts in forms.items()}


def _simple_agreement(patient: Token) -> Agreement:
    if (
        patient.tag_ in ("NNS", "NNPS")
        or patient.conjuncts
        or patient.lower_ in ("us", "them", "you")
    ):
        return "plural"
    return "first singular" if patient.lower_ == "me" else "third singular"


def simple_passive(predicate: Span, patient: Span, participles: Mapping[str, str]) -> str | None:
    """Return a passive clause up to its agent, such as "the door has been painted by".

    `predicate` is the active verb, after at most one auxiliary. The result is None if the verb is
    not among the `participles`, or if its tense is not a simple or a perfect one.
    """
    first, verb, agreement = predicate[0], predicate[-1], _simple_agreement(patient.root)
    if verb.lemma_ not in participles or verb.lemma_ in NO_SIMPLE_PASSIVE:
        return None
    if first.tag_ == "MD" and first.is_alpha:
        auxiliaries = [first.text, "be"]
    elif first.lower_ in ("has", "have", "had") and verb.tag_ == "VBN":
        auxiliaries = [finite_form("have", first.lower_ == "had", agreement), "been"]
    elif first == verb and verb.tag_ in TENSED:
        auxiliaries = [finite_form("be", verb.tag_ == "VBD", agreement)]
    else:
        return None
    subject = SUBJECT_CASE.get(patient.text, patient.text)
    return " ".join([subject, *auxiliaries, participles[verb.lemma_], "by"])
