"""The competing-risks model's integral, in closed form (Wright et al., AJOG 2020;223:12).

A marker's log10 MoM is normal around `b0 + b1 t` until that line reaches zero, and around zero after.
Between those bends, prior times likelihood is a normal curve in `t`, so its mass needs no quadrature.
"""

from itertools import pairwise, product

import numpy as np
from scipy.special import ndtr

from gravida.arrays import Floats
from gravida.clinical.history import MODEL

EARLIEST_WEEK, TERM_WEEK = 24.0, 37.0
SD = MODEL["prior"]["sd"]
B0, B1, COVARIANCE, LIMIT = (
    np.array(MODEL["likelihood"][name]) for name in ("b0", "b1", "covariance", "abs_log10_mom_limit")
)
BENDS = -B0 / B1


def preterm_risk(prior_mean: Floats, moms: Floats) -> Floats:
    """The mass from 24 to 37 weeks over the mass above 24. A marker that is NaN drops out."""
    risk = np.empty(len(prior_mean))
    logs = np.clip(np.log10(moms), -LIMIT, LIMIT)
    for measured in map(np.array, product([False, True], repeat=3)):
        women = (np.isnan(logs) != measured).all(axis=1)
        precision = np.zeros((3, 3))
        precision[np.ix_(measured, measured)] = np.linalg.inv(COVARIANCE[np.ix_(measured, measured)])
        weeks = pairwise([EARLIEST_WEEK, TERM_WEEK, *np.sort(BENDS), np.inf])
        masses = [_mass(prior_mean[women], np.nan_to_num(logs[women]), precision, *span) for span in weeks]
        risk[women] = masses[0] / np.sum(masses, axis=0)
    return risk


def _mass(mean: Floats, logs: Floats, precision: Floats, start: float, end: float) -> Floats:
    sloping = start < BENDS
    residual, slope = logs - B0 * sloping, B1 * sloping
    # The exponent is -(a t^2 - 2 b t + c) / 2.
    a = SD**-2 + slope @ precision @ slope
    b = mean / SD**2 + residual @ precision @ slope
    c = (mean / SD) ** 2 + np.vecdot(residual @ precision, residual)
    low, high = ((week - b / a) * np.sqrt(a) for week in (start, end))
    return np.exp((b**2 / a - c) / 2) / np.sqrt(a) * (ndtr(high) - ndtr(low))
