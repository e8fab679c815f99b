"""What this server's visitors may do. It is set once, at the start, and nothing that they send changes it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from gravida.errors import InputError


@dataclass(frozen=True)
class Context:
    may_use_real_data: bool = True
    """That covers uploads, the Library, kept work, and a real woman on the form."""
    may_start_heavy_work: bool = True
    """Such as a fit, which would slow every other visitor."""
    about_data: str = "Your data stay on this computer."
    addresses: tuple[str, ...] = ()
    """This computer's, where others are to reach it."""
    prepared: dict[tuple[str, Hashable], Any] = field(default_factory=dict)
    """Slow results that every visitor shares, by their name and inputs."""


_current = Context()


def context() -> Context:
    return _current


def open_classroom(addresses: Sequence[str]) -> None:
    global _current
    _current = Context(False, False, "In class, enter no real patient.", tuple(addresses))


def require(is_allowed: bool, action: str) -> None:
    if not is_allowed:
        raise InputError(f"{action} is off in the classroom. For that, run Gravida on your own computer.")
