import numpy as np
import pytest
from scipy.special import expit
from sklearn.svm import SVC

from gravida.estimators.linear.weighted_svm import WeightedSvm


@pytest.mark.parametrize("cost", [0.0001, 0.01, 1])
@pytest.mark.parametrize("decimals", [0, 6])
def test_counts_give_the_model_that_libsvm_gives_on_rows(cost, decimals):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(800, 3)).round(decimals)
    y = (rng.random(800) < expit(X @ [1.2, -0.7, 0] - 3)).astype(int)
    weights = {0: 1 / (1 - y.mean()), 1: 1 / y.mean()}
    theirs = SVC(kernel="linear", C=cost, class_weight=weights, tol=1e-6).fit(X, y)
    ours = WeightedSvm(cost).fit(X, y)
    assert ours.coef_ == pytest.approx(theirs.coef_[0], abs=1e-3)

    def hinge_loss(svm):
        return np.where(y, weights[1], weights[0]) @ np.maximum(0, 1 - (2 * y - 1) * svm.decision_function(X))

    assert hinge_loss(ours) == pytest.approx(hinge_loss(theirs), rel=1e-4)
    # At the lowest cost everyone is inside the margin, and a whole range of intercepts is equally good.
    if cost > 0.0001:
        assert ours.intercept_ == pytest.approx(theirs.intercept_[0], abs=5e-3)


def test_separated_classes_get_the_widest_margin_despite_repeated_and_constant_columns():
    x = np.array([-9.0, -4, -1, -1, 3, 8])
    svm = WeightedSvm(100).fit(np.column_stack([x, x, np.zeros(6)]), (x > 0).astype(int))
    assert [svm.intercept_, *svm.coef_] == pytest.approx([-0.5, 0.25, 0.25, 0], abs=1e-3)
