"""The 2x2 table and the rates read from it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from gravida.arrays import Flags, Floats

Count = TypeVar("Count", float, Floats)
# In weighted accuracy, as Luo et al. (2017) set it.
SENSITIVITY_WEIGHT = 0.7


def ratio(part: Count, whole: Count) -> Count:
    """`part / whole`, and NaN where there is no whole: nobody flagged has no predictive value."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(part, whole)


@dataclass(frozen=True)
class Confusion(Generic[Count]):
    """Counts at one threshold, or arrays of counts at many. Means over repeats need not be whole."""

    tp: Count
    fp: Count
    fn: Count
    tn: Count

    @property
    def women(self) -> Count:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def sensitivity(self) -> Count:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Count:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def false_positive_rate(self) -> Count:
        return ratio(self.fp, self.tn + self.fp)

    @property
    def ppv(self) -> Count:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def npv(self) -> Count:
        return ratio(self.tn, self.tn + self.fn)

    @property
    def youden_j(self) -> Count:
        return self.sensitivity - self.false_positive_rate

    @property
    def accuracy(self) -> Count:
        return ratio(self.tp + self.tn, self.women)

    @property
    def balanced_accuracy(self) -> Count:
        return self.weighted_accuracy(0.5)

    def weighted_accuracy(self, weight: float) -> Count:
        """Sensitivity counts for `weight`, and specificity for the rest."""
        return weight * self.sensitivity + (1 - weight) * self.specificity

    @property
    def g_mean(self) -> Count:
        return (self.sensitivity * self.specificity) ** 0.5

    @property
    def f1(self) -> Count:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def mcc(self) -> Count:
        """Matthews' correlation between flag and outcome: NaN when all or none are flagged."""
        margins = (self.tp + self.fp) * (self.tp + self.fn) * (self.tn + self.fp) * (self.tn + self.fn)
        return ratio(self.tp * self.tn - self.fp * self.fn, margins**0.5)

    @property
    def flagged_share(self) -> Count:
        return ratio(self.tp + self.fp, self.women)

    @property
    def missed_share(self) -> Count:
        return ratio(self.fn, self.women)

    def net_benefit(self, threshold: Count) -> Count:
        """True positives a woman, less false ones at the odds of the threshold (Vickers and Elkin, 2006)."""
        odds = threshold / np.maximum(1 - threshold, np.finfo(float).eps)
        return ratio(self.tp - self.fp * odds, self.women)

    def at_prevalence(self, prevalence: float | None) -> "Confusion[Count]":
        """As many women, with the same sensitivity and specificity, drawn from such a population."""
        if prevalence is None:
            return self
        affected, unaffected = prevalence * self.women, (1 - prevalence) * self.women
        tp, fp = self.sensitivity * affected, self.false_positive_rate * unaffected
        return Confusion(tp, fp, affected - tp, unaffected - fp)


def count_flags(outcome: Floats, flagged: Flags) -> Confusion[float]:
    """The table for these flags. With a row of flags for each repeat, the mean table."""
    share = np.atleast_2d(flagged).mean(axis=0)
    affected, unaffected = share[outcome == 1], share[outcome == 0]
    tp, fp = float(affected.sum()), float(unaffected.sum())
    return Confusion(tp, fp, len(affected) - tp, len(unaffected) - fp)


def count_at(outcome: Floats, risk: Floats, thresholds: Floats) -> Confusion[Floats]:
    """The tables for flagging at risk >= each threshold. With a row of risks for each repeat, their means."""
    risk = np.atleast_2d(risk)

    def below_and_above(women: Flags) -> tuple[Floats, Floats]:
        below = np.searchsorted(np.sort(risk[:, women], axis=None), thresholds) / len(risk)
        return below, women.sum() - below

    fn, tp = below_and_above(outcome == 1)
    tn, fp = below_and_above(outcome == 0)
    return Confusion(tp, fp, fn, tn)
