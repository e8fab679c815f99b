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
    knots: Floats | None = None
    """Four rows, and a column for each column. By default they lie at quantiles of the training women."""

    gives_log_odds = True

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        # NumPy sorts far quicker than it picks out several places.
        self.knots_ = np.quantile(np.sort(X.T), FOUR_KNOTS, axis=1) if self.knots is None else self.knots
        self.curved_ = (np.diff(self.knots_, axis=0) > 0).all(axis=0)
        self.logistic_ = RidgeLogistic(self.penalty).fit(self.expand(X), y, weights)

    def expand(self, X: Floats) -> Floats:
        X = np.asfortranarray(X)  # The work is column by column.
        return np.column_stack([X, *spline_basis(X[:, self.curved_], self.knots_[:, self.curved_])])

    def effects(self, X: Floats) -> Floats:
        """What each column adds to the log-odds."""
        terms = self.expand(X) * self.logistic_.coef_
        effects, *bends = np.hsplit(terms, X.shape[1] + np.array([0, self.curved_.sum()]))
        effects[:, self.curved_] += sum(bends)
        return effects

    def _decision_function(self, X: Floats) -> Floats:
        return self.logistic_._decision_function(self.expand(X))
