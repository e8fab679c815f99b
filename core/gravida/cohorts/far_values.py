"""Values far beyond all the others. One slip of the finger, 1000 for 10.00, would flatten a model."""

from dataclasses import replace
from math import ceil, floor

import numpy as np
import pandas as pd

from gravida.cohorts.cohort import Cohort

TAIL = 0.01
# A long tail is left alone unless it multiplies the variance by this much.
HARMFUL = 1.5


def far_limits(column: pd.Series) -> tuple[float, float]:
    """The middle 98% of the values, and as much again on either side."""
    values = column.to_numpy(float)
    known = np.sort(values[~np.isnan(values)])
    if len(known) < 20:
        return -np.inf, np.inf
    low, high = known[ceil(TAIL * (len(known) - 1))], known[floor((1 - TAIL) * (len(known) - 1))]
    limits = (2 * low - high, 2 * high - low)
    has_far = known[0] < limits[0] or known[-1] > limits[1]
    matters = has_far and high > low and known.var() > HARMFUL * known.clip(*limits).var()
    return limits if matters else (-np.inf, np.inf)


def far_rows(cohort: Cohort) -> dict[str, list[int]]:
    """For each measurement that has such values, their rows."""
    rows = {}
    for name in (variable.name for variable in cohort.variables if variable.kind == "number"):
        column = cohort.values[name]
        values, (low, high) = column.to_numpy(float), far_limits(column)
        if (beyond := (values < low) | (values > high)).any():
            rows[name] = cohort.values.index[beyond].tolist()
    return rows


def winsorised(cohort: Cohort) -> Cohort:
    """For a model to learn from. New women's values are never changed."""
    columns = {name: cohort.values[name].clip(*far_limits(cohort.values[name])) for name in far_rows(cohort)}
    return replace(cohort, values=cohort.values.assign(**columns)) if columns else cohort
