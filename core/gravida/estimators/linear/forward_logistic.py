"""Logistic regression with forward selection."""

import numpy as np
from scipy.special import chdtri, expit, logit

from gravida.arrays import Floats
from gravida.estimators.base import WeightedClassifier
from gravida.metrics.logistic import fit_logistic, with_intercept

# Enough to keep the coefficients finite when a column separates the classes.
PENALTY = 0.01


class ForwardLogistic(WeightedClassifier):
    """The column with the largest score statistic enters, while that is significant at `alpha`.

    The tests count women, so weights change the coefficients and not which columns enter.
    """

    alpha: float = 0.05

    gives_log_odds = True

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        self.entered_: list[int] = []
        design, coefficients = with_intercept(X[:, :0]), np.array([logit(y.mean())])
        while True:
            statistics = _score_statistics(X, y, design, expit(design @ coefficients))
            if statistics.max() < chdtri(1, self.alpha):
                break
            self.entered_.append(int(statistics.argmax()))
            design, start = with_intercept(X[:, self.entered_]), np.append(coefficients, 0.0)
            coefficients = fit_logistic(design, y, penalty=PENALTY, start=start).coefficients
        if (weights != 1).any():
            coefficients = fit_logistic(design, y, weights=weights, penalty=PENALTY).coefficients
        self.intercept_, self.coef_ = coefficients[0], coefficients[1:]

    def _decision_function(self, X: Floats) -> Floats:
        return X[:, self.entered_] @ self.coef_ + self.intercept_


def _score_statistics(X: Floats, y: Floats, design: Floats, risk: Floats) -> Floats:
    """Rao's statistic for adding each column; zero for one that the model's columns already span."""
    variance = risk * (1 - risk)
    weighted = design.T * variance
    shared, total = weighted @ X, variance @ X**2
    unexplained = total - (shared * np.linalg.lstsq(weighted @ design, shared)[0]).sum(axis=0)
    return ((y - risk) @ X) ** 2 / np.where(unexplained > 1e-8 * total, unexplained, np.inf)
