"""Penalised logistic regression that tunes along its penalty path."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import logit

from gravida.arrays import Floats, Ints
from gravida.estimators.base import WeightedClassifier
from gravida.metrics.logistic import LogisticFit, fit_logistic, ridge_path, with_intercept


class RidgeLogistic(WeightedClassifier):
    """The model of scikit-learn's `LogisticRegression(C=1 / penalty)`, at a fraction of the cost a fit."""

    penalty: float = 1.0

    gives_log_odds = True

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        fitted = fit_logistic(
            with_intercept(X), y, weights=weights, penalty=self.penalty, start=null_model(X, y)
        )
        self.intercept_, self.coef_ = fitted.coefficients[0], fitted.coefficients[1:]

    def _decision_function(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_

    def out_of_fold_scores(
        self, X: Floats, y: Floats, folds: Ints, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """Each woman's log-odds from a fit without her fold, a row for each setting.

        The penalty is in proportion to the women kept, so that these fits shrink as much as the final one.
        """
        order, ends = np.argsort(folds, kind="stable"), np.bincount(folds).cumsum()
        design, scores = with_intercept(X[order]), np.empty((len(grid), len(y)))
        penalties = np.array([setting.get("penalty", self.penalty) for setting in grid])
        start: Floats | LogisticFit = null_model(X, y)
        for held in map(slice, [0, *ends], ends):
            kept, target = np.delete(design, held, axis=0), np.delete(y[order], held)
            start, *_ = fits = ridge_path(kept, target, penalties * len(kept) / len(y), start)
            scores[:, order[held]] = [fit.coefficients for fit in fits] @ design[held].T
        return scores


def null_model(X: Floats, y: Floats) -> Floats:
    return np.append(logit(y.mean()), np.zeros(X.shape[1]))
