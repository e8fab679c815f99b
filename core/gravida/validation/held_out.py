"""Predictions for women whom the model never saw."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gravida.arrays import Flags, Floats, Ints
from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import Rule
from gravida.metrics.calibration import Calibration, calibration
from gravida.metrics.confusion import Confusion, count_flags
from gravida.metrics.discrimination import RocCurve, auroc_interval, in_mixed_centres, roc_curve
from gravida.metrics.estimate import Estimate
from gravida.metrics.intervals import INDEPENDENT, DesignEffects, design_effects
from gravida.models.fitting import RiskFunction
from gravida.models.splits import CentreSplit, Split


@dataclass(frozen=True, eq=False, repr=False)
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
    mothers: Ints | None = None
    """Numbered from 0, where some mother has several pregnancies. Every interval is clustered by them."""
    fits: tuple[RiskFunction, ...] = ()
    """By fold, the first repeat's. None is saved, and none is kept of a kind whose fits are large."""

    @cached_property
    def auroc(self) -> Estimate:
        """By centre, it is taken within centres.

        A centre with many cases is scored by a fit that has seen few, and the other way round. Pooled,
        their risks would rank the centres backwards.
        """
        return auroc_interval(self.outcome, self.risk, self.centres, self.mothers)

    @cached_property
    def strata(self) -> list[Flags]:
        """The groups within which women are ranked: each centre that has both outcomes, or else everyone."""
        if self.centres is None:
            return [np.ones(len(self.outcome), bool)]
        mixed = np.unique(self.centres[in_mixed_centres(self.outcome, self.centres)])
        return [self.centres == centre for centre in mixed]

    def sensitivity_at(self, false_positive_rates: Floats) -> Floats:
        """The ROC curve whose area is `auroc`."""
        if self.centres is None or not self.strata:
            return self.curve.sensitivity_at(false_positive_rates)
        curves = [roc_curve(self.outcome[here], self.risk[:, here]) for here in self.strata]
        cases = [self.outcome[here].sum() for here in self.strata]
        return np.average([c.sensitivity_at(false_positive_rates) for c in curves], axis=0, weights=cases)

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
        return count_flags(self.outcome, self.flagged(rule))

    def point(self, rule: Rule, threshold: float) -> OperatingPoint:
        """`threshold` is the one for new women."""
        effects = design_effects(self.outcome, self.flagged(rule), self.mothers)
        return OperatingPoint(rule, threshold, self.counts_under(rule), effects)

    def effects_at(self, threshold: float) -> DesignEffects:
        if self.mothers is None:
            return INDEPENDENT
        return design_effects(self.outcome, self.risk >= threshold, self.mothers)

    def flagged(self, rule: Rule) -> Flags:
        """Each fold is flagged by the threshold that the rule gives in its own training women."""
        thresholds = np.array(
            [[rule.threshold(curve) for curve in repeat] for repeat in self.training_curves]
        )
        return self.risk >= np.take_along_axis(thresholds, self.folds, axis=1)
