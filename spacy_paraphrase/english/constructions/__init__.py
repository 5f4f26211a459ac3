"""The constructions that a paraphrase can be asked to have.

Each has rules, which rearrange a sentence's parse, and a test of an output's parse. For the
passive, "The dog chased the cat." gives the order of "The cat was chased by the dog.", and an
output passes if it has more passive verbs than its source.
"""

import re
from collections.abc import Callable, Container, Sequence
from itertools import zip_longest
from typing import NamedTuple

from spacy.tokens import Span

from ...text.words import STOP_WORDS, Construction
from ..grammar import nouns as datives
from ..grammar import nouns as genitives
from ..grammar import voice
from ..grammar.rearranging import Rearrangement, Rule, rearrangements
from . import clause_order, clefts, existentials
from . import clause_order as alternations

_MOST = 3  # rearrangements of a sentence
_WORD = re.compile(r"\S*\w")


class _Definition(NamedTuple):
    rules: Sequence[Rule]
    confirms: Callable[[Span, Span], bool]


_DEFINITIONS: dict[Construction, _Definition] = {
    "passive": _Definition([voice.to_passive], alternations.became_passive),
    "active": _Definition([voice.to_active, voice.question_to_active], alternations.became_active),
    "cleft": _Definition(clefts.RULES, clefts.became_cleft),
    "existential": _Definition(existentials.RULES, existentials.became_existential),
    "dative": _Definition([datives.shift], alternations.dative_changed),
    "possessive": _Definition(
        [genitives.to_of, genitives.from_of], alternations.possessive_changed
    ),
    "clause_order": _Definition(clause_order.RULES, clause_order.clauses_swapped),
}


def versions(
    sentence: Span, construction: Construction, glued: Container[int] = ()
) -> list[Rearrangement]:
    """Return the best ways to give a sentence the construction, or none if it admits none."""
    found = rearrangements(sentence, glued, _DEFINITIONS[construction].rules)
    if construction == "clause_order":  # Its rules move phrases too.
        found = [own for own in found if clause_order.order_swaps(sentence, own.order)]
    return [own for own in found[:_MOST] if 2 * own.trust > found[0].trust]


def opening_of(version: Rearrangement, sentence: Span) -> str:
    """Return a version's first words, up to one that commits a writer to the construction.

    That is the first content word or "there" from where it departs from the sentence. An order
    alone cannot ask for "It was", and REAP often overlooks one that moves only a word or two.
    """
    departed = False
    for new, old in zip_longest(_WORD.finditer(version.text), _WORD.findall(sentence.text.lower())):
        word = new[0].lower() if new else ""
        departed |= word != old
        if new and departed and (word == "there" or word not in STOP_WORDS):
            return version.text[: new.end()]
    return ""


def confirms(construction: Construction, source: Span, output: Span) -> bool:
    """Say whether the parse of an output shows the construction, where its source's does not."""
    return _DEFINITIONS[construction].confirms(source, output)
