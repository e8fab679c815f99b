"""Whether one screener ranks women better than another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gravida.decisions.rules import Rule
from gravida.metrics.clusters import clusters
from gravida.metrics.discrimination import auroc_difference, delong_test
from gravida.metrics.estimate import Estimate
from gravida.metrics.intervals import paired_difference
from gravida.validation.held_out import HeldOutPredictions
from gravida.validation.screeners import Screener, best_first, paired


@dataclass(frozen=True, eq=False)
class Difference:
    first: Screener
    second: Screener
    women: int
    """Those whom both have scored."""
    auroc: Estimate
    """The first's minus the second's. NaN where they share too few women."""
    p: float
    """DeLong's, and NaN where a score is cross-validated."""

    @property
    def better(self) -> Screener | None:
        return self.first if self.auroc.low > 0 else self.second if self.auroc.high < 0 else None


def difference(first: Screener, second: Screener) -> Difference:
    both = paired(first, second)
    if not both.can_be_compared:
        return Difference(first, second, len(both.outcome), Estimate(np.nan, np.nan, np.nan), np.nan)
    p = np.nan
    if _is_fixed(first) and _is_fixed(second):
        p = delong_test(both.outcome, both.first[0], both.second[0], both.centres, both.mothers).p
    gap = auroc_difference(both.outcome, both.first, both.second, both.centres, both.mothers)
    return Difference(first, second, len(both.outcome), gap, p)


def differences(screeners: Sequence[Screener]) -> list[Difference]:
    """The best model against each other one, and every comparator against all."""
    ranked = best_first(screeners)
    best = next((screener for screener in ranked if screener.fitted), None)
    return [
        difference(first, second)
        for first, second in combinations(ranked, 2)
        if first is best or not (first.fitted and second.fitted)
    ]


@dataclass(frozen=True)
class FlagDifference:
    """A model's rates minus a guideline's, on the women whom both have scored."""

    sensitivity: Estimate
    false_positive_rate: Estimate


def flag_difference(model: HeldOutPredictions, rule: Rule, guideline: HeldOutPredictions) -> FlagDifference:
    _, ours, theirs = np.intersect1d(model.rows, guideline.rows, assume_unique=True, return_indices=True)
    flags, its = model.flagged(rule)[:, ours], guideline.risk[:, theirs] == 1

    def among(outcome: int) -> Estimate:
        women = model.outcome[ours] == outcome
        return paired_difference(flags[:, women], its[:, women], clusters(model.mothers, ours[women]))

    return FlagDifference(among(1), among(0))


def _is_fixed(screener: Screener) -> bool:
    """One function scored all the women, and it learned from none of them."""
    return not (screener.fitted and screener.held_out.folds.any())
