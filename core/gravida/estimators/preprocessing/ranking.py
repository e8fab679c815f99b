"""Four rankings of variables (Lee et al. 2022). Rank 1 is the most useful."""

from collections.abc import Callable

import numpy as np
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import LinearSVC

from gravida.arrays import Flags, Floats, Ints
from gravida.estimators.linear.ridge_logistic import RidgeLogistic

TREES = 100
ONE_AT_A_TIME = 40


def rank_variables(X: Floats, y: Floats, variable_of_column: Ints, seed: int) -> dict[str, Floats]:
    """A category's columns are ranked, and removed, together."""

    def by_forest(criterion: str) -> Floats:
        forest = RandomForestClassifier(TREES, criterion=criterion, random_state=seed).fit(X, y)
        return rankdata(-np.bincount(variable_of_column, forest.feature_importances_))

    # Unweighted, an SVM calls everyone unaffected, and its coefficients say nothing.
    svm = LinearSVC(C=0.1, class_weight="balanced", dual=False)
    return {
        "SVM-RFE": _eliminate(lambda kept: svm.fit(X[:, kept], y).coef_[0], variable_of_column),
        "Logistic RFE": _eliminate(lambda kept: _logistic_coefficients(X[:, kept], y), variable_of_column),
        "Forest, Gini": by_forest("gini"),
        "Forest, entropy": by_forest("entropy"),
    }


def _logistic_coefficients(X: Floats, y: Floats) -> Floats:
    """Ridge coefficients lie in the span of the rows, the smaller space when columns outnumber rows."""
    if X.shape[1] <= len(X):
        return RidgeLogistic().fit(X, y).coef_
    basis = np.linalg.qr(X.T).Q
    return basis @ RidgeLogistic().fit(X @ basis, y).coef_


def _eliminate(coefficients: Callable[[Flags], Floats], variable_of_column: Ints) -> Floats:
    """Recursive elimination: drop the weakest variable, or half of very many, and refit."""
    ranks = np.ones(variable_of_column.max() + 1)
    left = np.arange(len(ranks))
    while len(left) > 1:
        kept = np.isin(variable_of_column, left)
        strength = np.bincount(variable_of_column[kept], coefficients(kept) ** 2, len(ranks))
        left = left[np.argsort(-strength[left], kind="stable")]
        ranks[left] = np.arange(1, len(left) + 1)
        left = left[: min(len(left) - 1, max(len(left) // 2, ONE_AT_A_TIME))]
    return ranks
