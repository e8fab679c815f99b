"""The linear support vector machine of Luo et al. (2017), on distinct rows."""

import numpy as np

from gravida.arrays import Floats
from gravida.estimators.base import Classifier
from gravida.estimators.distinct import distinct_rows
from gravida.metrics.logistic import with_intercept

MOST_STEPS = 200
GAP = 1e-7
"""How far the objective may be from its least, as a share of the total cost."""
FRACTION_TO_BOUNDARY = 0.99


class WeightedSvm(Classifier):
    """The model of `SVC(kernel="linear", C=cost)`, with each class weighted by the reciprocal of its share.

    Its time grows in step with the number of distinct rows, where LIBSVM's grows with the square of all rows.
    """

    cost: float = 1.0

    def _fit(self, X: Floats, y: Floats) -> None:
        distinct = distinct_rows(X, y)
        affected = distinct.rows[:, -1] == 1
        costs = self.cost * distinct.counts / np.where(affected, y.mean(), 1 - y.mean())
        signed = with_intercept(distinct.rows[:, :-1]) * np.where(affected, 1, -1)[:, None]
        coefficients = least_hinge_loss(np.ascontiguousarray(signed.T), costs)
        self.intercept_, self.coef_ = coefficients[0], coefficients[1:]

    def _decision_function(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_


def least_hinge_loss(signed: Floats, costs: Floats) -> Floats:
    """The b that minimises `|b[1:]|^2 / 2 + costs @ max(0, 1 - b @ signed)`, by an interior-point method.

    Each row has two slacks, how far she is beyond the margin and how far short of it, and two duals for
    them that add up to her cost. Mehrotra's predictor and corrector drive each slack times its dual to zero.
    """
    ridge = np.diag(np.append(0.0, np.ones(len(signed) - 1)))
    coefficients = np.zeros(len(signed))
    slacks, duals = np.outer([1.0, 2.0], np.ones(len(costs))), np.outer([0.5, 0.5], costs)
    opposed = np.array([[1.0], [-1.0]])
    for _ in range(MOST_STEPS):
        if (gap := np.vdot(slacks, duals) / costs.sum()) < GAP:
            break
        ratio = slacks / duals
        scale = 1 / (ratio[0] + ratio[1])
        system = ridge + (signed * scale) @ signed.T
        gradient = signed @ duals[0] - ridge @ coefficients
        wanted = -slacks
        for is_predictor in (True, False):
            pull = wanted[0] - wanted[1]
            step = np.linalg.solve(system, gradient + signed @ (scale * pull))
            dual_step = opposed * (scale * (pull - step @ signed))
            slack_step = wanted - ratio * dual_step
            length = FRACTION_TO_BOUNDARY / max(-(slack_step / slacks).min(), -(dual_step / duals).min(), 1)
            if is_predictor:
                centre = (1 - length) ** 3 * gap / 2 * costs
                wanted = wanted + (centre - length * slack_step * dual_step) / duals
        coefficients += length * step
        slacks += length * slack_step
        duals += length * dual_step
    return coefficients
