"""Finding everything in a row that points into its text, at any depth and under any key.

Numbers are moved if the words that they quote bear them out, or if they are a labelled span that
fits the text. They are left alone if they measure something else or point into another field.
Whatever remains and may point into the text raises a ValueError, so the row gets no copies.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from . import field_names
from .pointers import (
    Ending,
    Pointer,
    Slot,
    covers_words,
    cuts_a_word,
    plain_pointer,
    quoted_pointer,
    whole_number,
)
from .tagging import TAG

_SPELT_RANGE = re.compile(r"(?<![\w.])\d+\s*[-:,; ]\s*\d+(?![\w.])")
_SPELT_POINTER = re.compile(r"""(start|begin|offset)\w*["']\s*:\s*\d|[\[(]\d+,\s*\d+,""", re.I)
_LONGEST_TUPLE = 6


class TokenRange(NamedTuple):
    """Prodigy's `token_start` and `token_end`, which repeat the `pointer` with this number."""

    holder: dict[str, Any]
    pointer: int


def _doubt_error(key: Any, value: Any) -> ValueError:
    return ValueError(
        f"has {value!r:.60} under '{key}', which may point into its text, so it gets no copies. "
        "Give a span as start, end and the text that it covers, or remove the field."
    )


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _quotes(slots: Sequence[Slot]) -> list[Slot]:
    return [slot for slot in slots if isinstance(slot.value, str) and slot.value.strip()]


