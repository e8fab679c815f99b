"""The woman on the clinic form: her boxes' keys, and whether her result is on show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gravida.clinical.visits import Visits
    from gravida.reading.table import Table
    from gravida.variables.variable import Variable

HER = "her-"
IN_CLINIC = (HER, "unit-", "list-by")
UNKNOWN = "unknown"


@dataclass(frozen=True, eq=False)
class Entered:
    woman: Visits
    table: Table
    """Her answers as a list of one, with those that only the local model asks for."""
    asked: frozenset[Variable | str]
    """What the form asked for the local model's sake."""


@dataclass
class FormState:
    _widgets: MutableMapping[Any, Any]
    entered: Entered | None = None
    """The woman whose result is on show."""
    invented: str = ""
    """The example from which the form was filled."""
    asked_more: bool = False
    """Whether her result gave way to the form, for a model that needs more of her values."""
    women_seen: int = 0
    _to_fill: Mapping[str, str] = field(default_factory=dict)
    _result_asked: bool = False
    _times_filled: Counter[str] = field(default_factory=Counter)
    _for_a_reload: dict[str, Any] = field(default_factory=dict)

    def note_answers(self) -> None:
        """In memory alone. A reload starts a session whose widgets know nothing."""
        self._for_a_reload |= {
            key: self._widgets[key] for key in self._widgets if str(key).startswith(IN_CLINIC)
        }

    def put_back(self) -> None:
        self._widgets.update(self._for_a_reload)

    def key(self, name: str) -> str:
        """For a widget that holds one of her values."""
        return f"{HER}{self.women_seen}-{self._times_filled[name]}-{name}"

    def answer(self, name: str) -> Any:
        return self._widgets.get(self.key(name))

    def fill_blanks(self, answers: Mapping[str, str]) -> None:
        """In one step, since a quick next click can stop a callback halfway. `catch_up` does the rest."""
        self._to_fill = {**self._to_fill, **answers}

    def catch_up(self) -> None:
        """Before the form is drawn. What was already answered stays."""
        for name, answer in self._to_fill.items():
            if self.answer(name) in (None, "", UNKNOWN):
                # A new widget, or a quick next click would send the old one's blank back.
                self.clear(name)
                self._widgets[self.key(name)] = answer
        self._to_fill = {}

    def clear(self, name: str) -> None:
        self._times_filled[name] += 1

    def take_request(self) -> bool:
        """Whether her result was asked for by something other than the form's own button."""
        asked, self._result_asked = self._result_asked, False
        return asked

    def withdraw_result(self) -> None:
        self.entered = None

    def next_woman(self) -> None:
        for key in [key for key in self._widgets if str(key).startswith(HER)]:
            del self._widgets[key]
        self.entered, self.invented, self.asked_more = None, "", False
        self._to_fill = {}
        self._for_a_reload = {
            key: value for key, value in self._for_a_reload.items() if not key.startswith(HER)
        }
        self.women_seen += 1

    def start_from(self, name: str, invented_woman: Mapping[str, str]) -> None:
        self.next_woman()
        self.fill_blanks(invented_woman)
        self.invented, self._result_asked = name, True
