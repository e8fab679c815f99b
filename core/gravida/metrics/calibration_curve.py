"""The observed share of affected women at each predicted risk, smoothed."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from gravida.arrays import Floats, Ints
from gravida.metrics.calibration import has_log_odds, log_odds
from gravida.metrics.clusters import clusters, sandwich
from gravida.metrics.estimate import Z_95
from gravida.metrics.logistic import fit_logistic, with_intercept
from gravida.metrics.splines import FOUR_KNOTS, THREE_KNOTS, spline_basis

POINTS = 60
EVENTS_FOR_FOUR_KNOTS = 100


@dataclass(frozen=True, eq=False)
class CalibrationCurve:
    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats


def calibration_curve(
    outcome: Floats, risks: Floats, prevalence: float | None = None, mothers: Ints | None = None
) -> CalibrationCurve | None:
    """A logistic fit on a restricted cubic spline of the log-odds, over the middle 98% of risks.

    Repeats hold the same women, so their variances are averaged, and the spread between them is added.
    With mothers, the variance is the sandwich estimate, clustered by them.
    There is no curve where the risks are all alike or part the outcomes completely.
    """
    sampled, usable = outcome.mean(), np.flatnonzero(has_log_odds(np.atleast_2d(risks)).all(axis=0))
    outcome, scores = outcome[usable], log_odds(np.atleast_2d(risks)[:, usable])
    mothers = clusters(mothers, usable)
    if len(np.unique(outcome)) < 2:
        return None
    grid = np.linspace(np.quantile(scores, 0.01), np.quantile(scores, 0.99), POINTS)
    if grid[-1] - grid[0] < 1e-6:
        return None
    many = min(outcome.sum(), (1 - outcome).sum()) >= EVENTS_FOR_FOUR_KNOTS
    knots = np.unique(np.quantile(scores, FOUR_KNOTS if many else THREE_KNOTS))
    at, fitted, variances = _spline(grid, knots), [], []
    for score in scores:
        design = _spline(score, knots)
        fit = fit_logistic(design, outcome)
        if not fit.converged:
            return None
        risk = expit(design @ fit.coefficients)
        covariance = np.linalg.pinv(design.T * (risk * (1 - risk)) @ design)
        if mothers is not None:
            covariance = sandwich(covariance, design, outcome - risk, mothers)
        fitted.append(at @ fit.coefficients)
        variances.append(np.sum(at @ covariance * at, axis=1))
    # Sampling by outcome moves only the intercept.
    centre = np.mean(fitted, axis=0) + (0 if prevalence is None else logit(prevalence) - logit(sampled))
    margin = Z_95 * np.sqrt(np.mean(variances, axis=0) + np.var(fitted, axis=0))
    return CalibrationCurve(expit(grid), expit(centre), expit(centre - margin), expit(centre + margin))


def _spline(score: Floats, knots: Floats) -> Floats:
    """With under three knots, a straight line."""
    return with_intercept(score if len(knots) < 3 else np.column_stack([score, *spline_basis(score, knots)]))
