"""Surface realisation: turning a draft into text, or refusing it for cutting what must stay whole.

This mends what a move leaves behind: commas, spacing, the final mark, the capital of the word that
was first, and a pronoun that has come before its noun.
"""

import re
from collections.abc import Container, Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path

from spacy.tokens import Span, Token

from ...text.literals import glued_tokens, literal_tokens
from ...text.orders import keep_together
from ...text.words import STOP_WORDS
from ..vocabulary import word_set
from .clauses import SUBJECTS, Inflected, Part, child, is_plural, phrase, trim

Piece = int | str  # A piece is the index of one of the sentence's tokens, or a new word.

_CLOSERS = {'"': '"', "“": "”", "(": ")", "[": "]", "‘": "’", "'": "'"}
_NATIONALITY = re.compile(r".*((?<!ici)ans?|ese|ish|ch|is?|ic|eek|iss|ims?|(?<!log)ists?)")
_ENDINGS = ("s", "es", "d", "ed", "r", "er", "ing")
_OBJECT_OPENERS = ("the", "a", "an", "my", "your", "me", "all")
_KIN = ("Dad", "Mum", "Mom", "Grandpa", "Grandma")


@cache
def _common_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("common_words.txt").read_text("utf-8").split())


def _is_common(token: Token) -> bool:
    forms = {token.lemma_, *(token.lower_.removesuffix(ending) for ending in _ENDINGS)}
    return token.lower_ in STOP_WORDS or not _common_words().isdisjoint(forms)


def _is_plural_noun(token: Token) -> bool:
    if token.head.tag_ == "VBZ":
        return False
    if not token.text.endswith("s"):
        return token.tag_ == "NNS" and token.lemma_.lower() != token.lower_  # "Mice"
    agrees = token.dep_ == "nsubj" and token.head.tag_ == "VBP" and not token.conjuncts
    return agrees or token.tag_ == "NNS" or not token.ent_type_


def keeps_capital(token: Token) -> bool:
    """Say whether a sentence's first word keeps its capital when it moves.

    The tagger often takes such a word for a name ("Drought"), or a name for a noun ("Pfizer"), so a
    list of common words serves as a second opinion.
    """
    if token.text in ("I", *_KIN) or len(token) > 1 and not token.text[1:].islower():
        return True
    following = token.doc[token.i + 1 : token.i + 2].text
    if following.lower() in _OBJECT_OPENERS:
        return False  # a command
    common = _is_common(token)
    if token.ent_type_ in ("NORP", "LANGUAGE") and _NATIONALITY.fullmatch(token.text):
        return not common
    if _is_plural_noun(token):
        return False
    if token.pos_ == "PROPN":
        in_name = token.dep_ == "compound" and following.istitle()
        return bool(token.ent_type_) or token.dep_ != "ROOT" and (in_name or not common)
    if common and token.ent_type_ != "PERSON":
        return False
    if token.tag_ == "JJ" and token.text.endswith(("ian", "ese")):
        return True
    # A singular noun is seldom a subject on its own, whereas a name is.
    return token.dep_ in ("nsubj", "nsubjpass", "poss") and token.tag_ != "VBG"


def _enclosures(sentence: Span) -> list[tuple[int, int]] | None:
    """Return where quotes and brackets open and close, or None if they do not pair up."""
    pairs: list[tuple[int, int]] = []
    opened: list[int] = []
    for i, token in enumerate(sentence):
        if opened and token.text == _CLOSERS[sentence[opened[-1]].text]:
            pairs.append((opened.pop(), i))
        elif token.text == "'" and i and not sentence[i - 1].whitespace_:
            continue
        elif token.text in _CLOSERS:
            opened.append(i)
        elif token.text in ("”", ")", "]"):
            return None
    return None if opened else pairs


