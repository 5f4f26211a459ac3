"""Examples that are no sentences, as people type them to a chatbot: "card not working".

In a document, a single word is left alone. As a whole example of a data set, such as "goodbye", it
is an utterance like any other.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from .sentences import NOT_A_SENTENCE, Sentence
from .settings import MIN_QUALITY, Settings

# A fragment's copy often spells out what the fragment implies, which the verifier takes for an
# addition. The judge must still find that each follows from the other.
_FRAGMENT_QUALITY = 0.6
_LONGEST = 8  # words
_FINITE_TAGS, _OBJECTS = {"VBZ", "VBP", "VBD", "MD"}, {"dobj", "dative", "ccomp", "xcomp"}
_ONE_WORD = re.compile(r"[A-Za-z][a-z]+[.!?]*")


class _WholeExample(Sentence):
    """A sentence that is all there is to its example."""

    def objection(self) -> str | None:
        """Let a single word be rewritten, unless it is protected, as a name is."""
        objection = super().objection()
        is_word = _ONE_WORD.fullmatch(self.span.text) and not (self.anchors or self.verbatim)
        return None if objection == NOT_A_SENTENCE and is_word else objection


def as_example(sentences: list[Sentence]) -> list[Sentence]:
    """Return a text's sentences as those of an example in a data set."""
    if len(sentences) != 1:
        return sentences
    return [_WholeExample(sentences[0].span, sentences[0].anchors, sentences[0].verbatim)]


def is_fragment(sentences: Sequence[Sentence]) -> bool:
    """Say whether an example is a few words with neither a finite verb nor a command."""
    if len(sentences) != 1 or not (span := sentences[0].span).doc.has_annotation("TAG"):
        return False
    commands = (x for x in span if x.tag_ == "VB" and x.dep_ == "ROOT")
    has_clause = any(x.tag_ in _FINITE_TAGS for x in span) or any(
        child.dep_ in _OBJECTS for verb in commands for child in verb.children
    )
    return not has_clause and len(span.text.split()) <= _LONGEST


def for_fragments(settings: Settings) -> Settings:
    """Return the settings with a fragment's `min_quality`, if they have the default one."""
    is_default = settings.min_quality == MIN_QUALITY
    return replace(settings, min_quality=_FRAGMENT_QUALITY) if is_default else settings
