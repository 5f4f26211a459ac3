"""The constructions that a paraphrase can be asked to have.

Each has rules, which rearrange a sentence's parse, and a test of an output's parse. For the
passive, "The dog chased the cat." gives the order of "The cat was chased by the dog.", and an
output passes if it has more passive verbs than its source.
"""

import re
from collections.abc import Callable, Container, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from spacy.tokens import Span

from ..text.words import STOP_WORDS
from .grammar import clause_order, clefts, existentials, possession
from .grammar.rearranging import Rearrangement, Rule, rearrangements
from .grammar.voice import rules as voice

Construction = Literal[
    "passive", "active", "cleft", "existential", "dative", "possessive", "clause_order"
]

_MAX_VERSIONS = 3
_WORD = re.compile(r"\S*\w")


class _Definition(NamedTuple):
    """The rules that give a construction, and the test of a source's and an output's parses."""

    rules: Sequence[Rule]
    confirms: Callable[[Span, Span], bool]


_DEFINITIONS: dict[Construction, _Definition] = {
    "passive": _Definition([voice.to_passive], voice.became_passive),
    "active": _Definition([voice.to_active, voice.question_to_active], voice.became_active),
    "cleft": _Definition(clefts.RULES, clefts.became_cleft),
    "existential": _Definition(existentials.RULES, existentials.became_existential),
    "dative": _Definition([possession.dative_shift], possession.dative_changed),
    "possessive": _Definition(
        [possession.to_of, possession.from_of], possession.possessive_changed
    ),
    "clause_order": _Definition(clause_order.RULES, clause_order.clauses_swapped),
}


def versions(
    sentence: Span, construction: Construction, glued: Container[int] = ()
) -> list[Rearrangement]:
    """Return the best ways to give a sentence the construction, or none if it admits none."""
    rewrites = rearrangements(sentence, glued, _DEFINITIONS[construction].rules)
    if construction == "clause_order":  # Its rules move phrases too.
        rewrites = [
            rewrite for rewrite in rewrites if clause_order.order_swaps(sentence, rewrite.order)
        ]
    # A version needs more than half the trust of the best one.
    return [
        rewrite for rewrite in rewrites[:_MAX_VERSIONS] if 2 * rewrite.trust > rewrites[0].trust
    ]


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
