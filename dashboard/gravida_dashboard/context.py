"""Whether this server is a classroom's: open to the local network, and closed to real patients."""

from collections.abc import Hashable, Sequence
from typing import Any

from gravida.errors import InputError

ADDRESSES: list[str] = []
"""This computer's, as the class reaches it. Only a classroom has any."""
PREPARED: dict[str, dict[Hashable, Any]] = {}
"""The examples' slow results, by name and inputs. A classroom has them all before it begins."""


def is_classroom() -> bool:
    return bool(ADDRESSES)


def open_classroom(addresses: Sequence[str]) -> None:
    """For the life of the process. Nothing that a visitor sends can undo it."""
    ADDRESSES.extend(addresses)


def refuse_in_classroom(action: str) -> None:
    if is_classroom():
        raise InputError(f"{action} is off in the classroom. For that, run Gravida on your own computer.")


def prepared(name: str, inputs: Hashable) -> Any | None:
    return PREPARED[name].get(inputs) if name in PREPARED else None
