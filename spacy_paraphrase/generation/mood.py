"""A question must stay a question, and a command a command. Entailment models see neither."""

import re

from spacy.tokens import Span

from ..syntax.words import pieces

_WH = "who|whom|whose|what|whats|which|when|where|why|how"
_AUX = (
    "am|is|are|was|were|do|does|did|have|has|had|can|could|will|would|shall|should|may|might|must"
)
_SUBJECTS = "i|you|he|she|it|we|they|there"
_CLAUSE = r"(?:^\W*|[,;:] *|\b(?:and|but|so|then) )"
_ASKS = re.compile(
    rf"^\W*(?:(?:in|on|at|to|for|from|by|of|with) )?(?:{_WH})\b(?! (?:{_SUBJECTS}|a|an|the|my)\b)"
    rf"|\b(?:{_WH})(?: \w+){{0,4}}?(?: (?:{_AUX})|'s|'re)\b"
    rf"|{_CLAUSE}(?:{_AUX}|won't|can't)(?:n't)? (?!not\b|be\b|been\b)"
    rf"|\b(?:{_AUX})(?:n't)? (?:{_SUBJECTS})\b",
    re.IGNORECASE,
)
_OPENS_A_QUESTION = re.compile(
    rf"^\W*(?:(?:{_WH})\b(?! (?:{_SUBJECTS}|a|an|the|my)\b)"
    rf"|(?!do|have)(?:{_AUX})(?:n't)? |(?:do|does|have) (?:i|you|we|they|he|she)\b)",
    re.IGNORECASE,
)
_ASKS_DESPITE_A_STOP = re.compile(
    rf"(?:(?:{_WH})(?: (?:{_AUX})|'s)"
    rf"|(?!had|were|should|do it|have it)(?:{_AUX}) (?:{_SUBJECTS}))\b",
    re.IGNORECASE,
)
_FINITE = frozenset(f"{_AUX}|i|we|he|she|they|you|be|been|needs|gets".split("|")) - {"do", "have"}
_POLITE = {"please", "kindly", "just", "now", "then", "never", "always"}
_OBJECT_STARTS = {"a", "an", "the", "this", "these", "my", "me", "some", "us", "your", "our"}
_BEFORE_A_COMMAND = _POLITE | {"and", "so", "but", "not", "n't"}


def _command_verb(sentence: Span) -> str | None:
    """Taggers take many commands' verbs for nouns, so the word after the first counts too."""
    words = [t for t in sentence if t.is_alpha and t.lower_ not in _POLITE]
    if len(words) > 1 and not words[0].is_stop and words[0].pos_ != "ADV":
        bare_form = not words[0].lower_.endswith(("ing", "ed", "s", "ly", "day"))
        alone = not _FINITE.intersection(token.norm_ for token in words[:5])
        if bare_form and alone and words[1].lower_ in _OBJECT_STARTS and words[0].whitespace_:
            return words[0].lower_
    for token in sentence:
        if token.dep_ == "ROOT" and token.tag_ == "VB":
            parts = {child.dep_ for child in token.lefts if child.lower_ != "do"}
            if parts.isdisjoint({"nsubj", "nsubjpass", "aux", "expl", "csubj"}):
                return token.lower_
    return None


class Mood:
    def __init__(self, sentence: Span, source: str) -> None:
        self.stopped = "?" not in source and source.rstrip("\"') ").endswith((".", "!"))
        opening = _ASKS_DESPITE_A_STOP if self.stopped else _OPENS_A_QUESTION
        self.is_question = "?" in source or bool(opening.match(source))
        self.source, self.asks = source, bool(_ASKS.search(source))
        self.verb = None if self.is_question else _command_verb(sentence)

    @property
    def mark(self) -> str:
        return "?" if self.is_question else "."

    def differs(self, text: str) -> bool:
        """`text` is as REAP wrote it, with its own final mark."""
        if self.is_question:
            return ("?" not in text and not self.stopped) or (self.asks and not _ASKS.search(text))
        if "?" in text or (_OPENS_A_QUESTION.match(text) and not _ASKS.search(self.source)):
            return True
        if self.verb is None:
            return False
        before, after = pieces(self.source), pieces(text)
        if next((word for word in after if word not in _POLITE), None) == self.verb:
            return False
        if any(word in _FINITE and word not in before for word in after):
            return True
        if self.verb not in after:
            return any(word.startswith(self.verb[:-1]) for word in set(after) - set(before))
        lead = re.search(rf"(\w+|n't) {self.verb}\b", text, re.IGNORECASE)
        return lead is not None and lead[1].lower() in ("to", "the", "a", "i", "you", "we")
