"""Logistic regression in which each measurement may bend."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from gravida.arrays import Flags, Floats
from gravida.estimators.ridge_logistic import RidgeLogistic
from gravida.metrics.splines import FOUR_KNOTS, bends


class SplineLogistic(ClassifierMixin, BaseEstimator):
    """Restricted cubic splines with four knots: smooth inside them, and straight beyond, where women are few.

    A column with too few values stays straight.
    """

    def __init__(self, penalty: float = 1.0) -> None:
        self.penalty = penalty

    def fit(self, X: Floats, y: Floats, sample_weight: Floats | None = None) -> Self:
        self.knots_ = np.quantile(X, FOUR_KNOTS, axis=0)
        self.logistic_ = RidgeLogistic(self.penalty).fit(self.expand(X), y, sample_weight)
        self.classes_ = self.logistic_.classes_
        return self

    def expand(self, X: Floats) -> Floats:
        bending = (np.diff(self.knots_, axis=0) > 0).all(axis=0)
        return np.column_stack([X, *bends(X[:, bending], self.knots_[:, bending])])

    def decision_function(self, X: Floats) -> Floats:
        return self.logistic_.decision_function(self.expand(X))

    def predict(self, X: Floats) -> Flags:
        return self.decision_function(X) >= 0
