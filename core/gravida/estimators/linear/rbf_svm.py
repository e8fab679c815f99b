"""A support vector machine that ranks women usefully when few are affected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from gravida.arrays import Floats
from gravida.estimators.base import WeightedClassifier

MOST_WOMEN_EXACTLY = 1500
LANDMARKS = 200
MOST_OF_A_CLASS = 5000
# At the usual 1, the kernel is so narrow that it draws an island round each of a few dozen cases.
GAMMA_SCALE = 0.3
BLOCK = 256


class RbfSvm(WeightedClassifier):
    """The kernel is `exp(-GAMMA_SCALE * distance^2 / total variance)`.

    The affected women together weigh at least as much as the unaffected. Otherwise the best margin calls
    everyone unaffected, and its scores are noise.

    The exact solver's time grows with the square of the women. Beyond `MOST_WOMEN_EXACTLY`, the kernel is
    Nystroem's approximation from `LANDMARKS` random women, and the hinge loss is squared and halved, which
    keeps its slope at the boundary. A class beyond `MOST_OF_A_CLASS` is a random sample of that many.
    """

    cost: float = 0.1
    random_state: int = 0

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        (self.machine_,) = self._machines(X, y, weights, [self.cost])

    def _decision_function(self, X: Floats) -> Floats:
        return self.machine_.decision_function(X)

    def scores_by_setting(
        self, X: Floats, y: Floats, new: Floats, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """The new women's scores from a fit with each setting, a row for each. The fits share a kernel."""
        machines = self._machines(X, y, np.ones(len(y)), [setting.get("cost", self.cost) for setting in grid])
        return np.array([machine.decision_function(new) for machine in machines])

    def _machines(self, X: Floats, y: Floats, weights: Floats, costs: Sequence[float]) -> list[Any]:
        ratio = max(weights[y == 1].sum() / weights[y == 0].sum(), 1)
        shuffled = np.random.default_rng(self.random_state).permutation(len(y))
        rows = np.sort(np.hstack([shuffled[y[shuffled] == each][:MOST_OF_A_CLASS] for each in (0, 1)]))
        X, y, weights = X[rows], y[rows], weights[rows]
        weights = weights * np.where(y == 1, ratio * weights[y == 0].sum() / weights[y == 1].sum(), 1)
        weights /= weights.mean()
        gamma = GAMMA_SCALE / (X.var(axis=0).sum() or 1.0)
        if len(y) > MOST_WOMEN_EXACTLY:
            return [
                make_pipeline(
                    Nystroem(gamma=gamma, n_components=LANDMARKS, random_state=self.random_state),
                    LinearSVC(C=cost / 2, dual=False, tol=1e-3),
                ).fit(X, y, linearsvc__sample_weight=weights)
                for cost in costs
            ]
        # libsvm works a kernel out pair by pair, many times slower than a matrix product does.
        kernel = _kernel(X, X, gamma)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            fits = [SVC(C=cost, kernel="precomputed", tol=1e-3).fit(kernel, y, weights) for cost in costs]
        return [_Machine(X[fit.support_], fit.dual_coef_[0], fit.intercept_[0], gamma) for fit in fits]


@dataclass(frozen=True, eq=False)
class _Machine:
    support: Floats
    coefficients: Floats
    intercept: float
    gamma: float

    def decision_function(self, X: Floats) -> Floats:
        blocks = np.array_split(X, 1 + len(X) // BLOCK)
        return (
            np.hstack([_kernel(b, self.support, self.gamma) @ self.coefficients for b in blocks])
            + self.intercept
        )


def _kernel(women: Floats, others: Floats, gamma: float) -> Floats:
    """The whole exponent comes from one product, with each side's squares as further columns."""
    left = np.column_stack([women, np.vecdot(women, women), np.ones(len(women))])
    right = np.column_stack([2 * others, -np.ones(len(others)), -np.vecdot(others, others)]) * gamma
    exponent = left @ right.T
    return np.exp(exponent, out=exponent)
