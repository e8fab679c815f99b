"""The specs that a piece of work has been through, for Undo."""

from dataclasses import dataclass, replace
from typing import Self

from gravida.spec.spec import Spec

MOST_STEPS = 50
SUBJECTS = {
    "source": "the file, or how it is read",
    "columns": "the outcome, the predictors or who is included",
    "fitting": "the models",
    "comparators": "the comparators",
    "second": "the second cohort",
    "by_outcome": "the threshold, the prevalence or the recalibration",
    "chosen": "the model that is taken forward",
    "subgroups": "the report's subgroups",
    "baseline": "the columns of the baseline table",
    "bootstrap": "the bootstrap",
}


@dataclass(frozen=True)
class History:
    specs: tuple[Spec, ...]
    position: int = 0
    fitted: Spec | None = None
    """The last one whose models were all fitted."""

    @property
    def spec(self) -> Spec:
        return self.specs[self.position]

    def then(self, spec: Spec) -> Self:
        if spec == self.spec:
            return self
        specs = (*self.specs[: self.position + 1], spec)[-MOST_STEPS:]
        return replace(self, specs=specs, position=len(specs) - 1)

    def neighbour(self, steps: int) -> Spec | None:
        """Undo leads to that at -1, and Redo to that at 1."""
        return self.specs[self.position + steps] if 0 <= self.position + steps < len(self.specs) else None

    def moved(self, steps: int) -> Self:
        return replace(self, position=self.position + steps) if self.neighbour(steps) else self

    def subject(self, steps: int) -> str:
        """What would change, in words."""
        other = self.neighbour(steps) or self.spec
        changed = (name for name in SUBJECTS if getattr(other, name) != getattr(self.spec, name))
        return next((SUBJECTS[name] for name in changed), "")
