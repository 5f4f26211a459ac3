"""Telling adjuncts, which may move, from complements, which the parser labels the same.

"In the garden" can go to the front of "We ate in the garden", but not of "We put it in the garden".
"""

from spacy.tokens import Span, Token

from ..vocabulary import word_set
from .clauses import CLAUSAL, QUERYING, child, is_time

SUBORDINATORS = word_set(
    "if unless when whenever once after before because since until although though while whereas"
)
CONNECTIVES = word_set(
    """however therefore nevertheless nonetheless moreover furthermore consequently meanwhile
    unfortunately fortunately luckily sadly apparently frankly honestly surprisingly hopefully"""
)
ADVERBS = word_set(
    """now later recently currently sometimes usually normally eventually finally suddenly soon
    initially originally previously occasionally afterwards afterward gradually typically overall
    generally lately ultimately traditionally historically"""
)
_FIXED_PHRASES = {
    "so far",
    "right now",
    "for now",
    "at first",
    "in total",
    "on average",
    "in general",
}
# These prepositions nearly always open an adjunct.
_SETTINGS = word_set(
    """after before during despite throughout until since without according because due thanks
    amid unlike besides following upon instead except given"""
)
# An infinitive completes these nouns, as in "a plan to leave", and states no purpose.
_INTENTS = word_set(
    """way plan decision effort attempt right ability chance opportunity proposal request order bid
    need permission power agreement deal offer promise failure intention authority option reason
    readiness willingness reminder"""
)
_PLACES = word_set("in at on under across near inside outside")
# A phrase of place or purpose completes these verbs.
_PLACING = word_set(
    """be put place live stay sit stand lie arrive land look work rely depend focus insist invest
    result believe participate specialize specialise engage involve include locate base keep leave
    store set add go come get turn spend end enrol enroll succeed belong remain appear fall list
    interest situate hang pour insert enter aim point take count call agree comment stop bear
    search ask wait pay apply thank blame mistake substitute tuck return write prepare check use"""
)
# An infinitive completes these verbs.
_CONTROLLING = word_set(
    "be have take ask tell allow force get want need make go come give expect require urge"
)
# A phrase with "until" completes these verbs.
_LASTING = word_set("wait last stay remain continue postpone delay extend defer have")
# After these verbs, "if" and "when" open a question.
ASKING = word_set("tell show know ask see check remember wonder")
_WISHING = word_set("want like need go plan have hope intend wish love try look be")


def _is_manner(noun: Token) -> bool:
    """Say whether "in" or "at" with this noun tells how, and not where, as in "in person"."""
    bare = noun.tag_ in ("NN", "JJ", "RB") and not child(noun, "det", "poss", "prep")
    return bare or any(t.tag_ == "JJR" or t.lower_ in ("same", "no", "half") for t in noun.lefts)


def _clause_probability(token: Token, span: Span) -> float:
    opening = [t.lower_ for t in span[:3]]
    if opening[0] in ("when", "if") and token.head.lemma_ in ASKING:
        return 0.5 * (not any(t.lower_ == "me" for t in token.head.rights))
    if opening[0] in SUBORDINATORS or opening[0] == "even" or opening[::2] == ["as", "as"]:
        return 0.95
    if opening[0] == "to" and token.head.pos_ == "VERB" and token.head.lemma_ not in _CONTROLLING:
        has_subject = any(t.lower_ == "for" for t in token.head.rights)
        has_subject |= any(t.lower_ in ("enough", "too") for t in token.head.subtree)
        purpose = token.pos_ == "VERB" and child(token.head, "dobj", "prep")
        return 0.7 if purpose and not has_subject else 0
    if opening[0] == "as" and child(token, "nsubj") and opening[1:2] not in (["if"], ["though"]):
        return 0.65
    return 0.6 if opening[:2] == ["so", "that"] else 0.7 * (opening[0] == "using")


