"""Properties that are worked out once, whether they give a value or a refusal."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from gravida.errors import InputError

Value = TypeVar("Value")


@dataclass
class step(Generic[Value]):
    """`cached_property` would forget a refusal, and lock out other threads."""

    compute: Callable[[Any], Value]

    def __get__(self, owner: Any, _: type) -> Value:
        done, name = vars(owner), f"done {self.compute.__name__}"
        if name not in done:
            try:
                done[name] = self.compute(owner)
            except InputError as error:
                done[name] = error
        if isinstance(done[name], InputError):
            raise done[name].with_traceback(None)
        return done[name]


class Steps:
    def attempt(self, name: str) -> Any | None:
        """A step's result, or None where its choices cannot be met as things stand, and so wait."""
        return None if self.refusal(name) else getattr(self, name)

    def refusal(self, name: str) -> InputError | None:
        try:
            getattr(self, name)
        except InputError as error:
            return error
        return None
