"""Two clauses change places: "We left because it rained", "Because it rained, we left".

Tests that an output has the other of two forms: of voice, of a dative or of a possessive.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import median

from spacy.tokens import Span, Token

from ...text.orders import ranks
from ...text.words import align_words
from ..grammar import adjuncts, linking
from ..grammar import linking as attribution
from ..grammar.clauses import RISKY, Clause, Draft, child, trim, words
from ..grammar.freedom import ASKING, SUBORDINATORS
from ..grammar.nouns import find_datives


def counterparts(source: Span, output: Span) -> dict[Token, Token]:
    """Return the output's token for each of the source's words that it has kept."""
    links = align_words([token.text for token in source], [token.text for token in output])
    return {source[i]: output[j] for i, j in links.items()}


def _passives(sentence: Span) -> int:
    return sum(bool(child(token, "auxpass", "agent")) for token in sentence)


def became_passive(source: Span, output: Span) -> bool:
    """Say whether the output has more passive verbs than the source."""
    return _passives(output) > _passives(source)


def became_active(source: Span, output: Span) -> bool:
    """Say whether a passive is gone, and its doer has come before its subject."""
    kept = counterparts(source, output)
    for by in (token for token in source if token.dep_ == "agent"):
        doer, done = child(by, "pobj"), child(by.head, "nsubjpass") or by.head.head
        if doer in kept and done in kept and kept[doer] < kept[done]:
            return _passives(output) < _passives(source)
    return False


def _follows(token: Token, *prepositions: str) -> bool:
    return token.dep_ == "pobj" and token.head.lower_ in prepositions


def _is_first_object(token: Token, output: Span) -> bool:
    """The parser often misreads two objects, so this asks only that a verb leads up to the noun."""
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


_CONJUNCTION = re.compile(
    r"(?:as (?:soon|long) as|even (?:if|though|when)|(?:so|now|given) that|provid(?:ed|ing) that"
    rf"|in case|(?:every|each|by the) time|wherever|as|{'|'.join(sorted(SUBORDINATORS))})\b",
    re.IGNORECASE,
)
_CLAUSE_ROLES = ("ROOT", "advcl", "ccomp", "conj", "parataxis", "csubj", "pcomp")
_QUALIFYING = words("only just not even long right shortly soon partly mainly simply")


def _has_subject_and_verb(span: Span) -> bool:
    verbs = [token for token in span if token.tag_ in ("VBD", "VBZ", "VBP", "MD")]
    return bool(verbs) and any(t.pos_ in ("NOUN", "PROPN", "PRON") and t < verbs[-1] for t in span)


def _opens_a_clause(span: Span) -> bool:
    return bool(_CONJUNCTION.match(span.text)) and _has_subject_and_verb(span)


def _halves(span: Span) -> tuple[Span, Span] | None:
    """Split a sentence into its main clause and the one that a conjunction opens, in their order.

    This needs only words and tags, so a wrong parse does no harm.
    """
    doc, commas = span.doc, [token.i for token in span[1:-1] if token.text == ","]
    if any(token.text in (";", ":") for token in span):
        return None
    if _CONJUNCTION.match(span.text):
        first = doc[span.start : commas[0]] if len(commas) == 1 else span[:0]
        return (first, doc[first.end + 1 : span.end]) if _opens_a_clause(first) else None
    token = next((t for t in span[1:-2] if _opens_a_clause(doc[t.i : span.end])), None)
    if token is None or token.dep_ == "prep" and token.nbor().lower_ not in ("case", "the"):
        return None
    main = trim(doc[span.start : token.i])
    if not any(t.pos_ in ("VERB", "AUX") for t in main) or any(t.lower_ == "as" for t in main):
        return None
    is_asked = token.lower_ in ("if", "when") and any(t.lemma_ in ASKING for t in main[-2:])
    is_bound = main[-1].lower_ in _QUALIFYING or main[-1].pos_ == "CCONJ"
    return None if is_asked or is_bound else (main, doc[token.i : span.end])


def by_conjunction(clause: Clause) -> Iterator[Draft]:
    """Swap a main clause and an adverbial one."""
    if not clause.is_main or not (halves := _halves(clause.span)):
        return
    first, second = halves
    if _opens_a_clause(first):
        main = second[1:] if second[0].lower_ == "then" else second
        yield Draft("adjunct to end", 0.8 * RISKY, [main, first])
    else:
        yield Draft("adjunct to front", 0.8 * RISKY, [second, ",", first])


RULES = (
    adjuncts.to_front,
    adjuncts.from_front,
    attribution.source_to_end,
    attribution.source_to_front,
    linking.cause,
    linking.contrast,
    by_conjunction,
)


def _heads_a_clause(token: Token) -> bool:
    is_adverbial = token.dep_ in ("relcl", "acl") and token.head.lower_ in ("time", "case")
    return token.pos_ in ("VERB", "AUX") and (token.dep_ in _CLAUSE_ROLES or is_adverbial)


def _clauses(sentence: Span) -> Sequence[Iterable[Token]]:
    """Return the words of each clause, by a conjunction, or else by the parse."""
    if halves := _halves(sentence):
        return halves
    by_verb: dict[Token, list[Token]] = defaultdict(list)
    for token in sentence:
        verb = next(filter(_heads_a_clause, (token, *token.ancestors)), sentence.root)
        by_verb[verb].append(token)
    return list(by_verb.values())


def _swaps(source: Span, places: Mapping[Token, int]) -> bool:
    """Say whether the new places of the source's words turn two of its clauses round."""
    kept = ([t for t in clause if t in places and not t.is_punct] for clause in _clauses(source))
    middles = [(median(t.i for t in own), median(places[t] for t in own)) for own in kept if own]
    return any((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(middles, 2))


def order_swaps(source: Span, order: Sequence[int]) -> bool:
    """Say whether an order turns two clauses round."""
    return _swaps(source, dict(zip(source, ranks(order), strict=True)))


def clauses_swapped(source: Span, output: Span) -> bool:
    """Say whether two clauses have changed places, and the output still has two."""
    places = {old: new.i for old, new in counterparts(source, output).items()}
    return len(_clauses(output)) > 1 and _swaps(source, places)
