"""What the rules of grammar and the thesaurus propose, in the form of REAP's own outputs."""

import math
from collections.abc import Sequence

from ..grammar.rearranging import rearrangements
from ..grammar.thesaurus import Substitution, substitutions
from ..models.decoders import Hypothesis
from ..syntax.style import conventional
from ..syntax.typography import plain
from .candidates import Draft, Examiner
from .edits import Edit, Editor
from .planning import Request
from .sentences import Sentence

_SCORE = -0.4  # about REAP's for an output with a few edits
# A logistic regression, fitted on model-labelled substitutions in development sentences.
_ODDS, _WEIGHT, _NARROW, _PHRASE, _USUAL_WEIGHT = 4.0, 0.5, -1.4, 0.6, -7.0


def _draft(order: Sequence[int], text: str) -> Draft:
    return Draft(Request(list(order), "low"), Hypothesis(text, _SCORE, True))


def as_shown(examiner: Examiner) -> Draft:
    """The sentence as if REAP had copied it."""
    masked = examiner.masked()
    return _draft(range(len(examiner.tokens)), plain(masked.restore(masked.doc.text)))


def rearranged(examiner: Examiner) -> list[Draft]:
    found = rearrangements(examiner.sentence.span, examiner.sentence.glued)
    return [_draft(own.order, conventional(plain(own.text), examiner.mood.mark)) for own in found]


def listed_edits(sentence: Sentence, editor: Editor) -> dict[Edit, Substitution]:
    span, edits = sentence.span, {}
    fixed = {i for anchor in sentence.anchors for i in sentence.tokens_of(anchor)}
    for found in substitutions(span, fixed):
        old = span[found.tokens.start : found.tokens.stop]
        before = span[: found.tokens.start].text
        if edit := editor.replacing(plain(before), plain(old.text), found.text):
            edits[edit] = found
    return edits


def chance(found: Substitution, weight: float | None) -> float:
    """That a substitution is sound, given REAP's log-probability for its first token if known."""
    weight = _USUAL_WEIGHT if weight is None else weight
    odds = _ODDS + _WEIGHT * weight + _NARROW * found.narrow + _PHRASE * (len(found.tokens) > 1)
    return 1 / (1 + math.exp(-odds))
