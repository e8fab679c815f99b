import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from gravida.estimators.linear.ridge_logistic import RidgeLogistic

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 5))
Y = (X[:, 0] + RNG.logistic(size=300) > 2).astype(float)


def reference(penalty):
    return LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12)


@pytest.mark.parametrize("penalty", [0.3, 30])
def test_equals_scikit_learn(penalty):
    expected = reference(penalty).fit(X, Y).decision_function(X)
    assert RidgeLogistic(penalty).fit(X, Y).decision_function(X) == pytest.approx(expected, abs=1e-7)


def test_the_path_equals_separate_fits():
    folds, penalties = np.arange(300) % 4, (30, 300, 0.3)
    path = RidgeLogistic().out_of_fold_scores(X, Y, folds, [{"penalty": p} for p in penalties])
    for penalty, scores in zip(penalties, path, strict=True):
        split = PredefinedSplit(folds)
        expected = cross_val_predict(reference(penalty * 3 / 4), X, Y, cv=split, method="decision_function")
        assert scores == pytest.approx(expected, abs=1e-7)
