"""The observed share of affected women, in groups of similar risk."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from gravida.arrays import Floats, Ints
from gravida.metrics.intervals import wilson

FEWEST_GROUPS, MOST_GROUPS = 3, 10
EVENTS_A_GROUP = 10


@dataclass(frozen=True, eq=False)
class CalibrationGroups:
    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats


def calibration_groups(
    outcome: Floats, risks: Floats, prevalence: float | None = None, mothers: Ints | None = None
) -> CalibrationGroups:
    """Tenths, or fewer groups where events are few. Women with equal risks share a group.

    Repeats hold the same women, so they do not narrow Wilson's interval. Nor do a mother's further
    pregnancies, which errs on the wide side.
    """
    risks, sampled = np.atleast_2d(risks), outcome.mean()
    count = int(
        np.clip(min(outcome.sum(), (1 - outcome).sum()) // EVENTS_A_GROUP, FEWEST_GROUPS, MOST_GROUPS)
    )
    group_of = np.searchsorted(np.quantile(risks, np.arange(1, count) / count), risks)
    # Sampling by outcome multiplies the odds of every group alike.
    shift = 0.0 if prevalence is None else logit(prevalence) - logit(sampled)
    rows = []
    for group in np.unique(group_of):
        repeat, woman = np.nonzero(group_of == group)
        effect = 1.0 if mothers is None else len(np.unique(woman)) / len(np.unique(mothers[woman]))
        share = wilson(outcome[woman].sum() / len(risks), len(woman) / len(risks), effect)
        predicted = np.average(risks[repeat, woman], weights=np.exp(shift * outcome[woman]))
        rows.append([predicted, *expit(logit([share.value, share.low, share.high]) + shift)])
    return CalibrationGroups(*np.transpose(rows))
