"""Speed is stated as a ratio to a baseline that did the same work in the same run."""

from dataclasses import dataclass
from statistics import median
from timeit import repeat


@dataclass(frozen=True)
class Comparison:
    work: str
    baseline: str
    ours_seconds: float
    baseline_seconds: float
    target: float
    """How many times faster ours should be."""
    agreement: str
    """How closely the two results agreed, as measured."""

    @property
    def ratio(self):
        return self.baseline_seconds / self.ours_seconds

    @property
    def met(self):
        return self.ratio >= self.target


def seconds(work, repeats=5):
    """The median time that `work()` takes."""
    return median(repeat(work, number=1, repeat=repeats))
