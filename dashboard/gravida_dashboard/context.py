"""What this server's visitors may do. It is set once, at the start, and nothing that they send changes it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from gravida.errors import InputError
from gravida.storage.people import Person, current_person


@dataclass(frozen=True)
class Context:
    may_use_real_data: bool = True
    """That covers uploads, the Library, kept work, and a real woman on the form."""
    may_start_heavy_work: bool = True
    """Such as a fit, which would slow every other visitor."""
    about_data: str = "Your data stay on this computer."
    where_kept: str = "on this computer"
    idle_seconds: float | None = None
    """After which a visitor is signed out, where there is a sign-in."""
    addresses: tuple[str, ...] = ()
    """This computer's, where others are to reach it."""
    prepared: dict[tuple[str, Hashable], Any] = field(default_factory=dict)
    """Slow results that every visitor shares, by their name and inputs."""

    @property
    def person(self) -> Person | None:
        """Who is signed in, on a unit's server."""
        return current_person()

    @property
    def is_lead(self) -> bool:
        return bool(self.person and self.person.is_lead)


_current = Context()


def context() -> Context:
    return _current


def open_classroom(addresses: Sequence[str]) -> None:
    global _current
    _current = Context(False, False, "In class, enter no real patient.", addresses=tuple(addresses))


def open_unit(idle_seconds: float) -> None:
    global _current
    about = "Your data go to your unit's server, and no further."
    _current = Context(about_data=about, where_kept="on your unit's server", idle_seconds=idle_seconds)


def require(is_allowed: bool, action: str) -> None:
    if not is_allowed:
        raise InputError(f"{action} is off in the classroom. For that, run Gravida on your own computer.")
