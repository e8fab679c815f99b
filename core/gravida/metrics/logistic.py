"""Newton's method for logistic regression.

Calibration, its measures and the penalised model all solve many small problems, with offsets or soft
targets; a library call's own overhead would be most of their time.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lu_factor, lu_solve
from scipy.special import expit

from gravida.arrays import Floats

MOST_STEPS = 60
# The curvature is most of a step's cost, so it is kept while each step leaves this little to gain.
KEPT_CURVATURE_GAIN = 0.05


@dataclass(frozen=True, eq=False)
class LogisticFit:
    coefficients: Floats
    converged: bool


def with_intercept(columns: Floats) -> Floats:
    return np.column_stack([np.ones(len(columns)), columns])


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

    def evaluate(coefficients: Floats) -> tuple[Floats, float]:
        log_odds = design @ coefficients + offset
        return log_odds, log_loss(target, log_odds, weights) + float(ridge @ coefficients**2) / 2

    coefficients = np.zeros(design.shape[1]) if start is None else start
    log_odds, loss = evaluate(coefficients)
    curvature, gain = None, 0.0
    for _ in range(MOST_STEPS):
        risk = expit(log_odds)
        gradient = design.T @ (weights * (risk - target)) + ridge * coefficients
        step = lu_solve(curvature, gradient, check_finite=False) if curvature else gradient
        if renewed := not curvature or gradient @ step > KEPT_CURVATURE_GAIN * gain:
            scaled = design * np.sqrt(weights * risk * (1 - risk))[:, None]
            # The jitter lets a constant or repeated column through.
            curvature = lu_factor(scaled.T @ scaled + np.diag(ridge + 1e-10), check_finite=False)
            step = lu_solve(curvature, gradient, check_finite=False)
        if not np.isfinite(step).all():
            raise np.linalg.LinAlgError("The curvature is singular.")
        # A last step by the old curvature gains fewer digits.
        if (gain := gradient @ step) < (1e-9 if renewed else 1e-13):
            # Under separation the loss flattens while the steps stay long.
            return LogisticFit(coefficients - step, converged=bool(np.abs(step).max() < 1e-2))
        while (trial := evaluate(coefficients - step))[1] > loss * (1 + 1e-12):
            step /= 2
        coefficients, (log_odds, loss) = coefficients - step, trial
    return LogisticFit(coefficients, converged=False)
