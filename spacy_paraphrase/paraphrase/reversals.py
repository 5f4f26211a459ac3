"""Reversals that keep every word, and so get past entailment models.

What is reversed may be a cause, a condition, a sequence, a direction, a comparison, or who does
what. The source's parse says which words are on which side. The rewrite needs no parse.
"""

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
_MARKS_AN_AGENT = {"by", "from", "with", "in", "to", "through", "of", "on", "at", "under"}
_LOOKAHEAD = 3


class _Link(NamedTuple):
    relation: str
    side: int
    inside: set[int]  # the content words that it introduces

    def holds(self, following: list[int]) -> bool:
        """Say whether most of the next words are its own, looking no further than its length."""
        nearest = following[: max(1, len(self.inside))]
        return 2 * len(self.inside.intersection(nearest)) >= len(nearest)


def _scope(token: Token, sentence: Span) -> Iterator[Token]:
    """Yield the tokens that a link introduces."""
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
    """The links and the actions of a sentence, against which its rewrites are tested."""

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
        """Yield the agent, the verb and the patient of each transitive clause."""
        for verb in sentence:
            if verb.dep_ and verb.pos_ == "VERB" and verb.lemma_ not in _SYMMETRIC:
                parts = {child.dep_: child for child in verb.children}
                by_phrase = next(parts["agent"].children, None) if "agent" in parts else None
                agent, patient = (
                    parts.get("nsubj", by_phrase),
                    parts.get("dobj", parts.get("nsubjpass")),
                )
                if agent is not None and patient is not None:
                    yield agent, verb, patient

    def _origins(self, words: list[str]) -> dict[int, Token]:
        """Return the source's token for each of a rewrite's words that is aligned to one."""
        return {j: self.owners[i] for i, j in align_words(self.words, words).items()}

    def is_reversed_in(self, text: str) -> bool:
        """Say whether the two sides of a link, such as "because", have changed places."""
        if not self.links:
            return False
        words = pieces(text)
        origins = self._origins(words)
        return any(self._is_reversed(words, origins, j) for j, w in enumerate(words) if w in _LINKS)

    def swaps_roles_in(self, text: str) -> bool:
        """Say whether the agent and the patient of a verb have changed places."""
        if not self.actions:
            return False
        words = pieces(text)
        origins = self._origins(words)
        places = {token.i: j for j, token in origins.items()}
        for agent, verb, patient in self.actions:
            if {agent.i, verb.i, patient.i} <= places.keys():
                at_agent, at_verb, at_patient = places[agent.i], places[verb.i], places[patient.i]
                plain_object = at_patient < at_verb < at_agent and _MARKS_AN_AGENT.isdisjoint(
                    words[at_verb + 1 : at_agent]
                )
                if plain_object or (
                    at_agent < at_verb < at_patient
                    and words[at_verb + 1] == "by" != verb.nbor().lower_
                ):
                    return True
                if (
                    at_agent < at_verb < at_patient
                    and words[at_verb + 1] == "by"
                    and verb.tag_ == "VBN"
                    and patient.i < verb.i
                ):
                    return True
        return False

    def _is_reversed(self, words: list[str], origins: dict[int, Token], at: int) -> bool:
        """Say whether the words after this link belong on its other side."""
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
