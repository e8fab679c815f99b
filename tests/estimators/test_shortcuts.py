"""Work that is shared between fits, against the libraries doing each by itself."""

import numpy as np
import pytest
from lightgbm import LGBMClassifier
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from gravida.estimators.distances import squared_distances
from gravida.estimators.linear.rbf_svm import GAMMA_SCALE, RbfSvm
from gravida.metrics.logistic import fit_logistic, with_intercept
from gravida.models.catalogue import model_kind

RNG = np.random.default_rng(0)
X = RNG.normal(size=(1800, 4)).round(1)
Y = (X[:, 0] + X[:, 1] ** 2 + RNG.logistic(size=1800) > 3).astype(float)
NEW = np.vstack([RNG.normal(size=(50, 4)), X[:20]])


def test_distances_are_scipys_and_equal_women_are_exactly_together():
    found = np.vstack([*squared_distances(3 * X, 3 * X[:300])])
    assert found == pytest.approx(cdist(3 * X, 3 * X[:300], "sqeuclidean"), abs=1e-10)
    assert not np.diag(found).any()


def test_an_svms_costs_share_a_kernel_and_give_libsvms_scores():
    x, y, grid = np.vstack([X[:400], X[:30]]), np.append(Y[:400], Y[:30]), model_kind("svm").grid
    for setting, scores in zip(grid, RbfSvm().scores_by_setting(x, y, NEW, grid), strict=True):
        machine = SVC(C=setting["cost"], gamma=GAMMA_SCALE / x.var(axis=0).sum(), class_weight="balanced")
        # libsvm stops within 1e-3 of its optimum.
        assert scores == pytest.approx(machine.fit(x, y).decision_function(NEW), abs=5e-3)


def test_a_large_svms_costs_share_their_landmarks():
    grid = model_kind("svm").grid
    for setting, scores in zip(grid, RbfSvm().scores_by_setting(X, Y, NEW, grid), strict=True):
        assert scores == pytest.approx(RbfSvm(**setting).fit(X, Y).decision_function(NEW), abs=1e-9)


def test_lightgbms_settings_share_their_bins_and_give_what_the_first_release_asked_of_it():
    kind = model_kind("lightgbm")
    found = kind.build(kind.grid[0], seed=3).scores_by_setting(X, Y, NEW, kind.grid)
    by_column = {**kind.fixed, "force_row_wise": False, "force_col_wise": True, "random_state": 3}
    for setting, scores in zip(kind.grid, found, strict=True):
        expected = LGBMClassifier(**by_column, **setting).fit(X, Y).decision_function(NEW)
        assert scores == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("women", "scale", "sign"), [(1700, 1, 1), (30, 1, 1), (1800, 1, -1), (1800, 30, 1), (1800, 0.01, 1)]
)
def test_a_regression_ends_in_the_same_place_whatever_fit_it_starts_from(women, scale, sign):
    other = fit_logistic(with_intercept(sign * scale * X[:women]), Y[:women], penalty=0.1)
    found = fit_logistic(with_intercept(X), Y, penalty=3, start=other)
    expected = LogisticRegression(C=1 / 3, solver="newton-cholesky", tol=1e-12).fit(X, Y)
    assert found.converged
    assert found.coefficients == pytest.approx([*expected.intercept_, *expected.coef_[0]], abs=1e-7)
