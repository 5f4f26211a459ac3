"""Tells adjuncts, which may move, from complements, which the parser labels just the same."""

from spacy.tokens import Span, Token

from .clauses import CLAUSAL, QUERYING, child, words

SUBORDINATORS = words(
    "if unless when whenever once after before because since until although though while whereas"
)
CONNECTIVES = words(
    """however therefore nevertheless nonetheless moreover furthermore consequently meanwhile
    unfortunately fortunately luckily sadly apparently frankly honestly surprisingly hopefully"""
)
ADVERBS = words(
    """now later recently currently sometimes usually normally eventually finally suddenly soon
    initially originally previously occasionally afterwards afterward gradually typically overall
    generally lately ultimately traditionally historically"""
)
_FIXED = {"so far", "right now", "for now", "at first", "in total", "on average", "in general"}
_SETTINGS = words(
    """after before during despite throughout until since without according because due thanks
    amid unlike besides following upon instead except given"""
)
_TIMES = words(
    """today tomorrow yesterday tonight morning afternoon evening night noon midnight day week
    weekend month year decade century hour minute time moment spring summer autumn winter season
    quarter monday tuesday wednesday thursday friday saturday sunday january february march april
    june july august september october november december pm am p.m. a.m. o'clock future past ago
    dawn dusk sunrise sunset"""
)
_INTENTS = words(
    """way plan decision effort attempt right ability chance opportunity proposal request order bid
    need permission power agreement deal offer promise failure intention authority option reason
    readiness willingness reminder"""
)
_PLACES = words("in at on under across near inside outside")
# Verbs that a phrase of place or purpose completes.
_PLACING = words(
    """be put place live stay sit stand lie arrive land look work rely depend focus insist invest
    result believe participate specialize specialise engage involve include locate base keep leave
    store set add go come get turn spend end enrol enroll succeed belong remain appear fall list
    interest situate hang pour insert enter aim point take count call agree comment stop bear
    search ask wait pay apply thank blame mistake substitute tuck return write prepare check use"""
)
_CONTROLLING = words(
    "be have take ask tell allow force get want need make go come give expect require urge"
)
_LASTING = words("wait last stay remain continue postpone delay extend defer have")  # until a time
ASKING = words("tell show know ask see check remember wonder")
_WISHING = words("want like need go plan have hope intend wish love try look be")


def is_time(token: Token) -> bool:
    noun = child(token, "pobj") if token.dep_ == "prep" else token
    if noun is None:
        return False
    return noun.lower_.removesuffix("s") in _TIMES or noun.ent_type_ in ("DATE", "TIME")


def _is_manner(noun: Token) -> bool:
    """Whether "in" or "at" with this noun says how, not where: "in person", "at a lower pitch"."""
    bare = noun.tag_ in ("NN", "JJ", "RB") and not child(noun, "det", "poss", "prep")
    return bare or any(t.tag_ == "JJR" or t.lower_ in ("same", "no", "half") for t in noun.lefts)


def _of_clause(token: Token, span: Span) -> float:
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


def _of_phrase(token: Token, span: Span) -> float:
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
        central = head.dep_ in ("dobj", "attr", "nsubj") or is_time(head)
        named = noun.ent_type_ in ("GPE", "LOC", "FAC")
        return 0.65 * (named and central and word in ("in", "at"))
    if word == "by" and noun.tag_ == "VBG" or span[:2].text == "in order":
        return 0.85
    if head.lemma_ in _PLACING or head.pos_ == "ADJ" or _is_manner(noun):
        return 0
    if word in _PLACES:
        return 0.7 if word in ("in", "at", "across") else 0.55
    loose = head.i + 1 < span.start and head.lemma_ not in QUERYING
    return 0.55 * (word == "for" and loose)


def freedom(token: Token, span: Span) -> float:
    """How surely `span`, the phrase that `token` heads after a verb, is an adjunct."""
    if not span or span[0].lower_ in ("only", "just"):
        return 0
    if span.text in _FIXED:
        return 0.9
    if span[0].lower_ == "until" and token.head.lemma_ in _LASTING:
        return 0
    if token.dep_ == "advcl":
        return _of_clause(token, span)
    if token.dep_ in ("relcl", "acl"):  # a purpose, which the parser often hangs on the object
        purpose = span[0].tag_ == "TO" and child(token, "dobj") and token.head.dep_ != "attr"
        stative = token.head.head.lemma_ in _CONTROLLING
        return 0.6 if purpose and not stative and token.head.lemma_ not in _INTENTS else 0
    if token.dep_ == "prep":
        return _of_phrase(token, span)
    if token.dep_ == "npadvmod" or span[-1].lower_ == "ago":
        measure = span[0].lower_ in ("a", "an", "all") or token.tag_ == "NNS"
        return 0.9 * (is_time(token) and token.head.pos_ != "ADP" and not measure)
    return 0.8 * (token.dep_ == "advmod" and (span.text in ADVERBS or span.text in CONNECTIVES))


def reach(token: Token, verb: Token) -> float:
    """How well an adjunct keeps its sense before the whole clause, given what it hangs from."""
    grouping = token.lower_ in ("for", "in") and any(t.lower_ == "each" for t in token.subtree)
    chance = 1.0
    for above in token.ancestors:
        if above == verb:
            return chance
        if grouping:
            continue
        if above.dep_ == "ccomp" and above.head.lemma_ in ("let", "make", "help"):
            chance *= 0.75
        elif above.dep_ in ("conj", "pcomp") and token.dep_ == "advcl":
            chance *= 0.65
        elif above.dep_ in (*CLAUSAL, "conj", "appos") or above.lower_ in _SETTINGS:
            return 0
        elif above.dep_ == "xcomp" and token.dep_ != "advcl" and child(above.head, "acomp"):
            return 0  # in "is it safe to swim after lunch", the time is part of what is judged
        elif above.dep_ == "xcomp":
            chance *= 0.9 if above.head.lemma_ in _WISHING else 0.65
    return 0
