"""Prodigy's tokens, and the spans and relations that count them.

A copy of a row gets new tokens. Inside a span they are the source's, so every token number that a
label uses has a counterpart in the copy.
"""

from typing import Any

from ..runtime.loading import english_tokenizer
from .base import Copy, Offsets, trimmed
from .pointer_search import PointerSearch, TokenRange

_TOKEN_KEYS = {"text", "start", "end", "id", "ws", "disabled", "style", "tokenizer_id"}


def _tokenised(text: str, start: int, end: int) -> list[Offsets]:
    """Return the offsets of spaCy's tokens between `start` and `end`."""
    tokens = english_tokenizer()(text[start:end])
    return [(start + t.idx, start + t.idx + len(t)) for t in tokens if t.text.strip(" ")]


def are_tokens(value: Any) -> bool:
    """Say whether a field's value may be a list of Prodigy's tokens."""
    return isinstance(value, list) and all(isinstance(token, dict) for token in value)


class Tokens:
    """The tokens that a row lists, or else spaCy's, which Prodigy would use.

    Tokens that do not fit the text or the spans are left out of a copy, with the spans' token
    numbers, and Prodigy makes them anew. A relation cannot do without them.
    """

    def __init__(self, listed: list[dict[str, Any]] | None, search: PointerSearch) -> None:
        if other := {key for token in listed or () for key in token} - _TOKEN_KEYS:
            raise ValueError(
                f"has tokens with '{min(other)}', which new words would lack. Use CoNLL, or "
                "remove that key."
            )
        self._listed, self._search = listed, search
        self._offsets = self._read()
        if not all(map(self._agrees, search.token_ranges)):
            self._offsets = []
        if not all(0 <= slot.value < len(self._offsets) for slot in search.token_indices):
            raise ValueError(
                "has a relation between tokens, but no `tokens` that fit its text and its spans. "
                "Export the row with its tokens."
            )

    def _read(self) -> list[Offsets]:
        """Return the offsets of the row's tokens, or none if they do not fit its text."""
        text = self._search.text
        if self._listed is None:
            return _tokenised(text, 0, len(text)) if self._search.token_ranges else []
        offsets: list[Any] = [(token.get("start"), token.get("end")) for token in self._listed]
        fit = all(
            type(start) is type(end) is int and text[start:end] == token.get("text")
            for token, (start, end) in zip(self._listed, offsets, strict=True)
        )
        return offsets if fit else []

    def _inside(self, span: Offsets) -> list[int]:
        return [i for i, (a, b) in enumerate(self._offsets) if span[0] <= a and b <= span[1]]

    def _span_of(self, numbered: TokenRange) -> Offsets:
        return trimmed(self._search.text, self._search.pointers[numbered.pointer].span)

    def _agrees(self, numbered: TokenRange) -> bool:
        """Say whether a span's token numbers fit its offsets.

        Prodigy's `token_end` is inclusive and spaCy's is not, so either will do.
        """
        inside, holder = self._inside(self._span_of(numbered)), numbered.holder
        return (
            bool(inside)
            and holder.get("token_start", inside[0]) == inside[0]
            and holder.get("token_end", inside[-1]) in (inside[-1], inside[-1] + 1)
        )

    @property
    def spans(self) -> list[Offsets]:
        """The tokens that relations point to, which a paraphrase must keep."""
        return [self._offsets[slot.value] for slot in self._search.token_indices]

    def shift(self, by: int) -> None:
        """Move the listed tokens, for a text that gains so many characters at its start."""
        for token in self._listed if self._listed and self._offsets else ():
            token["start"], token["end"] = token["start"] + by, token["end"] + by

    def move(self, spans: list[Offsets], copy: Copy) -> list[dict[str, Any]] | None:
        """Renumber the row's tokens for a copy that has moved `spans`, and return its tokens."""
        if not self._offsets:
            for holder, _ in self._search.token_ranges:
                holder.pop("token_start", None)
                holder.pop("token_end", None)
            return None
        kept = {
            i: (self._offsets[i][0] + new[0] - old[0], self._offsets[i][1] + new[0] - old[0])
            for old, new in zip(spans, copy.spans, strict=True)
            for i in self._inside(old)
        }
        offsets, done = [], 0
        for start, end in sorted(kept.values()):
            offsets += [*_tokenised(copy.text, done, start), (start, end)]
            done = end
        offsets += _tokenised(copy.text, done, len(copy.text))
        steps = {i: offsets.index(place) - i for i, place in kept.items()}
        for slot in self._search.token_indices:
            slot.put(slot.value + steps[slot.value])
        for numbered in self._search.token_ranges:
            inside = self._inside(self._span_of(numbered))
            for key, i in (("token_start", inside[0]), ("token_end", inside[-1])):
                if key in numbered.holder:
                    numbered.holder[key] += steps[i]
        return self._listed and _tokens_like(self._listed[0], copy.text, offsets)


def _tokens_like(
    pattern: dict[str, Any], text: str, offsets: list[Offsets]
) -> list[dict[str, Any]]:
    """Return tokens with those of the usual keys that the `pattern` token has."""
    tokens = (
        {"text": text[a:b], "start": a, "end": b, "id": i, "ws": text[b : b + 1] == " "}
        for i, (a, b) in enumerate(offsets)
    )
    return [{key: token[key] for key in pattern if key in token} for token in tokens]
