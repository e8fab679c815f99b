"""Logistic regression in which each measurement may bend."""

import numpy as np

from gravida.arrays import Floats
from gravida.estimators.base import WeightedClassifier
from gravida.estimators.linear.ridge_logistic import RidgeLogistic
from gravida.metrics.splines import FOUR_KNOTS, spline_basis


class SplineLogistic(WeightedClassifier):
    """Restricted cubic splines with four knots: smooth inside them, and straight beyond, where women are few.

    A column with too few values stays straight.
    """

    penalty: float = 1.0

    gives_log_odds = True

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        self.knots_ = np.quantile(X, FOUR_KNOTS, axis=0)
        self.logistic_ = RidgeLogistic(self.penalty).fit(self.expand(X), y, weights)

    def expand(self, X: Floats) -> Floats:
        curved = (np.diff(self.knots_, axis=0) > 0).all(axis=0)
        return np.column_stack([X, *spline_basis(X[:, curved], self.knots_[:, curved])])

    def _decision_function(self, X: Floats) -> Floats:
        return self.logistic_._decision_function(self.expand(X))
