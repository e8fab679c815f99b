"""Results and jobs, by their inputs. The last few are kept, so that going back to a choice costs nothing.

Cohorts, models and analyses are frozen and compare by identity, so they serve as inputs.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

from gravida.progress import Progress
from gravida_dashboard.context import context, require
from gravida_dashboard.state.jobs import Job

Value = TypeVar("Value")
# Work that is done in this time shows no bar, which would only flicker.
QUICK_SECONDS = 0.6
# What each further job gets, once a page has used that time up.
GRACE_SECONDS = 0.1
EARLIER_RESULTS = 2


@dataclass(eq=False)
class ResultCache:
    prepared: dict[tuple[str, Hashable], Any] = field(default_factory=dict)
    """As the context's, but of her own work."""
    waited: float = 0.0
    """In seconds, since a page was last drawn."""
    _jobs: dict[str, dict[Hashable, Job[Any]]] = field(default_factory=dict)
    _kept: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    def keep(self, name: str, inputs: Hashable, compute: Callable[[], Value]) -> Value:
        """For what is quick at any size: the last result under `name`, made anew when its inputs differ."""
        if name not in self._kept or self._kept[name][0] != inputs:
            self._kept[name] = (inputs, compute())
        return self._kept[name][1]

    def wait_for(self, name: str, inputs: Hashable, label: str, work: Callable[[Progress], Value]) -> Value:
        """The same for what grows with the cohort. It runs as a job, and raises `Pending` if that is slow."""
        if (ready := context().prepared.get(key := (name, inputs), self.prepared.get(key))) is not None:
            return ready
        if (job := self.job(name, inputs)) is None:
            job = self._jobs[name][inputs] = Job(label, work)
            self.wait_briefly(job)
        return job.outcome()

    def wait_briefly(self, job: Job[Any]) -> None:
        """The jobs of one run of a page share its patience, so that a bar comes within a second."""
        started = monotonic()
        job.wait(max(QUICK_SECONDS - self.waited, GRACE_SECONDS))
        self.waited += monotonic() - started

    def start(self, name: str, inputs: Hashable, label: str, work: Callable[[Progress], Value]) -> Job[Value]:
        """Runs heavy work in the background, in place of any earlier job of this name."""
        if (shared := context().prepared.get((name, inputs))) is None:
            require(context().may_start_heavy_work, label)
        if earlier := self.job(name, inputs):
            earlier.cancel()
        job = self._jobs[name][inputs] = Job(label, work if shared is None else lambda _: shared)
        return job

    def job(self, name: str, inputs: Hashable) -> Job[Any] | None:
        """The job of this name for these inputs. One that is at work on others is stopped."""
        jobs = self._jobs.get(name, {})
        wanted = {inputs: jobs.pop(inputs)} if inputs in jobs else {}
        for job in jobs.values():
            if job.result is None:
                job.cancel()
        finished = [(key, job) for key, job in jobs.items() if job.result is not None]
        self._jobs[name] = dict(finished[-EARLIER_RESULTS:]) | wanted
        return wanted.get(inputs)

    def forget(self, *names: str) -> None:
        """For patient data that she has taken away."""
        for name in names:
            self._kept.pop(name, None)
            for job in self._jobs.pop(name, {}).values():
                job.cancel()

    def forget_all(self) -> None:
        self.forget(*self._jobs, *self._kept)
        self.prepared.clear()
