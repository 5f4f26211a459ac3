"""What the critic learns from: rewrites and single edits, each judged good or bad."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import DataError
from ..generation.edits import Edit, Editor, apart
from ..models.checkers import Marked
from .files import read_lines, read_rows

_MOST_EDITS = 7  # in one example
_SOUND_SHARE = 0.5  # of the sentences, which give one more example, with good edits alone


class Example(NamedTuple):
    """With a label for each part of the rewrite."""

    source: str
    rewrite: Marked
    labels: list[int]


class Judged(NamedTuple):
    source: str
    rewrites: list[tuple[str, int]]
    edits: dict[Edit, int]


def _edit(editor: Editor, start: int, old: str, new: str) -> Edit:
    fits = (
        start >= 0
        and editor.source[start:].startswith(old)
        and old.strip()
        and new.strip().encode()
    )
    if edit := fits and editor.replacing(editor.source[:start], old, new):
        return edit
    raise ValueError(f"the source does not have the words {old!r} at {start}")


def _judged(row: dict[str, Any]) -> Judged:
    kind = "_edits" if "good_edits" in row or "bad_edits" in row else ""
    source: Any = row.get("source")
    lists: list[Any] = [row.get(f"bad{kind}"), row.get(f"good{kind}")]
    if kind and ("good" in row or "bad" in row):
        raise ValueError("it has both rewrites and edits")
    if not all(isinstance(own, list) for own in lists):
        raise ValueError(f"`good{kind}` or `bad{kind}` is missing or no list")
    items = [(item, label) for label, own in enumerate(lists) for item in own]
    texts = [source] if kind else [source, *(text for text, _ in items)]
    if not all(isinstance(text, str) and text.strip().encode() for text in texts):
        raise ValueError("the source or a rewrite is missing, empty or no string")
    if kind:
        editor = Editor(source)
        return Judged(source, [], {_edit(editor, *item): label for item, label in items})
    return Judged(source, items, {})


def read_judged(folder: Path) -> list[Judged]:
    """A line holds a `source` and lists of its `good` and `bad` rewrites, or edits."""
    rows: list[Judged] = []
    for path in sorted(folder.glob("*.jsonl")):
        for number, line in read_lines(path):
            try:
                rows.append(_judged(json.loads(line)))
            except (ValueError, TypeError, AttributeError, RecursionError) as error:
                raise DataError(
                    f"'{path}', line {number} is no judged row ({error}). Each line must be "
                    '{"source": "...", "good": ["..."], "bad": ["..."]}, or have "good_edits" '
                    'and "bad_edits", which list [first character, "old words", "new words"].'
                ) from None
    if len({label for row in rows for _, label in [*row.rewrites, *row.edits.items()]}) < 2:
        raise DataError(f"'{folder}' needs .jsonl files with both good and bad rewrites.")
    return rows


def read_contrasts(folder: Path) -> list[Example]:
    return [
        Example(row["texts"][0], Marked(row[key][1]), [label])
        for path in sorted(folder.glob("*.jsonl"))
        for row in read_rows(path)
        for label, key in enumerate(["contrast", "texts"])
    ]


def _edited(editor: Editor, edits: list[Edit], labels: list[int]) -> Example:
    """The whole is good if every edit is. The edits are in the source's order."""
    text, parts = editor.marked(editor.source, edits)
    return Example(editor.source, Marked(text, [None, *parts]), [min(labels), *labels])


def examples(row: Judged, rng: random.Random, with_edits: bool) -> Iterator[Example]:
    """Edits are combined at random. `with_edits`, a rewrite also speaks for those it is made of."""
    editor = Editor(row.source)
    for text, label in row.rewrites:
        edits = list(editor.edits(text)) if with_edits else []
        if edits and (label or len(edits) == 1) and editor.apply(row.source, edits) == text:
            yield _edited(editor, edits, [label] * len(edits))
        else:
            yield Example(row.source, Marked(text), [label])
    shuffled = rng.sample(list(row.edits), len(row.edits))
    groups = apart(shuffled, _MOST_EDITS)
    if shuffled and rng.random() < _SOUND_SHARE:
        groups += apart([edit for edit in shuffled if row.edits[edit]], rng.randint(2, 5))[:1]
    for group in groups:
        yield _edited(editor, group, [row.edits[edit] for edit in group])