class Realiser:
    """Realises the drafts of one sentence.

    `body` is the sentence without its final `mark`, and is empty if nothing can safely move. The
    `glued` tokens must stay directly after their predecessors, and are copied verbatim.
    """

    def __init__(self, sentence: Span, glued: Container[int]) -> None:
        self.sentence, self.start = sentence, sentence.start
        self.texts = texts = [token.text for token in sentence]
        self.gaps = [token.whitespace_ for token in sentence]
        end = len(texts)
        while end and (texts[end - 1].isspace() or not texts[end - 1].strip(".?!…")):
            end -= 1
        # A full stop inside a closing quote is the sentence's, and does not travel with the quote.
        quoted = end > 2 and texts[end - 1] in ('"', "”") and texts[end - 2] == "."
        self.final = (
            [end - 2] if quoted else [i for i in range(end, len(texts)) if texts[i].strip()]
        )
        self.mark = "".join(texts[i] for i in self.final)
        if not self.mark and end and re.fullmatch(r"[A-Za-z.]+\.", texts[end - 1]):
            self.mark = "."
        enclosures = _enclosures(sentence)
        self.enclosures = enclosures or []
        self.first = next((i for i, t in enumerate(sentence) if not t.is_space), 0)
        self.body = trim(sentence[self.first : 0 if enclosures is None else end])
        self.protected = {i for i in range(1, len(texts)) if i in glued}
        self.verbatim = self.protected | {i - 1 for i in self.protected}
        self.verbatim.update(*literal_tokens(sentence))
        self.whole = self.protected | glued_tokens(sentence)
        for left, right in self.enclosures:
            self.whole.update(range(left + 1, right - (texts[right - 1] in ",.")))

    def pieces(self, parts: Iterable[Part]) -> list[Piece]:
        """Return the parts word by word, with no comma doubled or left at an edge."""
        flat: list[Piece] = []
        for part in parts:
            if isinstance(part, Span):
                flat.extend(range(part.start - self.start, part.end - self.start))
            else:
                flat.append(part if isinstance(part, str) else part.i - self.start)
        kept: list[Piece] = []
        for piece in flat:
            if isinstance(piece, int) and not 0 <= piece < len(self.texts):
                return []
            if piece == "" or piece in self.final:
                continue
            if [self._word(p) for p in (*kept[-2:], piece)] in ([",", '"', ","], [",", "”", ","]):
                continue
            if self._word(piece) != "," or (kept and self._word(kept[-1]) not in ",;:"):
                kept.append(piece)
        return kept[:-1] if kept and self._word(kept[-1]) == "," else kept

    def order(self, pieces: list[Piece]) -> list[int] | None:
        """Return the order of all the tokens, or None if the pieces cut what must stay whole.

        A token that the draft drops stays beside its neighbour.
        """
        kept = [piece for piece in pieces if isinstance(piece, int)]
        used, joined = set(kept), set(pairwise([*pieces, *self.final]))
        # A contraction such as "didn't" may go as a whole.
        whole = (i for i in self.whole if i in self.verbatim or not used.isdisjoint((i - 1, i)))
        if len(used) != len(kept) or not kept or any((i - 1, i) not in joined for i in whole):
            return None
        for i in used:
            clitic = self.texts[i][0] in "'’" and self.texts[i][1:].isalpha()
            if clitic and self.sentence[i].tag_ != "POS" and (i - 1, i) not in joined:
                return None
        order: list[int] = []
        end = self.body.end - self.start
        forms = (x.token.i - self.start if isinstance(x, Inflected) else x for x in pieces)
        placed = dict.fromkeys(piece for piece in forms if isinstance(piece, int))
        for i in placed:
            order.extend(range(i) if i == min(placed) else ())
            order.append(i)
            while order[-1] + 1 < end and order[-1] + 1 not in placed:
                order.append(order[-1] + 1)
        order.extend(range(end, len(self.texts)))
        if keep_together(order, self.protected) != order:
            return None
        if any(order.index(b) - order.index(a) != b - a for a, b in self.enclosures):
            return None
        return order

    def text(self, pieces: list[Piece]) -> str | None:
        """Return the pieces as a sentence, or None if a protected stretch would change."""
        written = [self._word(piece) for piece in pieces]
        first = self.first
        is_no_longer_first = first in pieces[1:] and first not in self.verbatim
        if is_no_longer_first and not keeps_capital(self.sentence[first]):
            written[pieces.index(first)] = self.texts[first].lower()
        lead = next((k for k, word in enumerate(written) if word not in _CLOSERS), 0)
        if written[lead].islower() and written[lead][0].isalpha():
            if pieces[lead] not in self.verbatim:
                written[lead] = written[lead].capitalize()
            elif pieces[lead] != first:
                return None
        opening, closing = {a for a, _ in self.enclosures}, {b for _, b in self.enclosures}
        text = written[0]
        for (left, right), word in zip(pairwise(pieces), written[1:], strict=True):
            if isinstance(left, int) and right == left + 1:
                text += self.gaps[left] + word
            else:
                is_tight = word in (",", ";", ":", "'s", "'") or right in closing or left in opening
                text += word if is_tight else f" {word}"
        text = self._finish(text, pieces[-1], closing)
        intact = all(self.sentence[i - 1 : i + 1].text in text for i in self.protected)
        return text if intact else None

    def _finish(self, text: str, last: Piece, closing: set[int]) -> str:
        """Add the final mark, inside a closing quote if the source had its punctuation there."""
        if isinstance(last, int) and last in closing and self.texts[last - 1] in ",.":
            return text[:-1].removesuffix(",") + self.mark + text[-1]
        return text if self.mark == "." and text.endswith(".") else text + self.mark

    def _word(self, piece: Piece) -> str:
        return piece if isinstance(piece, str) else self.texts[piece]


