"""A support vector machine that ranks women usefully when few are affected."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from gravida.arrays import Floats
from gravida.estimators.base import WeightedClassifier
from gravida.estimators.distances import squared_distances
from gravida.estimators.distinct import distinct_rows

MOST_WOMEN_EXACTLY = 1500
LANDMARKS = 200
MOST_OF_A_CLASS = 5000
# At the usual 1, the kernel is so narrow that it draws an island round each of a few dozen cases.
GAMMA_SCALE = 0.3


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
        X, y, weights = self._balanced(X, y, weights)
        if len(y) <= MOST_WOMEN_EXACTLY:
            # With libsvm's own kernel: one that differs in the last digit ends the search elsewhere, and
            # would move a saved model's risks.
            self.machine_ = SVC(C=self.cost, gamma=_gamma(X)).fit(X, y, sample_weight=weights)
        else:
            self.machine_ = make_pipeline(self._landmarks(X), _linear(self.cost))
            self.machine_.fit(X, y, linearsvc__sample_weight=weights)

    def _decision_function(self, X: Floats) -> Floats:
        if not isinstance(machine := self.machine_, SVC):
            return machine.decision_function(X)
        kernels = _kernel(X, machine.support_vectors_, machine.gamma)
        return np.hstack([kernel @ machine.dual_coef_[0] for kernel in kernels]) + machine.intercept_[0]

    def scores_by_setting(
        self, X: Floats, y: Floats, new: Floats, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """The new women's scores from a fit with each cost, a row for each. The costs share the kernel."""
        X, y, weights = self._balanced(X, y, np.ones(len(y)))
        costs = [setting.get("cost", self.cost) for setting in grid]
        if len(y) > MOST_WOMEN_EXACTLY:
            landmarks = self._landmarks(X)
            ours, theirs = landmarks.fit_transform(X), landmarks.transform(new)
            return np.array([_linear(cost).fit(ours, y, weights).decision_function(theirs) for cost in costs])
        # The training women are mostly scored too, and are then worked out once.
        women = distinct_rows(np.vstack([X, new]))
        kernel = np.vstack([*_kernel(women.rows, X, _gamma(X))])
        ours, duals = kernel[women.inverse[: len(X)]], np.zeros((len(X), len(costs)))
        with config_context(assume_finite=True, skip_parameter_validation=True):
            machines = [SVC(C=cost, kernel="precomputed").fit(ours, y, weights) for cost in costs]
        for dual, machine in zip(duals.T, machines, strict=True):
            dual[machine.support_] = machine.dual_coef_[0]
        return (kernel @ duals)[women.inverse[len(X) :]].T + [machine.intercept_ for machine in machines]

    def _balanced(self, X: Floats, y: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
        ratio = max(weights[y == 1].sum() / weights[y == 0].sum(), 1)
        shuffled = np.random.default_rng(self.random_state).permutation(len(y))
        rows = np.sort(np.hstack([shuffled[y[shuffled] == each][:MOST_OF_A_CLASS] for each in (0, 1)]))
        X, y, weights = X[rows], y[rows], weights[rows]
        weights = weights * np.where(y == 1, ratio * weights[y == 0].sum() / weights[y == 1].sum(), 1)
        return X, y, weights / weights.mean()

    def _landmarks(self, X: Floats) -> Nystroem:
        return Nystroem(gamma=_gamma(X), n_components=LANDMARKS, random_state=self.random_state)


def _linear(cost: float) -> LinearSVC:
    return LinearSVC(C=cost / 2, dual=False, tol=1e-3)


def _gamma(X: Floats) -> float:
    return GAMMA_SCALE / (X.var(axis=0).sum() or 1.0)


def _kernel(women: Floats, others: Floats, gamma: float) -> Iterator[Floats]:
    """In blocks of rows. libsvm works it out pair by pair, many times slower."""
    scale = np.sqrt(gamma)
    for squares in squared_distances(women * scale, others * scale):
        yield np.exp(np.negative(squares, out=squares), out=squares)
