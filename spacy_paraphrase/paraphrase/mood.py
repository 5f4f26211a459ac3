"""Whether a rewrite has turned a request into a statement, or the reverse.

Entailment models see neither change. A request may change its form: "How do I pay?", "Tell me how
to pay" and "I'd like to know how to pay" all ask for the same.
"""

import re

from spacy.tokens import Span

from ..text.words import is_stop

_WH = "who|whom|whose|what|whats|which|when|where|why|how"
_AUX = (
    "am|is|are|was|were|do|does|did|have|has|had|can|could|will|would|shall|should|may|might|must"
)
_SUBJECTS = "i|you|he|she|it|we|they|there"
_CLAUSE = r"(?:^\W*|[,;:] *|\b(?:and|but|so|then) )"
_ASKS = re.compile(
    rf"{_CLAUSE}(?:(?:in|on|at|to|for|from|by|of|with) )?"
    rf"(?:{_WH})\b(?! (?:{_SUBJECTS}|a|an|the|my)\b)"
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
_REQUESTS = re.compile(
    r"\b(?:please|kindly|let's|let (?:me|us)|(?:tell|show|give|send|get|help) (?:me|us))\b"
    r"|(?:\b(?:i|we)\b[\w' ]{0,14}?|^)\b"
    r"(?:like|love|want|wanna|need|wish|wonder|curious|request|require|ask|looking|appreciate)"
    rf"|{_CLAUSE}(?:list|find|show|give|name|state|explain|describe|count|return|identify|any) ",
    re.IGNORECASE,
)
_REPORTS = re.compile(
    r"\W*(?:the|a|an|this|these|my|your|our)\b.*\b(?:is|are|was|were|been)\b"
    r"(?! (?:to|needed|required|requested|wanted|what)\b)",
    re.IGNORECASE,
)
_OBLIGES = re.compile(r"\b(?:must|should|shall|ought|needs?|ha(?:s|ve) to)\b", re.IGNORECASE)
_POLITE_COMMAND = re.compile(
    rf"(?:(?:please|kindly) (?!(?:{_AUX}|{_WH}|{_SUBJECTS})\b)|(?:tell|show|give) (?:me|us) )"
    r"[^,;:.?!]*",
    re.IGNORECASE,
)
_POLITE_QUESTION = re.compile(r"(?:can|could|would|will) you [^;:.?!]*", re.IGNORECASE)
_FINITE = frozenset(f"{_AUX}|i|we|he|she|they|you|be|been|needs|gets".split("|")) - {"do", "have"}
_POLITE = {"please", "kindly", "just", "now", "then", "never", "always"}
_OBJECT_STARTS = {"a", "an", "the", "this", "these", "my", "me", "some", "us", "your", "our"}


def _is_command(sentence: Span) -> bool:
    """Say whether a sentence is an imperative.

    Taggers take many commands' verbs for nouns, so the word after the first counts too.
    """
    words = [t for t in sentence if t.is_alpha and t.lower_ not in _POLITE]
    if len(words) > 1 and not is_stop(words[0]) and words[0].pos_ != "ADV":
        bare_form = not words[0].lower_.endswith(("ing", "ed", "s", "ly", "day"))
        alone = not _FINITE.intersection(token.norm_ for token in words[:5])
        if bare_form and alone and words[1].lower_ in _OBJECT_STARTS and words[0].whitespace_:
            return True
    for token in sentence:
        if token.dep_ == "ROOT" and token.tag_ == "VB":
            parts = {child.dep_ for child in token.lefts if child.lower_ != "do"}
            if parts.isdisjoint({"nsubj", "nsubjpass", "aux", "expl", "csubj"}):
                return True
    return False


def with_fitting_mark(source: str, text: str) -> str:
    """End a request that has changed its form with the mark of the new form.

    REAP often keeps the source's mark, or writes none, and then the text would get the source's.

    >>> with_fitting_mark("What is the fee?", "Please state the fee")
    'Please state the fee.'
    >>> with_fitting_mark("Tell me the fee.", "Could you tell me the fee.")
    'Could you tell me the fee?'
    """
    body = text.rstrip(".?")
    for form, mark in ((_POLITE_COMMAND, "."), (_POLITE_QUESTION, "?")):
        if form.fullmatch(body) and not form.match(source):
            return body + mark
    return text


class Mood:
    """Whether a sentence is a question, a command or a plain statement. A fragment is none."""

    def __init__(self, sentence: Span, source: str) -> None:
        stopped = "?" not in source and source.rstrip("\"') ").endswith((".", "!"))
        opening = _ASKS_DESPITE_A_STOP if stopped else _OPENS_A_QUESTION
        self.is_question = "?" in source or bool(opening.match(source))
        self.asks = bool(_ASKS.search(source))
        has_subject = any(token.dep_.startswith(("nsubj", "expl")) for token in sentence)
        self.is_command = _is_command(sentence) and not _REPORTS.match(source)
        is_request = self.is_question or _REQUESTS.search(source) or self.is_command
        self.is_statement = (stopped or has_subject) and not is_request

    def differs(self, text: str) -> bool:
        """Say whether a question or a command has become a statement, or the reverse."""
        if self.is_question:
            still_asks = _ASKS.search(text) if self.asks else "?" in text
            return not (still_asks or _REQUESTS.search(text))
        opens_a_question = _OPENS_A_QUESTION.match(text) and not self.asks and text[-1:] != "."
        if self.is_command:
            still_orders = "?" in text or _REQUESTS.search(text) or _OBLIGES.search(text)
            return bool(_REPORTS.match(text)) and not still_orders
        return self.is_statement and ("?" in text or bool(opens_a_question))
