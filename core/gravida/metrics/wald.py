"""Unpenalised logistic coefficients with their variances, and Rubin's rules for pooling them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, stdtrit

from gravida.arrays import Flags, Floats, Ints
from gravida.metrics.clusters import sandwich
from gravida.metrics.estimate import Z_95
from gravida.metrics.logistic import fit_logistic

# Newton's method leaves a separated woman far nearer to her own outcome than this.
CERTAIN = 1e-8


@dataclass(frozen=True, eq=False)
class Coefficients:
    """A value and its variance are NaN where there is no finite estimate."""

    values: Floats
    variances: Floats
    aliased: Flags
    """The columns that are constant, or follow from others. Any other with no estimate is separated."""


def unpenalised(design: Floats, outcome: Floats, mothers: Ints | None = None) -> Coefficients:
    """The first column is the intercept. With `mothers`, the variance is the sandwich, by mother.

    Under separation, the other coefficients are those that the fit tends to. They rest on the women whose
    outcome it cannot make certain.
    """
    start = np.append(logit(outcome.mean()), np.zeros(design.shape[1] - 1))
    # Starting again from the result gains its last digits.
    values = fit_logistic(
        design, outcome, start=fit_logistic(design, outcome, start=start).coefficients
    ).coefficients
    risk = expit(design @ values)
    uncertain = np.abs(outcome - risk) > CERTAIN
    rest, weights = design[uncertain], (risk * (1 - risk))[uncertain]
    space = _row_space(rest)
    covariance = space @ np.linalg.inv(space.T @ (rest.T @ (weights[:, None] * rest)) @ space) @ space.T
    if mothers is not None:
        women, columns = design.shape
        small_sample = (women - 1) / max(women - columns, 1)
        covariance = small_sample * sandwich(covariance, design, outcome - risk, mothers)
    lost = _outside(space)
    aliased = _outside(_row_space(design)) if lost.any() else lost
    return Coefficients(
        np.where(lost, np.nan, values), np.where(lost, np.nan, covariance.diagonal()), aliased
    )


def pooled(fits: Sequence[Coefficients], degrees_of_freedom: float) -> tuple[Floats, Floats]:
    """Each coefficient, and half the width of its 95% interval. One fit gives Wald's.

    Several are pooled by Rubin's rules, with Barnard and Rubin's degrees of freedom.
    """
    values, within = np.array([fit.values for fit in fits]), np.mean([fit.variances for fit in fits], axis=0)
    if (count := len(fits)) == 1:
        return values[0], Z_95 * np.sqrt(within)
    between = (1 + 1 / count) * values.var(axis=0, ddof=1)
    missing, complete = between / (within + between), max(degrees_of_freedom, 1)
    observed = (complete + 1) / (complete + 3) * complete * (1 - missing)
    freedom = 1 / (missing**2 / (count - 1) + 1 / observed)
    return values.mean(axis=0), stdtrit(freedom, 0.975) * np.sqrt(within + between)


def _row_space(design: Floats) -> Floats:
    sizes, directions = np.linalg.eigh(design.T @ design)
    return directions[:, sizes > 1e-12 * sizes.max()]


def _outside(space: Floats) -> Flags:
    """The coefficients that the rows do not determine."""
    return 1 - (space**2).sum(axis=1) > 1e-8