_SINGULAR, _PLURAL = word_set("he him his she her it its"), word_set("they them their")
# After these kinds of move, a pronoun and its noun may change places.
_EXCHANGING = ("adjunct to front", "adjunct to end", "cause", "contrast")


def _antecedents(pronoun: Token, sentence: Span) -> list[Token]:
    word, verb = pronoun.lower_, pronoun.head
    if word not in _SINGULAR and word not in _PLURAL:
        return []
    is_expletive = (
        verb.lemma_ in ("rain", "snow") or verb.lemma_ == "be" and child(verb, "xcomp", "ccomp")
    )
    if word == "it" and is_expletive:
        return []
    return [
        t
        for t in sentence.doc[sentence.start : pronoun.i]
        if t.pos_ in ("NOUN", "PROPN")
        and t.dep_ not in ("compound", "npadvmod")
        and is_plural(t) == (word in _PLURAL)
    ]


def _can_exchange(pronoun: Token, noun: Span) -> bool:
    """Say whether a pronoun and a noun can change places.

    Only a name shows that "she" is the noun, which it is not in "Her coat was wet, but she left".
    """
    if pronoun.lower_ in ("he", "she") and noun.root.pos_ != "PROPN":
        return False
    if pronoun.head.pos_ == "ADJ":
        return False  # "made it possible"
    return not any(t.is_punct or t.tag_.startswith("W") for t in noun) and noun[-1].pos_ != "ADV"


def _exchange(pieces: list[Piece], pronoun: int, noun: list[int]) -> list[Piece] | None:
    here = pieces.index(pronoun)
    there = pieces.index(noun[0]) if noun and noun[0] in pieces else 0
    if there <= here or pieces[there : there + len(noun)] != noun:
        return None
    return [*pieces[:here], *noun, *pieces[here + 1 : there], pronoun, *pieces[there + len(noun) :]]


def after_antecedents(sentence: Span, pieces: list[Piece], kind: str) -> list[Piece]:
    """Return the pieces with each pronoun after its noun, or an empty list if that fails.

    An early pronoun and its noun change places: "Owls hunt well because they hear well" becomes
    "Because owls hear well, they hunt well". English lets a pronoun lead in a report, and in an
    opening adjunct if the subject follows.
    """
    if kind == "attribution":
        return pieces
    start = sentence.start
    kept = [sentence[i] for i in pieces if isinstance(i, int)]
    for place, token in enumerate(kept):
        nouns = _antecedents(token, sentence)
        if not nouns or any(noun in kept[:place] for noun in nouns):
            continue
        subjects = [t for t in nouns if t.dep_ in SUBJECTS]
        if kind in _EXCHANGING and len(nouns) == len(subjects) == 1 and token.dep_ in SUBJECTS:
            noun = phrase(nouns[0], sentence)
            if _can_exchange(token, noun) and (
                mended := _exchange(pieces, token.i - start, [t.i - start for t in noun])
            ):
                return mended
        if kind != "adjunct to front" or not subjects:
            return []
    return pieces
