"""Swapping two clauses: "We left because it rained" -> "Because it rained, we left"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import median

from spacy.tokens import Span, Token

from ...text.orders import ranks
from ..vocabulary import word_set
from . import adjuncts, linking
from .adjuncthood import ASKING, SUBORDINATORS
from .clauses import FINITE, RISKY, Clause, Draft, counterparts, trim

_CONJUNCTION = re.compile(
    r"(?:as (?:soon|long) as|even (?:if|though|when)|(?:so|now|given) that|provid(?:ed|ing) that"
    rf"|in case|(?:every|each|by the) time|wherever|as|{'|'.join(sorted(SUBORDINATORS))})\b",
    re.IGNORECASE,
)
_CLAUSE_DEPS = ("ROOT", "advcl", "ccomp", "conj", "parataxis", "csubj", "pcomp")
_QUALIFYING = word_set("only just not even long right shortly soon partly mainly simply")


def _has_subject_and_verb(span: Span) -> bool:
    verbs = [token for token in span if token.tag_ in FINITE]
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
    linking.source_to_end,
    linking.source_to_front,
    linking.cause,
    linking.contrast,
    by_conjunction,
)


def _heads_a_clause(token: Token) -> bool:
    is_adverbial = token.dep_ in ("relcl", "acl") and token.head.lower_ in ("time", "case")
    return token.pos_ in ("VERB", "AUX") and (token.dep_ in _CLAUSE_DEPS or is_adverbial)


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
    middles = [
        (median(t.i for t in tokens), median(places[t] for t in tokens))
        for tokens in kept
        if tokens
    ]
    return any((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(middles, 2))


def order_swaps(source: Span, order: Sequence[int]) -> bool:
    """Say whether an order turns two clauses round."""
    return _swaps(source, dict(zip(source, ranks(order), strict=True)))


def clauses_swapped(source: Span, output: Span) -> bool:
    """Say whether two clauses have changed places, and the output still has two."""
    places = {old: new.i for old, new in counterparts(source, output).items()}
    return len(_clauses(output)) > 1 and _swaps(source, places)
