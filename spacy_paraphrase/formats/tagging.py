"""Sentences whose words have tags such as B-PER, and the tagged words of their paraphrases.

A copy's entities keep their tags, so BIO, IOB1, BILOU and BIOES each stay what they are.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from .base import Copy, Offsets

TAG = re.compile(r"O|[BILUES](-.+)?")

_CHUNKS = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", ""}

_TAGGED_SHARE = 0.8  # of the sentences with tags in the best column, for another to hold tags too

Rows = Sequence[Sequence[str]]


class Layout(NamedTuple):
    """The columns of the words, of their tags, and of their numbers if they have any."""

    word: int
    tags: tuple[int, ...]
    number: int | None = None

    def fits(self, row: Sequence[str]) -> bool:
        """Say whether a row has a word, and a valid tag in each column of tags."""
        return bool(row[self.word]) and all(TAG.fullmatch(row[i]) for i in self.tags)


def _kind(cells: Sequence[str]) -> str:
    """Return what one column of one sentence holds: "tag", "number", "same" or "other"."""
    if all(map(TAG.fullmatch, cells)):
        return "tag"
    if any(list(cells) == [str(i + first) for i in range(len(cells))] for first in (0, 1)):
        return "number"
    return "same" if len(cells) > 1 and len(set(cells)) == 1 else "other"


def _layout(kinds: list[Counter[str]], labels: list[set[str]]) -> Layout | None:
    """Return the layout that the columns' kinds and labels suggest, or None if there is none."""
    columns = range(len(kinds))
    most = max(kind["tag"] for kind in kinds)
    tags = [i for i in columns if most and kinds[i]["tag"] >= _TAGGED_SHARE * most]
    tags = tags[1:] if len(tags) == len(kinds) else tags  # the words "I" and "O"
    numbers = [i for i in columns if kinds[i]["number"] > kinds[i].total() / 2 and len(kinds) > 2]
    rest = [i for i in columns if i not in tags and i not in numbers[:1]]
    if not tags or not rest:
        return None
    word = next((i for i in rest if kinds[i]["same"] <= kinds[i].total() / 2), rest[0])
    entities = [i for i in tags if not (labels[i] <= _CHUNKS and labels[i] - {""})]
    return Layout(word, tuple(entities or tags), numbers[0] if numbers else None)


def find_layouts(sentences: Iterable[Rows]) -> dict[int, Layout]:
    """Return the layout for each number of columns, as most of a file's sentences have it.

    Beside a column of entities, one of chunks is no tag: it would leave no word free to change.
    """
    kinds = defaultdict[tuple[int, int], Counter[str]](Counter)
    labels = defaultdict[tuple[int, int], set[str]](set)
    for rows in sentences:
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        for i, cells in enumerate(zip(*(row for row in rows if len(row) == width), strict=True)):
            kinds[width, i][kind := _kind(cells)] += 1
            if kind == "tag":
                labels[width, i].update(cell[2:] for cell in cells)
    layouts = {
        width: _layout(
            [kinds[width, i] for i in range(width)], [labels[width, i] for i in range(width)]
        )
        for width in {width for width, _ in kinds}
    }
    return {width: layout for width, layout in layouts.items() if layout}


def _words(text: str, known: Container[str]) -> Iterator[str]:
    """Yield a paraphrase's words. Final punctuation is split off, unless the source has it so."""
    for word in text.split():
        bare = word if word.lower() in known else word.rstrip(",.;:?!") or word
        yield from filter(None, [bare, word[len(bare) :]])


class Sentence(NamedTuple):
    """A tagged sentence, with a row of cells for each word.

    >>> sentence = Sentence([["Fly", "O"], ["to", "O"], ["Oslo", "B-LOC"]], Layout(0, (1,)))
    >>> sentence.spans()
    [(7, 11)]
    >>> sentence.copy(Copy("Oslo, please", [(0, 4)]))
    [['Oslo', 'B-LOC'], [',', 'O'], ['please', 'O']]
    """

    rows: Rows
    layout: Layout

    @classmethod
    def of(cls, rows: Rows, layouts: dict[int, Layout]) -> "Sentence":
        """Return the sentence, or raise a ValueError that names a row that does not fit."""
        width = len(rows[0])
        layout = layouts.get(width)
        odd = next((r for r in rows if not layout or len(r) != width or not layout.fits(r)), None)
        if layout is None or odd is not None:
            raise ValueError(
                f"starts a sentence that has {' '.join(odd or ())!r:.60}. Give every word the "
                "same columns, with a tag such as O or B-PER in one of them."
            )
        return cls(rows, layout)

    @property
    def words(self) -> list[str]:
        """The sentence's words, without their tags."""
        return [row[self.layout.word] for row in self.rows]

    def entities(self) -> list[range]:
        """Return the words of each entity. Those that overlap, in two columns, count as one."""
        entities: list[range] = []
        previous = ["O"] * len(self.layout.tags)
        for i, row in enumerate(self.rows):
            tags = [row[column] for column in self.layout.tags]
            pairs = zip(previous, tags, strict=True)
            if any(b[0] in "ILE" and a[0] in "BI" and a[1:] == b[1:] for a, b in pairs):
                entities[-1] = range(entities[-1].start, i + 1)
            elif set(tags) != {"O"}:
                entities.append(range(i, i + 1))
            previous = tags
        return entities

    def spans(self) -> list[Offsets]:
        """Return the entities' offsets in the words, joined by spaces."""
        if any(len(word.split()) > 1 for word in self.words):
            raise ValueError("starts a sentence with a space inside a word. Split the word.")
        for i, cells in enumerate(zip(*self.rows, strict=True)):
            is_other = i not in (self.layout.word, self.layout.number)
            if is_other and all(map(str.isdecimal, cells)) and len(set(cells)) > 1:
                raise ValueError(
                    f"starts a sentence with numbers in column {i + 1}, such as heads or offsets, "
                    "which would not fit a paraphrase. Remove the column."
                )
        starts = [0, *accumulate(len(word) + 1 for word in self.words)]
        return [(starts[entity.start], starts[entity.stop] - 1) for entity in self.entities()]

    def copy(self, new: Copy) -> list[list[str]]:
        """Return a paraphrase's rows. A word keeps its other cells, and a new word gets "_"."""
        word_column, tag_columns, number_column = self.layout
        cuts = sorted({0, len(new.text), *(offset for span in new.spans for offset in span)})
        entities = {
            start: words for (start, _), words in zip(new.spans, self.entities(), strict=True)
        }
        known = {row[word_column].lower(): row for row in reversed(self.rows)}
        columns = list(zip(*self.rows, strict=True))
        unknown = [
            c[0] if i < word_column and len(set(c)) == 1 else "_" for i, c in enumerate(columns)
        ]
        rows: list[list[str]] = []
        for start, end in pairwise(cuts):
            if start in entities:
                entity = [list(self.rows[i]) for i in entities[start]]
                for i in tag_columns:
                    tag, previous = entity[0][i], rows[-1][i] if rows else "O"
                    if tag[0] == "I" and previous != "O" and previous[1:] == tag[1:]:
                        entity[0][i] = f"B{tag[1:]}"  # or IOB1 would join the two entities
                rows += entity
                continue
            for word in _words(new.text[start:end], known):
                row = known.get(word.lower(), unknown)
                rows.append(["O" if i in tag_columns else cell for i, cell in enumerate(row)])
                rows[-1][word_column] = word
        if number_column is not None:
            first = 0 if self.rows[0][number_column] == "0" else 1
            for number, cells in enumerate(rows, first):
                cells[number_column] = str(number)
        return rows
