"""Newton's method for logistic regression.

Calibration, its measures and the penalised model all solve many small problems, with offsets or soft
targets; a library call's own overhead would be most of their time.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs

from gravida.arrays import Floats

MOST_STEPS = 60
# The curvature is most of a step's cost, so it is kept while each step leaves this little to gain.
KEPT_CURVATURE_GAIN = 0.05
# A step that moves nobody's log-odds further cannot overshoot, so its loss need not be worked out.
SAFE_MOVE = 0.5


@dataclass(frozen=True, eq=False)
class LogisticFit:
    coefficients: Floats
    converged: bool


def with_intercept(columns: Floats) -> Floats:
    """Column by column in memory, which suits the products of a fit."""
    return np.vstack([np.ones(len(columns)), np.transpose(columns)]).T


def risk_of(log_odds: Floats) -> Floats:
    """As `expit`, and three times as fast."""
    odds_against = np.exp(np.minimum(-log_odds, 700))
    odds_against += 1
    return np.reciprocal(odds_against, out=odds_against)


def log_loss(target: Floats, log_odds: Floats, weights: Floats | float = 1.0) -> float:
    softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
    return float(np.sum(weights * (softplus - target * log_odds)))


def fit_logistic(
    design: Floats,
    target: Floats,
    *,
    weights: Floats | float = 1.0,
    offset: Floats | float = 0.0,
    penalty: float = 0.0,
    start: Floats | None = None,
) -> LogisticFit:
    """Minimise the log loss plus `penalty / 2` times the squares of all coefficients but the first."""
    ridge = np.append(0.0, np.full(design.shape[1] - 1, penalty))

    def loss(coefficients: Floats, log_odds: Floats) -> float:
        return log_loss(target, log_odds, weights) + float(ridge @ coefficients**2) / 2

    coefficients = np.zeros(design.shape[1]) if start is None else start
    log_odds = design @ coefficients + offset
    curvature, gain = None, 0.0
    for _ in range(MOST_STEPS):
        risk = risk_of(log_odds)
        gradient = (weights * (risk - target)) @ design + ridge * coefficients
        step = dgetrs(*curvature, gradient)[0] if curvature else gradient
        if renewed := not curvature or gradient @ step > KEPT_CURVATURE_GAIN * gain:
            scaled = design * np.sqrt(weights * risk * (1 - risk))[:, None]
            # The jitter lets a constant or repeated column through.
            curvature = dgetrf(scaled.T @ scaled + np.diag(ridge + 1e-10))[:2]
            step = dgetrs(*curvature, gradient)[0]
        if not np.isfinite(step).all():
            raise np.linalg.LinAlgError("The curvature is singular.")
        # A last step by the old curvature gains fewer digits.
        if (gain := gradient @ step) < (1e-9 if renewed else 1e-15):
            # Under separation the loss flattens while the steps stay long.
            return LogisticFit(coefficients - step, converged=bool(np.abs(step).max() < 1e-2))
        move = design @ step
        if np.abs(move).max() > SAFE_MOVE:
            before = loss(coefficients, log_odds) * (1 + 1e-12)
            while loss(coefficients - step, log_odds - move) > before:
                step, move = step / 2, move / 2
        coefficients, log_odds = coefficients - step, log_odds - move
    return LogisticFit(coefficients, converged=False)
