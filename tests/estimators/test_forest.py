import numpy as np
import pytest
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from gravida.estimators.distinct import distinct_rows
from gravida.estimators.trees.forest import Forest
from gravida.estimators.trees.weighted_forest import WeightedForest
from tests.estimators.plain_forest import plain_forest_shares


def women(count, levels=3, seed=0):
    """With few levels, most rows repeat."""
    rng = np.random.default_rng(seed)
    X = rng.integers(levels, size=(count, 4)).astype(float)
    return X, (rng.random(count) < expit(X @ [3, -2, 1, 0] / levels - 2.5)).astype(int)


def share(forest, X):
    return forest.predict_proba(X)[:, 1]


@pytest.mark.parametrize(("levels", "columns"), [(3, 4), (2, 150), (500, 12)])
def test_distinct_rows_are_numpys(levels, columns):
    rng = np.random.default_rng(0)
    patterns = rng.integers(levels, size=(300, columns)).astype(float)
    patterns[100:200, 1:] = patterns[:100, 1:]
    table = patterns[rng.integers(300, size=2000)]
    gappy = np.where(table == 1, np.nan, table)
    distinct = distinct_rows(gappy[:, :-1], gappy[:, -1])
    assert np.array_equal(distinct.rows[distinct.inverse], gappy, equal_nan=True)
    assert sorted(distinct.counts) == sorted(np.unique(table, axis=0, return_counts=True)[1])


@pytest.mark.parametrize("levels", [3, 100_000])
@pytest.mark.parametrize(
    "settings",
    [
        {"min_samples_split": 150},
        {"min_samples_split": 150, "class_weight": "balanced", "criterion": "entropy"},
        {"min_samples_leaf": 40, "max_depth": 4, "class_weight": {0: 1, 1: 7}},
    ],
)
def test_a_tree_on_counts_is_scikit_learns_on_rows(levels, settings):
    X, y = women(3000, levels)
    weight = np.random.default_rng(1).choice([1.0, 2.7], len(y))
    ours = Forest(1, bootstrap=False, max_features=None, random_state=0, **settings).fit(X, y, weight)
    # Where two splits tie, scikit-learn's own tree depends on its seed.
    trees = [DecisionTreeClassifier(random_state=seed, **settings).fit(X, y, weight) for seed in range(6)]
    theirs = min(trees, key=lambda tree: np.abs(share(tree, X) - share(ours, X)).max())
    assert share(ours, X) == pytest.approx(share(theirs, X), abs=1e-6)


def test_a_forest_on_counts_is_the_forest_on_rows():
    X, y = women(1500)
    weight, patterns = np.where(y == 1, 5.0, 1.0), np.unique(X, axis=0)
    ours = share(Forest(2000, min_samples_split=66, random_state=0).fit(X, y, weight), patterns)
    theirs = plain_forest_shares(X, y, weight, patterns, 500, min_samples_split=66)
    assert np.abs(ours - theirs).mean() < 0.01


def test_the_bootstrap_draws_women_and_not_distinct_rows():
    """With two distinct rows, a tree's one leaf is a binomial share of the 400 women."""
    X, y = np.zeros((400, 1)), (np.arange(400) < 80).astype(int)
    leaves = Forest(4000, random_state=0).fit(X, y).nodes_["share"]
    assert (leaves.mean(), leaves.std()) == pytest.approx((0.2, np.sqrt(0.2 * 0.8 / 400)), rel=0.04)


def test_cutting_back_equals_stopping_early():
    X, y = women(3000)
    full, stopped = (
        Forest(1, bootstrap=False, max_features=None, min_samples_split=size, random_state=0).fit(X, y)
        for size in (2, 300)
    )
    assert np.array_equal(share(full.pruned(300), X), share(stopped, X))
    assert not np.array_equal(share(full, X), share(stopped, X))


def test_the_weighted_forests_affected_women_together_weigh_twice_the_others():
    X, y = np.zeros((5000, 1)), (np.arange(5000) < 500).astype(int)
    forest = WeightedForest(random_state=0).fit(X, y)
    assert forest.decision_function(X[:1]) == pytest.approx(np.log(2), abs=0.02)
    assert forest.predict(X[:1]) == 1
