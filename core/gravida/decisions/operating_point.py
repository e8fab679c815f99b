"""A threshold, its other names, and what it does."""

from dataclasses import dataclass

from gravida.decisions.rules import Rule
from gravida.metrics.confusion import Confusion, Count
from gravida.metrics.intervals import INDEPENDENT, DesignEffects, wilson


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
    effects: DesignEffects = INDEPENDENT

    @property
    def missed_target(self) -> float | None:
        """The rate that the rule aimed at, where it lies clearly and five points or more off its target."""
        counts = self.counts
        aimed = {
            "false-positive-rate": (counts.fp, counts.fp + counts.tn, self.effects.specificity),
            "sensitivity": (counts.tp, counts.tp + counts.fn, self.effects.sensitivity),
        }
        if self.rule.name not in aimed:
            return None
        rate, target = wilson(*aimed[self.rule.name]), self.rule.value
        return None if rate.low <= target <= rate.high or abs(rate.value - target) < 0.05 else rate.value

    @property
    def cross_fitted(self) -> bool:
        """A rule is applied afresh in each training fold. A threshold placed by hand has seen the held-out
        women, so its figures are only apparent."""
        return self.rule.name not in ("risk", "marker")
