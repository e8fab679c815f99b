"""Newton's method for logistic regression.

Calibration, its measures and the penalised model all solve many small problems, with offsets or soft
targets; a library call's own overhead would be most of their time.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs

from gravida.arrays import Floats

MOST_STEPS = 60
# The curvature is most of a step's cost, so it is kept while each step leaves this little to gain.
KEPT_CURVATURE_GAIN = 0.001
# A step that moves nobody's log-odds further cannot overshoot, so its loss need not be worked out.
SAFE_MOVE = 0.5
# Values that fit the processor's cache.
AT_ONCE = 250_000


@dataclass(frozen=True, eq=False)
class LogisticFit:
    coefficients: Floats
    converged: bool
    information: Floats
    """The loss's curvature near the solution, without the penalty's."""


def with_intercept(columns: Floats) -> Floats:
    """Column by column in memory, which suits the products of a fit."""
    return np.vstack([np.ones(len(columns)), np.transpose(columns)]).T


def risk_of(log_odds: Floats) -> Floats:
    """As `expit`, and three times as fast."""
    odds_against = np.negative(log_odds)
    with np.errstate(over="ignore"):
        np.exp(odds_against, out=odds_against)
    odds_against += 1
    return np.reciprocal(odds_against, out=odds_against)


def log_loss(target: Floats, log_odds: Floats, weights: Floats | float = 1.0) -> float:
    size = np.abs(log_odds)
    softplus = (log_odds + size) / 2 + np.log1p(np.exp(-size))
    return float(np.sum(weights * (softplus - target * log_odds)))


def fit_logistic(
    design: Floats,
    target: Floats,
    *,
    weights: Floats | None = None,
    offset: Floats | None = None,
    penalty: float = 0.0,
    start: Floats | LogisticFit | None = None,
) -> LogisticFit:
    """Minimise the log loss plus `penalty / 2` times the squares of all coefficients but the first.

    A start changes the cost and not the result. A fit to nearly the same women also lends its curvature.
    """
    ridge = np.full(design.shape[1], float(penalty))
    ridge[0] = 0

    def loss(coefficients: Floats, log_odds: Floats) -> float:
        return log_loss(target, log_odds, 1.0 if weights is None else weights) + ridge @ coefficients**2 / 2

    def factorised(information: Floats) -> tuple[Floats, Floats]:
        # The jitter lets a constant or repeated column through.
        return dgetrf(information + np.diag(ridge + 1e-10))[:2]

    curvature, last_gain = None, np.inf
    if isinstance(start, LogisticFit):
        coefficients, information = start.coefficients, start.information
        curvature = factorised(information)
    else:
        coefficients = np.zeros(design.shape[1]) if start is None else start
    log_odds = design @ coefficients if offset is None else design @ coefficients + offset
    for _ in range(MOST_STEPS):
        risk = risk_of(log_odds)
        errors = risk - target if weights is None else weights * (risk - target)
        # Unlike `@` for so small a result, `dot` lets other threads run.
        gradient = np.dot(errors, design) + ridge * coefficients
        step = dgetrs(*curvature, gradient)[0] if curvature else gradient
        if renewed := not curvature or gradient @ step > KEPT_CURVATURE_GAIN * last_gain:
            variance = risk * (1 - risk)
            information = _information(design, variance if weights is None else weights * variance)
            curvature = factorised(information)
            step = dgetrs(*curvature, gradient)[0]
        if not np.isfinite(gain := gradient @ step):
            raise np.linalg.LinAlgError("The curvature is singular.")
        # What this step will leave. By an old curvature, each step leaves the same share as the last one.
        left = gain * (1e-6 if renewed else gain / last_gain if last_gain < np.inf else 1)
        if left < 1e-15:
            # Under separation the loss flattens while the steps stay long.
            return LogisticFit(coefficients - step, bool(np.abs(step).max() < 1e-2), information)
        move = design @ step
        if max(move.max(), -move.min()) > SAFE_MOVE:
            before = loss(coefficients, log_odds) * (1 + 1e-12)
            while loss(coefficients - step, log_odds - move) > before:
                step, move = step / 2, move / 2
        coefficients, last_gain = coefficients - step, gain
        log_odds -= move
    return LogisticFit(coefficients, False, information)


def ridge_path(
    design: Floats, target: Floats, penalties: Iterable[float], start: Floats | LogisticFit
) -> list[LogisticFit]:
    """A fit for each penalty, each starting from the one before."""
    return [start := fit_logistic(design, target, penalty=penalty, start=start) for penalty in penalties]


def _information(design: Floats, variance: Floats) -> Floats:
    spread, rows = np.sqrt(variance)[:, None], max(AT_ONCE // design.shape[1], design.shape[1])
    information = np.zeros((design.shape[1],) * 2)
    for first in range(0, len(design), rows):
        scaled = design[first : first + rows] * spread[first : first + rows]
        information += np.dot(scaled.T, scaled)
    return information
