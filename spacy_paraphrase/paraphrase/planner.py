"""The first step: deciding which sentences are rewritten, and in which word orders."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from spacy.tokens import Doc, Span

from ..english.constructions import Construction
from ..english.grammar.rearranging import is_parsed
from ..errors import SettingError
from ..reap.codecs import Codec
from ..results import Reordering
from ..text.limits import is_too_long
from .masking import mask
from .plan import (
    Plan,
    Request,
    plan_construction,
    plan_freely,
    plan_fronting,
    plan_orders,
    varied_orders,
)
from .reasons import SkipReason
from .sentences import Sentence, find_sentences
from .settings import Settings
from .steering import locate_front, split_order


@dataclass(frozen=True)
class Planner:
    """Makes a plan for each sentence. It calls the models only if it needs them.

    `search` gives SOW's orders for sentences, `codec` gives REAP's codec, and `parse` annotates an
    output, to confirm its construction.
    """

    settings: Settings
    search: Callable[[Sequence[Span]], list[list[Reordering]]]
    codec: Callable[[], Codec]
    parse: Callable[[str], Doc]

    def fits(self, sentence: Sentence) -> bool:
        """Say whether the sentence is short enough for the settings and for REAP, in any order."""
        if is_too_long(sentence.span, self.settings.max_tokens):
            return False
        request = Request("reorder", order=tuple(range(len(sentence.span))))
        return self.codec().fits(mask(sentence).prompt(request), len(sentence.span))

    def _skip_reason(self, sentence: Sentence) -> SkipReason | None:
        if not sentence.verbatim and is_too_long(sentence.span, self.settings.max_tokens):
            return "too_long"
        return sentence.skip_reason() or (None if self.fits(sentence) else "too_long")

    def _refusal(self, sentence: Sentence) -> Plan | None:
        """Return an empty plan for a sentence that is to be left alone."""
        reason = self._skip_reason(sentence)
        return Plan(sentence, self.settings.n, skip_reason=reason) if reason else None

    def in_order(self, span: Span, order: Iterable[int]) -> list[Plan]:
        """Plan each sentence of a span in its part of the caller's order."""
        parts = split_order(span, order)
        sentences = find_sentences(span, self.settings.protect, [part for part, _ in parts])
        return [
            self._refusal(sentence) or plan_orders(sentence, [tuple(wanted)], self.settings)
            for sentence, (_, wanted) in zip(sentences, parts, strict=True)
        ]

    def _with_construction(self, sentence: Sentence, construction: Construction) -> Plan:
        if refusal := self._refusal(sentence):
            return refusal
        if not is_parsed(sentence.span):
            raise SettingError(
                "`construction` needs a text with tags, lemmas and a dependency parse. Add the "
                "paraphraser last to a pipeline such as en_core_web_sm, and pass it a string."
            )
        return plan_construction(sentence, construction, self.settings, self.parse)

    def varied(self, sentences: Sequence[Sentence], front: str | Span | None = None) -> list[Plan]:
        """Plan varied rewrites. Those of the sentence that holds `front` begin with it."""
        if construction := self.settings.construction:
            return [self._with_construction(sentence, construction) for sentence in sentences]
        holder, tokens = None, range(0)
        if front is not None:
            if not (located := locate_front([sentence.span for sentence in sentences], front)):
                return [
                    Plan(sentence, self.settings.n, skip_reason="front_not_found")
                    for sentence in sentences
                ]
            holder, tokens = located
        refusals = [self._refusal(sentence) for sentence in sentences]
        spans = [
            sentence.span
            for sentence, refusal in zip(sentences, refusals, strict=True)
            if not refusal
        ]
        reorders = holder is not None or self.settings.kind in (None, "reorder")
        reorderings = iter(self.search(spans) if reorders else [])

        def plan(sentence: Sentence) -> Plan:
            orders = varied_orders(sentence, next(reorderings, []))
            if sentence.span is holder:
                return plan_fronting(sentence, orders, tokens, self.settings)
            return plan_freely(sentence, orders, self.settings)

        return [
            replace(refusal, front=tokens if sentence.span is holder else None)
            if refusal
            else plan(sentence)
            for sentence, refusal in zip(sentences, refusals, strict=True)
        ]
