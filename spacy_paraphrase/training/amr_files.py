"""Reading AMR corpora, and the lexicon files that help to align them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import DataError
from .files import read_lines

_FIELD = re.compile(r"(?:^|\s)::(\S+)((?:(?!\s::\S).)*)")
_VERBALISED = re.compile(r"(?:MAYBE-)?VERBALIZE (\S+) TO (.*)")


class Entry(NamedTuple):
    """One graph of a file, still as text, with the fields of the comments before it."""

    graph: str
    fields: dict[str, str]
    line: int

    @property
    def sentence(self) -> str:
        return self.fields["snt"]


def read_entries(path: Path) -> Iterator[Entry]:
    """Each graph follows a `# ::snt` comment that gives its sentence."""
    fields: dict[str, str] = {}
    lines: list[str] = []
    start = 0
    for number, line in [*read_lines(path), (0, "#")]:
        if line.lstrip().startswith("#"):
            if lines:
                yield Entry("".join(lines).strip(), fields, start)
                fields, lines = {}, []
            found = {key: value.strip() for key, value in _FIELD.findall(line.lstrip()[1:])}
            if "snt" in fields and ("snt" in found or not number):
                raise DataError(
                    f"'{path}' has no graph for the sentence {fields['snt']!r}. Add or remove it."
                )
            fields |= found
        elif not fields.get("snt"):
            raise DataError(
                f"'{path}', line {number}: the graph has no sentence. "
                "Put a line such as `# ::snt It rains.` before each graph."
            )
        else:
            start = start if lines else number
            lines.append(line)


def read_lexicon(paths: Iterable[Path]) -> dict[str, set[str]]:
    """Lemmas' concepts. A line is `lemma TAB pos TAB concepts` or `VERBALIZE word TO ...`."""
    lexicon = defaultdict(set)
    for path in paths:
        for _, line in read_lines(path):
            if verbalised := _VERBALISED.match(line):
                lexicon[verbalised[1]].update(re.findall(r"[\w-]+-\d\d\b", verbalised[2]))
            elif line.count("\t") == 2:
                lemma, _, concepts = line.split("\t")
                lexicon[lemma].update(concepts.split())
    return dict(lexicon)
