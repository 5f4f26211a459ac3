"""Tests that an output has the other of two forms: of voice, of a dative or of a possessive."""

from spacy.tokens import Span, Token

from ...grammar.clauses import child
from ...grammar.datives import find_datives
from ...syntax.words import align_words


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