def _phrase_probability(token: Token, span: Span) -> float:
    word, noun, head = span[0].lower_, child(token, "pobj", "pcomp"), token.head
    on_verb = head.pos_ in ("VERB", "AUX") or head.dep_ == "acomp"
    if len(span) < 2 or span[-1].tag_ == "IN":
        return 0
    if span[:2].text in ("for each", "in each", "for every"):
        return 0.9
    if word == "without":
        return 0.55 * (on_verb and head.lemma_ not in QUERYING | _PLACING)
    if word in _SETTINGS or token.lower_ in ("after", "before"):
        return 0.9 * (on_verb and head.lemma_ != "name")
    if is_time(token) and word in ("in", "on", "at", "by", "for", "over", "within"):
        return {"for": 0.6, "by": 0.7, "at": 0.7}.get(word, 0.9 if on_verb else 0.7)
    if noun is None or noun.pos_ == "PRON" or noun.ent_type_ in ("MONEY", "PERCENT"):
        return 0
    if head.lemma_ == "be" and child(head, "acomp", "expl") or child(head.head, "expl"):
        return 0.7 * (word in _PLACES)
    if not on_verb:
        is_argument = head.dep_ in ("dobj", "attr", "nsubj") or is_time(head)
        is_named_place = noun.ent_type_ in ("GPE", "LOC", "FAC")
        return 0.65 * (is_named_place and is_argument and word in ("in", "at"))
    if word == "by" and noun.tag_ == "VBG" or span[:2].text == "in order":
        return 0.85
    if head.lemma_ in _PLACING or head.pos_ == "ADJ" or _is_manner(noun):
        return 0
    if word in _PLACES:
        return 0.7 if word in ("in", "at", "across") else 0.55
    is_detached = head.i + 1 < span.start and head.lemma_ not in QUERYING
    return 0.55 * (word == "for" and is_detached)


def adjunct_probability(token: Token, span: Span) -> float:
    """Return the probability that `span`, which `token` heads after a verb, is an adjunct."""
    if not span or span[0].lower_ in ("only", "just"):
        return 0
    if span.text in _FIXED_PHRASES:
        return 0.9
    if span[0].lower_ == "until" and token.head.lemma_ in _LASTING:
        return 0
    if token.dep_ == "advcl":
        return _clause_probability(token, span)
    if token.dep_ in ("relcl", "acl"):  # a purpose, which the parser often hangs on the object
        purpose = span[0].tag_ == "TO" and child(token, "dobj") and token.head.dep_ != "attr"
        stative = token.head.head.lemma_ in _CONTROLLING
        return 0.6 if purpose and not stative and token.head.lemma_ not in _INTENTS else 0
    if token.dep_ == "prep":
        return _phrase_probability(token, span)
    if token.dep_ == "npadvmod" or span[-1].lower_ == "ago":
        measure = span[0].lower_ in ("a", "an", "all") or token.tag_ == "NNS"
        return 0.9 * (is_time(token) and token.head.pos_ != "ADP" and not measure)
    return 0.8 * (token.dep_ == "advmod" and (span.text in ADVERBS or span.text in CONNECTIVES))


def fronting_probability(token: Token, verb: Token) -> float:
    """Return the probability that an adjunct keeps its sense before the clause of `verb`.

    It falls with each phrase or clause that lies between the two in the tree.
    """
    is_grouping = token.lower_ in ("for", "in") and any(t.lower_ == "each" for t in token.subtree)
    probability = 1.0
    for ancestor in token.ancestors:
        if ancestor == verb:
            return probability
        if is_grouping:
            continue
        if ancestor.dep_ == "ccomp" and ancestor.head.lemma_ in ("let", "make", "help"):
            probability *= 0.75
        elif ancestor.dep_ in ("conj", "pcomp") and token.dep_ == "advcl":
            probability *= 0.65
        elif ancestor.dep_ in (*CLAUSAL, "conj", "appos") or ancestor.lower_ in _SETTINGS:
            return 0
        elif ancestor.dep_ == "xcomp" and token.dep_ != "advcl" and child(ancestor.head, "acomp"):
            return 0  # in "is it safe to swim after lunch", the time is part of what is judged
        elif ancestor.dep_ == "xcomp":
            probability *= 0.9 if ancestor.head.lemma_ in _WISHING else 0.65
    return 0
