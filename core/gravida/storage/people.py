"""Whose data folder is in use: the computer's one user's, or on a unit's server that of whoever is acting."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path

from gravida.errors import InputError


@dataclass(frozen=True)
class Person:
    issuer: str
    subject: str
    name: str
    """Her verified address, or else her subject. It can change, so nothing is filed under it."""
    is_lead: bool = False
    session: str = field(default="", compare=False)
    """Names this sign-in of hers. It is not the cookie, and admits nobody."""

    @property
    def id(self) -> str:
        return sha256(json.dumps([self.issuer, self.subject]).encode()).hexdigest()[:32]


# A new thread has nobody, until it is handed its starter's context.
_ACTING: ContextVar[Person | None] = ContextVar("acting", default=None)
_is_required = False


def require_people() -> None:
    """From now on, this process keeps and finds nothing for someone unknown."""
    global _is_required
    _is_required = True


@contextmanager
def acting_as(person: Person | None) -> Iterator[None]:
    token = _ACTING.set(person)
    try:
        yield
    finally:
        _ACTING.reset(token)


def current_person() -> Person | None:
    """None where nobody signs in."""
    if (person := _ACTING.get()) is None and _is_required:
        raise InputError("You are not signed in.")
    return person


def require_lead(action: str) -> Person:
    if (person := current_person()) is None or not person.is_lead:
        raise InputError(f"Only a lead of the unit can {action}.")
    return person


def root_folder() -> Path:
    """For what belongs to the computer or the whole unit."""
    return Path(os.environ.get("GRAVIDA_DATA") or user_data_path("gravida", appauthor=False))


def data_folder() -> Path:
    person = current_person()
    return root_folder() / "people" / person.id if person else root_folder()
