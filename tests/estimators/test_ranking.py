import numpy as np
import pytest
from scipy.special import expit
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from gravida.estimators.preprocessing.ranking import rank_variables


def women(rows, effects):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, len(effects)))
    return X, (rng.random(rows) < expit(X @ effects - 1)).astype(float)


@pytest.mark.parametrize(("rows", "columns"), [(200, 8), (20, 30)])
def test_elimination_ranks_as_scikit_learn_does(rows, columns):
    X, y = women(rows, np.linspace(0, 1, columns))
    ranks = rank_variables(X, y, np.arange(columns), seed=0)
    for method, model in {
        "Logistic RFE": LogisticRegression(solver="newton-cholesky", tol=1e-10),
        "SVM-RFE": LinearSVC(C=0.1, class_weight="balanced", dual=False),
    }.items():
        assert ranks[method].tolist() == RFE(model, n_features_to_select=1).fit(X, y).ranking_.tolist()


def test_every_method_puts_the_true_predictors_first_and_ranks_a_category_as_one():
    X, y = women(400, [0, 0, 0, 2.5, 0, -1.5])
    ranks = rank_variables(X, y, np.array([0, 1, 1, 2, 3, 4]), seed=0)
    assert len(ranks) == 4
    for rank in ranks.values():
        assert sorted(rank) == [1, 2, 3, 4, 5]
        assert rank[2] == 1
        assert rank[4] == 2
