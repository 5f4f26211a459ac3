"""The arguments of a project's script, as they were meant, on every system."""

import sys
from collections.abc import Sequence


def unquoted(arguments: Sequence[str]) -> list[str]:
    """Remove the quotes around arguments, which `spacy project run` passes on under Windows.

    No path there can hold a double quote. On other systems one can, and the arguments stay.
    """
    if not _is_windows():
        return list(arguments)
    return [x[1:-1] if len(x) > 1 and x[0] == x[-1] == '"' else x for x in arguments]


def _is_windows() -> bool:
    return sys.platform == "win32"
