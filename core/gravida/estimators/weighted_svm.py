"""The linear support vector machine of Luo et al. (2017), on distinct rows."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from gravida.arrays import Flags, Floats
from gravida.estimators.distinct import distinct_rows
from gravida.metrics.logistic import with_intercept

MOST_STEPS = 200
GAP = 1e-7
"""How far the objective may be from its least, as a share of the total cost."""
SHORT_OF_THE_EDGE = 0.99


class WeightedSvm(ClassifierMixin, BaseEstimator):
    """The model of `SVC(kernel="linear", C=cost)`, with each class weighted by the reciprocal of its share.

    Its time grows in step with the number of distinct rows, where LIBSVM's grows with the square of all rows.
    """

    def __init__(self, cost: float = 1.0) -> None:
        self.cost = cost

    def fit(self, X: Floats, y: Floats) -> Self:
        distinct = distinct_rows(X, y)
        affected = distinct.rows[:, -1] == 1
        costs = self.cost * distinct.counts / np.where(affected, y.mean(), 1 - y.mean())
        signed = with_intercept(distinct.rows[:, :-1]) * np.where(affected, 1, -1)[:, None]
        coefficients = least_hinge_loss(np.ascontiguousarray(signed.T), costs)
        self.classes_, self.intercept_, self.coef_ = np.array([0, 1]), coefficients[0], coefficients[1:]
        return self

    def decision_function(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_

    def predict(self, X: Floats) -> Flags:
        return self.decision_function(X) >= 0


def least_hinge_loss(signed: Floats, costs: Floats) -> Floats:
    """The b that minimises `|b[1:]|^2 / 2 + costs @ max(0, 1 - b @ signed)`, by an interior-point method.

    Each row has two slacks, how far she is beyond the margin and how far short of it, and two prices for
    them that add up to her cost. Mehrotra's predictor and corrector drive each slack times its price to zero.
    """
    ridge = np.diag(np.append(0.0, np.ones(len(signed) - 1)))
    coefficients = np.zeros(len(signed))
    slacks, prices = np.outer([1.0, 2.0], np.ones(len(costs))), np.outer([0.5, 0.5], costs)
    opposed = np.array([[1.0], [-1.0]])
    for _ in range(MOST_STEPS):
        if (gap := np.vdot(slacks, prices) / costs.sum()) < GAP:
            break
        ratio = slacks / prices
        scale = 1 / (ratio[0] + ratio[1])
        system = ridge + (signed * scale) @ signed.T
        gradient = signed @ prices[0] - ridge @ coefficients
        wanted = -slacks
        for is_predictor in (True, False):
            pull = wanted[0] - wanted[1]
            step = np.linalg.solve(system, gradient + signed @ (scale * pull))
            price_step = opposed * (scale * (pull - step @ signed))
            slack_step = wanted - ratio * price_step
            length = SHORT_OF_THE_EDGE / max(-(slack_step / slacks).min(), -(price_step / prices).min(), 1)
            if is_predictor:
                centre = (1 - length) ** 3 * gap / 2 * costs
                wanted = wanted + (centre - length * slack_step * price_step) / prices
        coefficients += length * step
        slacks += length * slack_step
        prices += length * price_step
    return coefficients
