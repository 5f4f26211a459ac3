"""What a field's name says of its value, in any spelling.

>>> [is_start(name) for name in ("start_char", "startChar", "Start char", "end")]
[True, True, True, False]
>>> end_key("startOffset", ["label", "endOffset"])
'endOffset'
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_FUSED = re.compile(r"(start|begin|end)(?=(?:offset|char|pos|index|idx))")

_STARTS = {"start", "starts", "begin", "begins"}
_ENDS = {"end", "ends", "stop", "to", "last"}
_INDICES = {"index", "idx", "indices", "position", "positions", "pos"}
_CHARACTERS = {"char", "chars", "character", "offset", "offsets", "span"}
_TOKENS = {"token", "tokens", "tok", "word", "words"}
_SPANS = {"entities", "entity", "ents", "spans", "span", "mentions", "mention"}
_LABELS = {"label", "labels", "entity", "tag", "tags", "type", "category", "class", "classes"}
_QUOTES = {"text", "quote", "exact", "word", "token", "surface", "mention", "term", "substring"}
_OTHER_MEASURES = set(
    "time times timestamp date day week month year hour minute minutes sec secs second seconds ms "
    "utc tz timezone audio video frame sample page line age price is has of".split()
)
_HASHES = {"hash", "md", "sha", "checksum", "digest", "fingerprint"}
_HASHED = {"input", "task", "text", "content", "row", "example", "sentence", "doc"}


@lru_cache(maxsize=4096)
def words(key: Any) -> tuple[str, ...]:
    """Return the key's words. spaCy stores an extension under ("._.", its name, None, None)."""
    key = key[1] if isinstance(key, tuple) and key[:1] == ("._.",) else key
    return tuple(word.lower() for word in _WORD.findall(_FUSED.sub(r"\1_", str(key))))


def _has(key: Any, among: set[str]) -> bool:
    return not among.isdisjoint(words(key))


def _partner(
    key: Any, others: Iterable[Any], start_words: set[str], partner_words: set[str]
) -> Any:
    """Return the key that is this one with one of `partner_words` for one of `start_words`."""
    rest = [word for word in words(key) if word not in start_words]
    for other in others if _has(key, start_words) else ():
        if (
            _has(other, partner_words)
            and [word for word in words(other) if word not in partner_words] == rest
        ):
            return other
    return None


def end_key(key: Any, others: Iterable[Any]) -> Any:
    """Return the key of the end that goes with this start, or None."""
    return _partner(key, others, _STARTS | {"from", "first"}, _ENDS)


def length_key(key: Any, others: Iterable[Any]) -> Any:
    """Return the key of the length that goes with this start, or None."""
    return _partner(key, others, _STARTS | _INDICES | {"offset"}, {"length", "len"})


def is_start(key: Any) -> bool:
    """Say whether the key names where something starts."""
    return _has(key, _STARTS | {"offset", "offsets"}) and not _has(key, _ENDS)


def is_index(key: Any) -> bool:
    """Say whether the key may give a place in a text, but as well one in a list or a table."""
    return _has(key, _INDICES)


def is_place(key: Any) -> bool:
    """Say whether a small number under this key is most likely a place in the text."""
    named = _has(key, _STARTS | {"end", "ends", "offset", "offsets", "span", "spans"})
    return (named or (is_index(key) and _has(key, _TOKENS | _CHARACTERS))) and not is_measure(key)


def is_measure(key: Any) -> bool:
    """Say whether the key counts something other than text, such as seconds or pages."""
    return _has(key, _OTHER_MEASURES)


def counts_characters(key: Any) -> bool:
    """Say whether a number under this key counts the characters of a text."""
    return _has(key, _CHARACTERS) and not counts_tokens(key) and not is_measure(key)


def counts_tokens(key: Any) -> bool:
    """Say whether a number under this key counts tokens or words."""
    return _has(key, _TOKENS)


def holds_spans(key: Any) -> bool:
    """Say whether the key names entities, mentions or other spans."""
    return not _SPANS.isdisjoint(words(key)[-1:])


def lists_entities(key: Any) -> bool:
    """Say whether every item under this key must be a span."""
    return words(key) in (("entities",), ("ents",), ("spans",))


def is_label(key: Any) -> bool:
    """Say whether the key names a label, a tag or a class."""
    return _has(key, _LABELS)


def is_per_word(key: Any) -> bool:
    """Say whether a list under this key may have an item for each word."""
    return _has(key, _TOKENS | {"ner", "pos", "upos", "slot", "slots", "heads", "deps", "lemmas"})


def is_quote(key: Any) -> bool:
    """Say whether the key repeats the words that a span covers."""
    return not _QUOTES.isdisjoint(words(key)[-1:])


def is_hash(key: Any) -> bool:
    """Say whether the key is a hash of the row or its text, and not, say, of a user's name."""
    return _has(key, _HASHES) and all(w in _HASHES | _HASHED or w.isdecimal() for w in words(key))
