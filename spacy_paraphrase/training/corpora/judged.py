"""What the verifier learns from: rewrites of sentences, each labelled sound or not."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import DataError
from ...paraphrase.verification import as_checked
from ...text.words import fingerprint
from .files import read_rows
from .rewrites import is_for_development, is_text, joined_rows, read_rewrites

_LABELS = {"good": 1, "doubtful": 0, "bad": 0}
_SHAPE = 'Each line must be {"source": "...", "good": ["..."], "bad": ["..."]}.'


class Example(NamedTuple):
    """A source and a rewrite as the verifier reads them. The label is 1 for a sound one."""

    source: str
    text: str
    label: int


def _example(source: str, text: str, label: int) -> Example:
    return Example(as_checked(source), as_checked(text), label)


def _is_inside_a_word(source: str, start: int, old: str) -> bool:
    """Say whether the stretch `old`, from `start`, begins or ends between two letters."""
    edges = (source[i - 1 : i + 1] for i in (start, start + len(old)))
    return any(len(edge) == 2 and edge.isalpha() for edge in edges)


def _edited(source: str, start: int, old: str, new: str) -> str:
    """Return the source with `new` in place of `old`, which must begin at `start`."""
    if not (is_text(old) and is_text(new)):
        raise ValueError("an edit lacks its old or its new words")
    if start < 0 or not source.startswith(old, start) or _is_inside_a_word(source, start, old):
        raise ValueError(f"the source does not have the words {old!r} at {start}")
    return source[:start] + new + source[start + len(old) :]


def _labelled(row: dict[str, Any]) -> Iterator[tuple[str, int]]:
    """Yield a row's rewrites, which are whole texts or single edits of the source."""
    for key, label in _LABELS.items():
        texts, edits = row.get(key, []), row.get(f"{key}_edits", [])
        if not isinstance(texts, list) or not all(map(is_text, texts)):
            raise ValueError(f"`{key}` is no list of texts")
        yield from ((text, label) for text in texts)
        yield from ((_edited(row["source"], *edit), label) for edit in edits)


def read_judged(folder: Path, public: Mapping[str, str], tests: set[str]) -> list[Example]:
    """Read labelled rewrites. A row whose source is not at hand, or is a test's, is passed over."""
    examples: list[Example] = []
    for place, row in joined_rows(folder, public, Counter()):
        try:
            if not (rewrites := list(_labelled(row))):
                raise ValueError("it has no rewrites")
        except (ValueError, TypeError) as error:
            raise DataError(f"{place} is no judged row ({error}). {_SHAPE}") from None
        if fingerprint(row["source"]) not in tests:
            examples += [_example(row["source"], text, label) for text, label in rewrites]
    if len({example.label for example in examples}) < 2:
        raise DataError(f"'{folder}' needs .jsonl files with both good and bad rewrites.")
    return examples


def read_contrasts(folder: Path) -> list[Example]:
    """Read paraphrases, each with a near copy that means something else."""
    return [
        _example(row["texts"][0], row[key][1], label)
        for path in sorted(folder.glob("*.jsonl"))
        for row in read_rows(path)
        for label, key in enumerate(["contrast", "texts"])
    ]


def read_sound(folder: Path, public: Mapping[str, str], tests: set[str]) -> list[Example]:
    """Read the corpus's own rewrites, which show that a deep one can be sound."""
    return [
        _example(group.source, text, 1)
        for group in read_rewrites(folder, public, tests, Counter())
        if not is_for_development(group.source)
        for text in group.rewrites.values()
    ]
