"""Output for the person at the terminal, with control characters spelt out.

Otherwise a text in a user's file could send commands to the terminal.
"""

import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

import typer

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    r"""Return the text with its control characters spelt out.

    >>> print(printable("\x1b[2JHello"))
    \x1b[2JHello
    """
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(text: str) -> None:
    """Print a line on standard output."""
    typer.echo(printable(text))


def note(text: str) -> None:
    """Print a line on standard error."""
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


class Screen:
    """Stands for a terminal's stream of bytes. Each write must be whole characters of UTF-8."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def write(self, data: bytes) -> None:
        """Write the text with its control characters spelt out."""
        self._stream.write(printable(data.decode("utf-8", "replace")).encode())

    def writelines(self, lines: Iterable[bytes]) -> None:
        """Write each line, as `write` does."""
        for line in lines:
            self.write(line)


@contextmanager
def printable_warnings() -> Iterator[None]:
    """Spell out control characters in warnings, which may quote a text."""
    usual = warnings.formatwarning

    def spelt(*arguments: Any, **settings: Any) -> str:
        return printable(usual(*arguments, **settings))

    warnings.formatwarning = spelt
    try:
        yield
    finally:
        warnings.formatwarning = usual
