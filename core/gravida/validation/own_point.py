"""A yes-or-no rule at its own point, and a model met at the same false-positive rate.

Under a split by centre, both are taken within centres and weighted by their cases, as the AUROC is.
"""

from dataclasses import dataclass

import numpy as np

from gravida.arrays import Flags
from gravida.metrics.clusters import clusters
from gravida.metrics.confusion import Confusion, count_flags
from gravida.metrics.discrimination import roc_curve
from gravida.metrics.estimate import Estimate
from gravida.metrics.intervals import design_effects, rates
from gravida.validation.held_out import HeldOutPredictions

EVERYONE = slice(None)


@dataclass(frozen=True)
class OwnPoint:
    false_positive_rate: float
    sensitivity: Estimate


def own_point(rule: HeldOutPredictions) -> OwnPoint:
    strata = rule.strata or [np.ones(len(rule.outcome), bool)]
    tables, counted = [rule_counts(rule, here) for here in strata], np.any(strata, axis=0)
    false = np.average([t.false_positive_rate for t in tables], weights=[t.tp + t.fn for t in tables])
    effects = design_effects(
        rule.outcome[counted], rule.risk[:, counted] == 1, clusters(rule.mothers, counted)
    )
    return OwnPoint(float(false), rates(rule_counts(rule, counted), effects=effects).sensitivity)


def sensitivity_beside(model: HeldOutPredictions, rule: HeldOutPredictions) -> float:
    """The model's, where it raises as many false alarms as the rule does in each centre."""
    if rule.centres is None or model.centres is None or not rule.strata:
        return float(model.sensitivity_at(np.array([own_point(rule).false_positive_rate]))[0])
    found, cases = [], []
    for here in rule.strata:
        theirs, same = rule_counts(rule, here), model.centres == rule.centres[here][0]
        curve = roc_curve(model.outcome[same], model.risk[:, same])
        found.append(curve.sensitivity_at(np.array([theirs.false_positive_rate]))[0])
        cases.append(theirs.tp + theirs.fn)
    return float(np.average(found, weights=cases))


def matched_share(model: HeldOutPredictions, rule: HeldOutPredictions) -> float | None:
    """The share of the cohort for a model to flag, so as to flag as many in its population as the rule."""
    wanted = rule_counts(rule).at_prevalence(model.prevalence).flagged_share
    if not 0 < wanted < 1:
        return None
    counts = model.curve.counts
    in_population = counts.at_prevalence(model.prevalence).flagged_share
    return round(float(np.interp(wanted, in_population[::-1], counts.flagged_share[::-1])), 9)


def rule_counts(rule: HeldOutPredictions, women: Flags | slice = EVERYONE) -> Confusion[float]:
    """A rule's 2x2 table, by its own criteria."""
    return count_flags(rule.outcome[women], rule.risk[:, women] == 1)
