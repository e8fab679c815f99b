"""A support vector machine that ranks women usefully when few are affected."""

import numpy as np
from scipy.spatial.distance import cdist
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
        ratio = max(weights[y == 1].sum() / weights[y == 0].sum(), 1)
        shuffled = np.random.default_rng(self.random_state).permutation(len(y))
        rows = np.sort(np.hstack([shuffled[y[shuffled] == each][:MOST_OF_A_CLASS] for each in (0, 1)]))
        X, y, weights = X[rows], y[rows], weights[rows]
        weights = weights * np.where(y == 1, ratio * weights[y == 0].sum() / weights[y == 1].sum(), 1)
        weights /= weights.mean()
        gamma = GAMMA_SCALE / (X.var(axis=0).sum() or 1.0)
        if len(y) <= MOST_WOMEN_EXACTLY:
            self.machine_ = SVC(C=self.cost, gamma=gamma, tol=1e-3).fit(X, y, sample_weight=weights)
        else:
            self.machine_ = make_pipeline(
                Nystroem(gamma=gamma, n_components=LANDMARKS, random_state=self.random_state),
                LinearSVC(C=self.cost / 2, dual=False, tol=1e-3),
            ).fit(X, y, linearsvc__sample_weight=weights)

    def _decision_function(self, X: Floats) -> Floats:
        if not isinstance(machine := self.machine_, SVC):
            return machine.decision_function(X)
        # libsvm works the kernel out pair by pair, many times slower. It must still do so in training:
        # a kernel that differs in the last digit ends it elsewhere, and moves a saved model's risks.
        blocks = np.array_split(X, 1 + len(X) // BLOCK)
        kernels = (np.exp(-machine.gamma * cdist(b, machine.support_vectors_, "sqeuclidean")) for b in blocks)
        return np.hstack([kernel @ machine.dual_coef_[0] for kernel in kernels]) + machine.intercept_[0]
