"""Logistic regression in which each measurement may bend."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from gravida.arrays import Flags, Floats
from gravida.estimators.ridge_logistic import RidgeLogistic

KNOT_QUANTILES = (0.05, 0.35, 0.65, 0.95)


class SplineLogistic(ClassifierMixin, BaseEstimator):
    """Restricted cubic splines with four knots: smooth inside them, and straight beyond, where women are few.

    Harrell, Regression Modeling Strategies, section 2.4.5. A column with too few values stays straight.
    """

    def __init__(self, penalty: float = 1.0) -> None:
        self.penalty = penalty

    def fit(self, X: Floats, y: Floats, sample_weight: Floats | None = None) -> Self:
        self.knots_ = np.quantile(X, KNOT_QUANTILES, axis=0)
        self.logistic_ = RidgeLogistic(self.penalty).fit(self.expand(X), y, sample_weight)
        self.classes_ = self.logistic_.classes_
        return self

    def expand(self, X: Floats) -> Floats:
        bending = (np.diff(self.knots_, axis=0) > 0).all(axis=0)
        first, *_, before_last, last = knots = self.knots_[:, bending]
        *cubes, before_last_cube, last_cube = (np.maximum(X[:, bending] - knot, 0) ** 3 for knot in knots)
        bends = [
            cube
            - (before_last_cube * (last - knot) - last_cube * (before_last - knot)) / (last - before_last)
            for cube, knot in zip(cubes, knots[:-2], strict=True)
        ]
        return np.column_stack([X, *(bend / (last - first) ** 2 for bend in bends)])

    def decision_function(self, X: Floats) -> Floats:
        return self.logistic_.decision_function(self.expand(X))

    def predict(self, X: Floats) -> Flags:
        return self.decision_function(X) >= 0
