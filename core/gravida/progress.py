"""How long work tells its caller how far it has come."""

import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Event

Progress = Callable[[float], None]
"""Hears the share of the work that is done. It may raise, to cancel the rest."""
COMPILING = Event()


def reason_for_wait() -> str:
    """Where there is one that the user could not guess."""
    return "The forest is being compiled, just this once." if COMPILING.is_set() else ""


def no_progress(share: float) -> None:
    """For callers who are not watching."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """For the part of the work that lies between these two shares of it."""
    return lambda share: progress(start + share * (end - start))


def tell(message: str) -> None:
    """On standard error. A message that cannot be shown must not cost the results."""
    with suppress(OSError):
        print(message, file=sys.stderr)
