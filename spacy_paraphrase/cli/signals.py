"""Stopping on `kill` or a closed terminal as on Ctrl-C, so that nothing is left half done."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def handlers_restored() -> Iterator[None]:
    """Put the handlers back after code that sets its own."""
    before = {number: signal.getsignal(number) for number in _SIGNALS}
    try:
        yield
    finally:
        for number, handler in before.items():
            if handler is not None and signal.getsignal(number) != handler:
                signal.signal(number, handler)


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Raise KeyboardInterrupt on these signals, and then exit with 128 plus the signal's number.

    A signal that is ignored, as under `nohup`, stays so.
    """
    received: list[int] = []

    def interrupt(number: int, frame: Any) -> None:
        received.append(number)
        if len(received) == 1:  # `timeout` sends two, and the second must not cut the clean-up
            raise KeyboardInterrupt

    with handlers_restored():
        for number in _SIGNALS:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, interrupt)
        try:
            yield
        finally:
            if received:
                sys.exit(128 + received[0])
