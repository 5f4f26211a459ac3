"""Turns a draft into conventional text, or refuses it for cutting what must stay whole."""

import re
from collections.abc import Container, Iterable
from itertools import pairwise

from spacy.tokens import Span

from ..syntax.literals import glued_tokens, literal_tokens
from ..syntax.orders import keep_together
from .capitals import keeps_capital
from .clauses import Inflected, Part, trim

Piece = int | str  # a token of the sentence, or a new word

_CLOSERS = {'"': '"', "“": "”", "(": ")", "[": "]", "‘": "’", "'": "'"}


def _enclosures(sentence: Span) -> list[tuple[int, int]] | None:
    """Where quotes and brackets open and close; None if they do not pair up."""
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


class Writer:
    """`body` is the sentence without its final mark; it is empty if nothing can safely move."""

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
        """The parts word by word, with no comma doubled or left at an edge."""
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
        """Every token's place, a dropped one beside its neighbour; None for a forbidden cut."""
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
        written = [self._word(piece) for piece in pieces]
        first = self.first
        demoted = first in pieces[1:] and first not in self.verbatim
        if demoted and not keeps_capital(self.sentence[first]):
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
                tight = word in (",", ";", ":", "'s", "'") or right in closing or left in opening
                text += word if tight else f" {word}"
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
