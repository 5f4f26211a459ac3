"""Strict reading of PENMAN.

The penman library repairs or ignores several faults, such as a variable defined twice or text after
the graph, and it recurses without a limit. So the text is parsed here, which is also faster.
"""

import re
from typing import Any, NoReturn

import penman

from ..errors import GraphError

MAX_CHARACTERS = 1_000_000
MAX_NODES = 1_000
MAX_TRIPLES = 5_000
MAX_DEPTH = 200

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*) | (?P<open>\() | (?P<close>\)) | (?P<slash>/)
      | (?:(?P<string>"(?:[^"\\\n]|\\.)*") | (?P<role>:[^\s"()/:~]+) | (?P<symbol>[^\s"()/:~]+))
        (?:~(?:[a-z]\.?)?[0-9]+(?:,[0-9]+)*)?
      | (?P<other>[^ \t\r\n])""",
    re.VERBOSE,
)
# For each thing that may be due, the tokens that supply it and what is due after them.
_GRAMMAR = {
    "'('": {"open": "a variable"},
    "a variable": {"symbol": "'/'"},
    "'/'": {"slash": "a concept"},
    "a concept": {"symbol": "a role or ')'", "string": "a role or ')'"},
    "a role or ')'": {"role": "the role's value", "close": "a role or ')'"},
    "the role's value": {
        "symbol": "a role or ')'",
        "string": "a role or ')'",
        "open": "a variable",
    },
    "the end of the text, because the graph is complete": {},
}
_START, *_, _END = _GRAMMAR


def _fail(text: str, offset: int, problem: str) -> NoReturn:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    place = f"line {line}, column {column} ({text[offset : offset + 24]!r})"
    raise GraphError(f"Cannot read the PENMAN graph at {place}: {problem}.", line, column)


def check_size(what: str, count: int, limit: int) -> None:
    """Raise a GraphError if a graph's count of `what` is over the limit."""
    if count > limit:
        raise GraphError(
            f"The graph has more than {limit:,} {what}. Split it, for example into its sentences."
        )


def read_tree(text: str) -> penman.Tree:
    """Return the one graph in `text`, laid out as it is written. Comment lines may precede it."""
    if not isinstance(text, str):
        raise GraphError(f"Expected PENMAN text or a penman.Graph, not a {type(text).__name__}.")
    check_size("characters", len(text), MAX_CHARACTERS)
    due, role, triples, variables = _START, "", 0, set()
    outermost: list[tuple[str, Any]] = []
    opened: list[tuple[int, list[tuple[str, Any]]]] = []  # each bracket's offset and branches
    for token in _TOKEN.finditer(text, text.startswith("\ufeff")):
        kind = token.lastgroup or ""
        if kind == "comment" and due == _START:
            continue
        following = _GRAMMAR[due].get(kind)
        if following is None:
            unclosed = token[0] == '"'
            problem = "this quote is not closed on its line" if unclosed else f"expected {due}"
            _fail(text, token.start(), problem)
        if kind in ("role", "slash"):
            role, triples = token[0], triples + 1
            check_size("triples", triples, MAX_TRIPLES)
        elif kind == "open":
            opened.append((token.start(), []))
            check_size("levels of nesting", len(opened), MAX_DEPTH)
        elif kind == "close":
            opened.pop()
        elif due == "a variable":
            if token[0] in variables:
                _fail(text, token.start(), f"'{token[0]}' is defined twice; rename one of them")
            variables.add(token[0])
            check_size("nodes", len(variables), MAX_NODES)
            parent = opened[-2][1] if len(opened) > 1 else outermost
            parent.append((role, (token[0], opened[-1][1])))
        else:
            opened[-1][1].append((role, token[0]))
        due = following if opened else _END
    if opened:
        _fail(text, opened[-1][0], "this bracket is never closed")
    if due == _START:
        _fail(text, len(text), "expected a graph such as (r / rain-01)")
    return penman.Tree(outermost[0][1])


def read_graph(text: str) -> penman.Graph:
    """Return the one graph in `text`. A fault raises a GraphError with its position.

    >>> read_graph("(r / rain-01 :polarity -)").triples
    [('r', ':instance', 'rain-01'), ('r', ':polarity', '-')]
    """
    from penman.models.amr import model

    return penman.interpret(read_tree(text), model)
