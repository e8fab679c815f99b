"""Whether this server is a classroom's: open to the local network, and closed to real patients."""

from threading import Event

_OPEN = Event()


def is_classroom() -> bool:
    return _OPEN.is_set()


def open_classroom() -> None:
    """For the life of the process. Nothing that a visitor sends can undo it."""
    _OPEN.set()
