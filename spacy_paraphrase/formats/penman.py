"""Files of AMR graphs in PENMAN notation, each after comments such as `# ::snt It rains.`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_FIELD = re.compile(r"(?:^|\s)::(\S+)((?:(?!\s::\S).)*)")
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')


class Entry(NamedTuple):
    """One graph of a file, still as text, with the fields of the comments before it."""

    graph: str
    fields: dict[str, str]
    line: int

    @property
    def sentence(self) -> str:
        """The sentence of the `# ::snt` comment."""
        return self.fields["snt"]


def read_graphs(lines: Iterable[str]) -> Iterator[Entry]:
    r"""Yield each graph. One that is never closed ends where the next begins.

    A sentence that no graph follows is yielded with an empty one.

    >>> (entry,) = read_graphs(["# ::snt It rains.\n", "(r / rain-01)\n"])
    >>> entry.sentence, entry.graph, entry.line
    ('It rains.', '(r / rain-01)', 2)
    """
    graph, fields, start, depth, after_gap = list[str](), dict[str, str](), 0, 0, False
    for number, line in enumerate(lines, 1):
        text = line.strip()
        is_gap = not text or text[0] == "#"
        new_fields = {k: v.strip() for k, v in _FIELD.findall(text[1:])} if is_gap else {}
        opens = text.startswith("(") and (depth <= 0 or (after_gap and line[0] == "("))
        if (graph and (opens or new_fields)) or ("snt" in fields and "snt" in new_fields):
            yield Entry("".join(graph).strip(), fields, start if graph else number)
            graph, fields, depth = [], {}, 0
        fields |= new_fields
        if not is_gap:
            start = start if graph else number
            graph.append(line)
            bare = _STRING.sub("", line)
            depth += bare.count("(") - bare.count(")")
        elif graph:
            graph.append("\n")  # so that an error names the right line
        after_gap = is_gap
    if graph or "snt" in fields:
        yield Entry("".join(graph).strip(), fields, start)
