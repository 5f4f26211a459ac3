"""Changes that keep nearly every word, and so get past entailment models.

Reversals that keep every word, and so get past entailment models: of a cause, a condition,
a sequence, a direction, a comparison, or who does what.

The source's parse says which words are on which side. The candidate needs no parse.

A request must stay a request, and a statement a statement. Entailment models see neither.

A request may change its form: "How do I pay?", "Tell me how to pay" and "I'd like to know how to
pay" all ask for the same.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..text.words import align_words, is_stop, pieces

# Each link's relation, and which of its two sides the link introduces.
_LINKS = {
    word: (relation, side)
    for relation, sides in {
        "cause": ("because since due owing", "so therefore thus hence consequently why"),
        "condition": ("if provided", ""),
        "exception": ("unless", ""),
        "sequence": ("after once following", "before until prior"),
        "direction": ("from", "to into towards toward"),
        "comparison": ("than", ""),
        "replacement": ("instead", ""),
    }.items()
    for side, words in enumerate(sides)
    for word in words.split()
}
_SOMETIMES_LINKS = set("so once why provided following therefore thus hence consequently".split())
_SYMMETRIC = {"be", "meet", "marry", "resemble", "equal", "match", "border", "join", "have"}
_MARKS_A_DOER = {"by", "from", "with", "in", "to", "through", "of", "on", "at", "under"}
_LOOKAHEAD = 3


class _Link(NamedTuple):
    relation: str
    side: int
    inside: set[int]  # the content words that it introduces

    def holds(self, following: list[int]) -> bool:
        """Whether most of the next words are its own. Those past its length are another part's."""
        own = following[: max(1, len(self.inside))]
        return 2 * len(self.inside.intersection(own)) >= len(own)


def _scope(token: Token, sentence: Span) -> Iterator[Token]:
    if token.dep_ == "mark":
        yield from token.head.subtree
    elif token.n_rights:
        yield from token.subtree
    else:
        for following in token.doc[token.i + 1 : sentence.end]:
            if following.text in ",;" and following.i > token.i + 1:
                return
            yield following


def _content(tokens: Iterator[Token]) -> set[int]:
    return {token.i for token in tokens if not is_stop(token) and not token.is_punct}


def _is_link(token: Token) -> bool:
    if token.lower_ in _SOMETIMES_LINKS:
        opens_clause = token.i > 0 and token.nbor(-1).lower_ in (",", ";", "and")
        return opens_clause or token.dep_ in ("mark", "cc")
    return token.lower_ in _LINKS and token.tag_ != "TO"


class Relations:
    def __init__(self, sentence: Span) -> None:
        owned = [(piece, token) for token in sentence for piece in pieces(token.text)]
        self.words, self.owners = [piece for piece, _ in owned], [token for _, token in owned]
        self.links = [
            _Link(*_LINKS[token.lower_], _content(_scope(token, sentence)))
            for token in sentence
            if _is_link(token)
        ]
        if len({link.side for link in self.links if link.relation == "direction"}) < 2:
            self.links = [link for link in self.links if link.relation != "direction"]
        self.actions = list(self._actions(sentence))

    @staticmethod
    def _actions(sentence: Span) -> Iterator[tuple[Token, Token, Token]]:
        for verb in sentence:
            if verb.dep_ and verb.pos_ == "VERB" and verb.lemma_ not in _SYMMETRIC:
                parts = {child.dep_: child for child in verb.children}
                agent = next(parts["agent"].children, None) if "agent" in parts else None
                doer, done = parts.get("nsubj", agent), parts.get("dobj", parts.get("nsubjpass"))
                if doer is not None and done is not None:
                    yield doer, verb, done

    def fault(self, text: str) -> str | None:
        if not (self.links or self.actions):
            return None
        words = pieces(text)
        origins = {j: self.owners[i] for i, j in align_words(self.words, words).items()}
        if any(self._is_reversed(words, origins, j) for j, w in enumerate(words) if w in _LINKS):
            return "relation_reversed"
        places = {token.i: j for j, token in origins.items()}
        for doer, verb, done in self.actions:
            if {doer.i, verb.i, done.i} <= places.keys():
                a, v, b = places[doer.i], places[verb.i], places[done.i]
                plain_object = b < v < a and _MARKS_A_DOER.isdisjoint(words[v + 1 : a])
                if plain_object or (a < v < b and words[v + 1] == "by" != verb.nbor().lower_):
                    return "roles_swapped"
                if a < v < b and words[v + 1] == "by" and verb.tag_ == "VBN" and done.i < verb.i:
                    return "roles_swapped"
        return None

    def _is_reversed(self, words: list[str], origins: dict[int, Token], at: int) -> bool:
        """Whether the words after this link belong on its other side."""
        relation, side = _LINKS[words[at]]
        links = [link for link in self.links if link.relation == relation]
        following: list[int] = []
        for j in range(at + 1, len(words)):
            if words[j] in _LINKS and following:
                break
            if j in origins and not is_stop(origins[j]):
                following.append(origins[j].i)
        following = following[: 1 if relation in ("direction", "comparison") else _LOOKAHEAD]
        if not links or not following or (at in origins and not _is_link(origins[at])):
            return False
        pairs = [(link, link.holds(following)) for link in links]
        if any(within and link.side == side for link, within in pairs):
            return False
        return any(within or link.side == side for link, within in pairs)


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
_FINITE = frozenset(f"{_AUX}|i|we|he|she|they|you|be|been|needs|gets".split("|")) - {"do", "have"}
_POLITE = {"please", "kindly", "just", "now", "then", "never", "always"}
_OBJECT_STARTS = {"a", "an", "the", "this", "these", "my", "me", "some", "us", "your", "our"}


def _is_command(sentence: Span) -> bool:
    """Taggers take many commands' verbs for nouns, so the word after the first counts too."""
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
