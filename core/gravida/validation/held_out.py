"""Predictions for women whom the model never saw."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gravida.arrays import Flags, Floats, Ints
from gravida.decisions.rules import Rule
from gravida.metrics.calibration import Calibration, calibration
from gravida.metrics.confusion import Confusion, count_flags
from gravida.metrics.discrimination import RocCurve, auroc_interval, roc_curve
from gravida.metrics.estimate import Estimate
from gravida.models.splits import CentreSplit, Split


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
    centres: Ints | None = None
    """Under a split by centre, the one that each woman was held out with."""

    @cached_property
    def ranking(self) -> Floats:
        """What the AUROC is taken of: the risks or, by centre, each woman's standing among its unaffected.

        A centre with many cases is scored by a fit that has seen few, and the other way round. Pooled,
        their risks would rank the centres backwards.
        """
        if self.centres is None:
            return self.risk
        ranking = np.full(self.risk.shape, 0.5)
        for here in (self.centres == centre for centre in np.unique(self.centres[self.outcome == 0])):
            for standing, risk in zip(ranking, self.risk, strict=True):
                unaffected = np.sort(risk[here & (self.outcome == 0)])
                below, up_to = (np.searchsorted(unaffected, risk[here], side) for side in ("left", "right"))
                standing[here] = (below + up_to) / (2 * len(unaffected))
        return ranking

    @cached_property
    def ranking_curve(self) -> RocCurve:
        return self.curve if self.centres is None else roc_curve(self.outcome, self.ranking)

    @cached_property
    def auroc(self) -> Estimate:
        return auroc_interval(self.outcome, self.ranking)

    @cached_property
    def calibration(self) -> Calibration:
        return calibration(self.outcome, self.risk, self.prevalence)

    @cached_property
    def curve(self) -> RocCurve:
        """At each threshold, the mean table over repeats."""
        return roc_curve(self.outcome, self.risk)

    @property
    def may_be_chance(self) -> bool:
        return self.auroc.low <= 0.5

    @property
    def unlike_women(self) -> int:
        return round(self.unlike.sum(axis=1).mean())

    def under(self, split: Split) -> "HeldOutPredictions":
        return replace(self, centres=self.folds[0]) if isinstance(split, CentreSplit) else self

    def counts_under(self, rule: Rule) -> Confusion[float]:
        """Each fold is flagged by the threshold that the rule gives in its own training women."""
        thresholds = np.array(
            [[rule.threshold(curve) for curve in repeat] for repeat in self.training_curves]
        )
        return count_flags(self.outcome, self.risk >= np.take_along_axis(thresholds, self.folds, axis=1))
