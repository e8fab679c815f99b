"""Results and jobs, each kept only as long as its inputs stay the same."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from gravida_dashboard.classroom import prepared, refuse_in_classroom
from gravida_dashboard.jobs import Job

if TYPE_CHECKING:
    from gravida.parallel import Progress

Value = TypeVar("Value")
QUICK_SECONDS = 0.3


@dataclass
class Keeper:
    _jobs: dict[str, tuple[Hashable, Job[Any]]] = field(default_factory=dict)
    _kept: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    def keep(self, name: str, inputs: Hashable, compute: Callable[[], Value]) -> Value:
        """This visitor's last result under `name`, computed anew when its inputs differ.

        Cohorts, models and analyses are frozen and compare by identity, so they serve as inputs.
        """
        if (shared := prepared(name, inputs)) is not None:
            return shared
        if name not in self._kept or self._kept[name][0] != inputs:
            self._kept[name] = (inputs, compute())
        return self._kept[name][1]

    def start(self, name: str, inputs: Hashable, label: str, work: Callable[[Progress], object]) -> None:
        """Runs work in the background, in place of any earlier job of this name."""
        if (shared := prepared(name, inputs)) is None:
            refuse_in_classroom(label)
        if name in self._jobs:
            self._jobs[name][1].cancel()
        self._jobs[name] = (inputs, Job(label, work if shared is None else lambda _: shared))

    def job(self, name: str, inputs: Hashable) -> Job[Any] | None:
        """The job of this name, unless it was started for other inputs."""
        if name in self._jobs and self._jobs[name][0] != inputs:
            self._jobs.pop(name)[1].cancel()
        return self._jobs[name][1] if name in self._jobs else None

    def ensure(
        self, name: str, inputs: Hashable, label: str, work: Callable[[Progress], Value]
    ) -> Job[Value]:
        """The job for these inputs, started if need be. A quick one is done by the time this returns."""
        if self.job(name, inputs) is None:
            self.start(name, inputs, label, work)
            self._jobs[name][1].wait(QUICK_SECONDS)
        return self._jobs[name][1]
