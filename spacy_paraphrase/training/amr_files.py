"""Reading AMR corpora, and the lexicon files that help to align them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import DataError
from ..formats.lines import TextFile
from ..formats.penman import Entry, read_graphs
from .files import read_lines

_VERBALISED = re.compile(r"(?:MAYBE-)?VERBALIZE (\S+) TO (.*)")


def read_entries(path: Path) -> Iterator[Entry]:
    """Each graph follows a `# ::snt` comment that gives its sentence."""
    for entry in read_graphs(TextFile(path, f"'{path}'").lines()):
        if not entry.graph:
            raise DataError(
                f"'{path}' has no graph for the sentence {entry.sentence!r}. Add or remove it."
            )
        if not entry.fields.get("snt"):
            raise DataError(
                f"'{path}', line {entry.line}: the graph has no sentence. "
                "Put a line such as `# ::snt It rains.` before each graph."
            )
        yield entry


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
