"""Predictions for women whom the model never saw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gravida.arrays import Flags, Floats, Ints
from gravida.decisions.rules import Rule
from gravida.metrics.calibration import Calibration, calibration
from gravida.metrics.confusion import Confusion, count_flags
from gravida.metrics.discrimination import RocCurve, auroc_interval, roc_curve
from gravida.metrics.estimate import Estimate


@dataclass(frozen=True, eq=False)
class HeldOutPredictions:
    """The held-out women with a known outcome. Arrays of two dimensions have a row for each repeat."""

    rows: Ints
    """Their positions in the cohort."""
    outcome: Floats
    folds: Ints
    risk: Floats
    unlike: Flags
    """Who would get no estimate in clinic. They are counted in every figure all the same."""
    training_curves: tuple[tuple[RocCurve, ...], ...]
    """By repeat and fold: what a threshold rule could know without the held-out women."""
    prevalence: float | None = None
    """Of the population that the risks are for, where that is not these women's own."""

    @cached_property
    def auroc(self) -> Estimate:
        return auroc_interval(self.outcome, self.risk)

    @cached_property
    def calibration(self) -> Calibration:
        return calibration(self.outcome, self.risk, self.prevalence)

    @cached_property
    def curve(self) -> RocCurve:
        """At each threshold, the mean table over repeats."""
        return roc_curve(self.outcome, self.risk)

    @property
    def unlike_women(self) -> int:
        return round(self.unlike.sum(axis=1).mean())

    def counts_under(self, rule: Rule) -> Confusion[float]:
        """Each fold is flagged by the threshold that the rule gives in its own training women."""
        thresholds = np.array(
            [[rule.threshold(curve) for curve in repeat] for repeat in self.training_curves]
        )
        return count_flags(self.outcome, self.risk >= np.take_along_axis(thresholds, self.folds, axis=1))
