"""The third step: an output is written like its source, and must pass the cheap tests."""

import math

from ..reap.decoders import Hypothesis
from ..results import Paraphrase
from ..syntax.style import conventional, follow_punctuation, follow_words
from ..syntax.typography import plain, restore_typography
from ..syntax.words import complete_order, fingerprint, pieces, realised_tau
from .candidates import Candidate, Rejection
from .content import drops_content, is_near_copy
from .mood import Mood
from .placing import place
from .plan import Plan, Request
from .protection import Anchor
from .relations import Relations
from .surface import fault

_MIN_COMPLIANCE = 0.6  # with an order that the caller gave


class Filters:
    """Holds what the tests need to know of one plan's sentence."""

    def __init__(self, plan: Plan) -> None:
        span = plan.sentence.span
        self.plan, self.source = plan, plain(span.text)
        self.tokens = [plain(token.text) for token in span]
        self.mood, self.relations = Mood(span, self.source), Relations(span)
        self.drafts = {fingerprint(draft.text) for draft in plan.drafts}
        self.front = (
            pieces(plain(span[plan.front.start : plan.front.stop].text)) if plan.front else []
        )

    def __call__(self, request: Request, output: Hypothesis) -> Candidate | Rejection:
        """Make a candidate of an output. Its score is REAP's own probability per token."""
        if not output.finished:
            return Rejection("cut_off")
        raw, sentence = plain(output.text), self.plan.sentence
        styled = follow_punctuation(self.source, follow_words(self.source, raw))
        styled = restore_typography(sentence.span.text, styled)
        placed = place(sentence.span.text, sentence.anchors, styled)
        if isinstance(placed, Anchor):
            return Rejection(placed.reason, placed)
        text = plain(placed.text)
        if reason := fault(self.source, text, raw) or self._deeper_fault(raw, text):
            return Rejection(reason)
        order = list(request.order or complete_order(self.tokens, text))
        compliance = realised_tau(self.tokens, text, order)[0] if request.order else 1.0
        if self.plan.binding and compliance < _MIN_COMPLIANCE:
            return Rejection("order_ignored")
        score = round(math.exp(output.score), 3)
        found = Paraphrase(placed.text, score, order, round(compliance, 3), kind=request.kind)
        return Candidate(found, tuple(placed.starts))

    def _deeper_fault(self, raw: str, text: str) -> str | None:
        if self.mood.differs(raw):
            return "mood_changed"
        if pieces(text)[: len(self.front)] != self.front:
            return "not_fronted"
        if self.plan.confirms:  # A construction may add nothing but function words.
            if not self.plan.confirms(conventional(text, ".")):
                return "construction_missing"
        elif is_near_copy(text, self.source):
            return "near_copy"
        # A rule drops words on purpose: "A fire broke out" gives "There was a fire".
        if fingerprint(text) not in self.drafts and drops_content(self.source, text):
            return "content_dropped"
        return self.relations.fault(text)