class PointerSearch:
    """The pointers of one row, whose `fields` do not include the text itself.

    `token_ranges` and `token_indices` count tokens, and only the row's tokens can move them.
    """

    def __init__(self, fields: dict[str, Any], text: str) -> None:
        self.text, self._fields = text, fields
        self.pointers: list[Pointer] = []
        self.token_ranges: list[TokenRange] = []
        self.token_indices: list[Slot] = []
        self._understood = 0  # pairs of numbers, including those that point elsewhere
        self._visit_dict(fields, ())
        if any(pointer.in_utf16 for pointer in self.pointers):  # only those after an emoji show it
            self.pointers = [pointer._replace(in_utf16=True) for pointer in self.pointers]

    def _visit(self, value: Any, path: tuple[Any, ...], is_item: bool = False) -> None:
        """Search a value. `path` has the keys to it, and `is_item` says that a list holds it."""
        if isinstance(value, dict):
            self._visit_dict(value, path)
        elif isinstance(value, list | tuple):
            self._visit_list(list(value) if isinstance(value, tuple) else value, path, is_item)
        elif isinstance(value, str):
            self._check_string(value, path[-1])

    def _visit_dict(self, holder: dict[str, Any], path: tuple[Any, ...]) -> None:
        before, done = len(self.pointers), set[Any]()
        of_tokens = {"token_start", "token_end"} & holder.keys()
        for key in holder:
            if key not in done and key not in of_tokens:
                done |= self._take_keys(holder, key, path)
        if of_tokens and len(self.pointers) == before + 1:
            self.token_ranges.append(TokenRange(holder, before))
            done |= of_tokens
        if path and all(type(holder.get(key)) is int for key in ("head", "child")):
            self.token_indices += [Slot(holder, "head"), Slot(holder, "child")]
        for key, value in holder.items():
            if key not in done:
                self._check_number(holder, key, path)
                self._visit(value, (*path, key))

    def _take_keys(self, holder: dict[str, Any], key: Any, path: tuple[Any, ...]) -> set[Any]:
        """Take the pointers that start under this key, and return the keys that they use.

        Parallel lists, such as {"start": [0, 9], "end": [4, 12]}, hold one in each position.
        """
        value = holder[key]
        starts = value if isinstance(value, list) else [value]
        if not starts or None in map(whole_number, starts):
            return set()
        ending: Ending = "exclusive"
        if (other := field_names.end_key(key, holder)) is None:
            if not (field_names.is_start(key) or (path and field_names.is_index(key))):
                return set()
            other, ending = field_names.length_key(key, holder), "length"
        rows = [{name: Slot(holder, name) for name in holder}]
        if isinstance(value, list):
            parallel = {k: v for k, v in holder.items() if type(v) is list and len(v) == len(value)}
            rows = [{k: Slot(v, i) for k, v in parallel.items()} for i in range(len(value))]
        for slots in rows:
            start, end = slots.pop(key), slots.pop(other, None)
            if end and whole_number(end.value) is None:
                return set()
            if self._take_quoted(start, end, ending, _quotes([*slots.values()])):
                continue
            if end is None:
                return set()
            self._take_unquoted(plain_pointer(start, end, ending), key, slots, path)
        return {key, other}

    def _take_quoted(
        self, start: Slot, end: Slot | None, ending: Ending, quotes: list[Slot]
    ) -> bool:
        """Say whether a quote shows what the numbers point to, in the text or in another field."""
        pointer = quoted_pointer(self.text, start, end, ending, quotes)
        if pointer and (end or not cuts_a_word(self.text, pointer.span)):
            self.pointers.append(pointer)
        elif not quotes or not any(
            quoted_pointer(other, start, end, ending, [q for q in quotes if q.value != other])
            for other in _strings(self._fields)
        ):
            return False
        self._understood += 1
        return True

    def _take_unquoted(
        self, pointer: Pointer, key: Any, siblings: dict[Any, Slot], path: tuple[Any, ...]
    ) -> None:
        """Take, ignore or refuse two numbers that no quote bears out, as their keys suggest."""
        start, end = pointer.span
        if field_names.is_measure(key) or (path and field_names.is_measure(path[-1])):
            return
        in_range = 0 <= start <= end <= len(self.text)
        is_span = field_names.counts_characters(key) or any(map(field_names.holds_spans, path))
        is_span |= (
            bool(path) and any(map(field_names.is_label, siblings)) and field_names.is_place(key)
        )
        quotes = _quotes([slot for name, slot in siblings.items() if field_names.is_quote(name)])
        if path and quotes and (is_span or in_range):
            raise ValueError(
                f"has a span from {start} to {end} for {quotes[0].value!r:.40}, but its text has "
                f"{self.text[start:end]!r:.40} there. Correct the offsets."
            )
        if is_span and not any(map(field_names.counts_tokens, (key, *path[-1:]))):
            self._take_span(pointer)
        elif in_range and (
            is_span or field_names.is_place(key) or covers_words(self.text, pointer.span)
        ):
            raise _doubt_error(key, start)

    def _take_span(self, pointer: Pointer) -> None:
        """Take what is surely a span, though nothing quotes its words."""
        start, end = pointer.span
        if not 0 <= start < end <= len(self.text):
            raise ValueError(
                f"has a span from {start} to {end}, which is empty or outside its text. Correct "
                "the offsets."
            )
        if cuts_a_word(self.text, pointer.span):
            raise ValueError(
                f"has a span from {start} to {end}, which cuts a word: {self.text[start:end]!r:.40}"
                ". Count characters up to and without the end, or add the span's text."
            )
        self.pointers.append(pointer)
        self._understood += 1

    def _visit_list(self, items: list[Any], path: tuple[Any, ...], is_item: bool) -> None:
        if not any(isinstance(item, dict | list | tuple) for item in items):
            self._check_per_word(items, path[-1])
            if self._take_tuple(items, path, is_item):
                return
        for item in items:
            before = self._understood
            self._visit(item, path, is_item=True)
            if field_names.lists_entities(path[-1]) and not is_item and self._understood == before:
                raise ValueError(f"has the entity {item!r:.60}. Give it as [start, end, label].")

    def _take_tuple(self, items: list[Any], path: tuple[Any, ...], is_item: bool) -> bool:
        """Take a list such as [start, end, label], and say whether it was one."""
        key, slots = path[-1], [Slot(items, i) for i in range(len(items))]
        numbers = [slot for slot in slots if type(slot.value) is int]
        quotes = _quotes(slots)
        if not numbers or field_names.is_measure(key):
            return False
        is_place = field_names.is_place(key) or (
            is_item and any(map(field_names.holds_spans, path))
        )
        if len(numbers) == 2 and numbers[0].key + 1 == numbers[1].key:
            if self._take_quoted(numbers[0], numbers[1], "exclusive", quotes):
                return True
            is_labelled = is_item and bool(quotes) and numbers[0].key == 0
            if (is_place or is_labelled) and not field_names.counts_tokens(key):
                self._take_span(plain_pointer(numbers[0], numbers[1], "exclusive"))
                return True
        spans = pairwise(slot.value for slot in numbers)
        is_tuple = len(numbers) == 2 or (quotes and len(items) <= _LONGEST_TUPLE)
        are_classes = field_names.is_label(key) and not is_item and not quotes
        if is_tuple and not are_classes and any(covers_words(self.text, span) for span in spans):
            raise _doubt_error(key, items)
        if is_place and all(0 <= slot.value <= len(self.text) for slot in numbers):
            raise _doubt_error(key, items)
        return False

    def _check_number(self, holder: dict[str, Any], key: Any, path: tuple[Any, ...]) -> None:
        """Refuse a lone number that seems to give a place, by its key or by the word beside it."""
        number = whole_number(holder[key])
        if number is None or not 0 <= number <= len(self.text):
            return
        near = self.text.split()[max(number - 1, 0) : number + 1]
        names_a_word = any(word.strip(".,;:?!") in holder.values() for word in near)
        is_place = field_names.is_place(key) and not (path and field_names.is_measure(path[-1]))
        if is_place or (path and field_names.is_index(key) and names_a_word):
            raise _doubt_error(key, holder[key])

    def _check_string(self, value: str, key: Any) -> None:
        """Refuse offsets or tags that are spelt out in a string."""
        is_place = field_names.is_place(key) or field_names.lists_entities(key)
        if (is_place and _SPELT_RANGE.search(value)) or (
            value.lstrip().startswith(("[", "{")) and _SPELT_POINTER.search(value)
        ):
            raise _doubt_error(key, value)
        parts = value.replace(",", " ").split()
        if len(parts) > 1 and all(map(TAG.fullmatch, parts)):
            self._check_per_word(parts, key)

    def _check_per_word(self, items: list[Any], key: Any) -> None:
        """Refuse the text's own tokens, and a list with a tag for each."""
        spelt = [item for item in items if isinstance(item, str)]
        are_tokens = bool(spelt) and (
            field_names.words(key) == ("tokens",)
            or (len(spelt) > 1 and "".join(spelt).lower() == "".join(self.text.lower().split()))
        )
        are_tags = (
            len(spelt) > 1
            and all(map(TAG.fullmatch, spelt))
            and ("O" in spelt or all("-" in tag for tag in spelt))
        )
        one_each = len(items) == len(self.text.split()) > 2 and field_names.is_per_word(key)
        if are_tokens or are_tags or one_each:
            raise ValueError(
                f"has tokens or their tags under '{key}', which would not fit a paraphrase. Use "
                "CoNLL, or remove the field."
            )
