"""A threshold, its other names, and what it does."""

from dataclasses import dataclass

from gravida.decisions.rules import Rule
from gravida.metrics.confusion import Confusion, Count


def cost_ratio(threshold: Count) -> Count:
    """How many false alarms one miss is worth, if `threshold = 1 / (1 + C)` is the best one."""
    return (1 - threshold) / threshold


def expected_cost(counts: Confusion[Count], threshold: Count) -> Count:
    """False alarms a woman, with each miss counted at the threshold's cost ratio."""
    return (counts.fp + cost_ratio(threshold) * counts.fn) / counts.women


def threshold_shift(threshold: Count) -> Count:
    """How far below the customary 50% the threshold lies."""
    return 0.5 - threshold


@dataclass(frozen=True)
class OperatingPoint:
    rule: Rule
    threshold: float
    """The risk from which new women are flagged."""
    counts: Confusion[float]
    """Among held-out women, as the mean over repeats."""

    @property
    def cross_fitted(self) -> bool:
        """A rule is applied afresh in each training fold. A threshold placed by hand has seen the held-out
        women, so its figures are only apparent."""
        return self.rule.name != "risk"
