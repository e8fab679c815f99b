from math import comb

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import chi2_contingency

from gravida.estimators.trees.chaid import ChaidTree


def chi_square(groups, x, y):
    table = np.array([np.bincount(y[np.isin(x, group)], minlength=2) for group in groups])
    return chi2_contingency(table, correction=False).pvalue if table.sum(axis=0).all() else 1.0


def merged(x, y, least):
    groups = [[value] for value in np.unique(x)]
    while len(groups) > 1:
        p = {i: chi_square(groups[i : i + 2], x, y) for i in range(len(groups) - 1)}
        alike = [i for i in p if p[i] > 0.05 and len(groups) > 2]
        small = [i for i in p if min(np.isin(x, group).sum() for group in groups[i : i + 2]) < least]
        if not alike + small:
            break
        i = max(alike or small, key=p.get)
        groups[i : i + 2] = [groups[i] + groups[i + 1]]
    return groups


def check_against_scipy(node, X, y, women):
    """Works out this node by Kass's steps, then its children. Returns the number of leaves."""
    offers = []
    for column, x in enumerate(X.T):
        if len(y) >= 0.02 * women and len(groups := merged(x, y, 0.01 * women)) > 1:
            ways = comb(len(np.unique(x)) - 1, len(groups) - 1)
            offers.append((chi_square(groups, x, y) * ways, column, groups))
    p, column, groups = min(offers, default=(1, None, None))
    if p > 0.05:
        assert node.split is None
        assert expit(node.log_odds) == pytest.approx(y.mean(), abs=1 / len(y))
        return 1
    assert (node.split.column, node.split.starts.tolist()) == (column, [group[0] for group in groups[1:]])
    assert node.split.p_value == pytest.approx(p, rel=1e-6, abs=0)
    branches = [np.isin(X[:, column], group) for group in groups]
    pairs = zip(node.children, branches, strict=True)
    return sum(check_against_scipy(child, X[rows], y[rows], women) for child, rows in pairs)


def stepped(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers([6, 2, 4], size=(1500, 3))
    X[:8, 2] = 4
    log_odds = np.array([-2.5, -2.5, 0.3, 0.3, -1.2, -1.2])[X[:, 0]] + X[:, 1] + 4 * (X[:, 2] == 4)
    return X, (rng.random(1500) < expit(log_odds)).astype(int)


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_is_the_one_worked_out_with_scipy(seed):
    X, y = stepped(seed)
    root = ChaidTree().fit(X.astype(float), y).root_
    assert len(root.children) >= 3
    assert check_against_scipy(root, X, y, len(y)) > len(root.children)


def test_a_weight_multiplies_every_leafs_odds():
    X, y = stepped(0)
    plain, weighted = (ChaidTree().fit(X, y, weights) for weights in (None, np.where(y, 50.0, 1.0)))
    assert weighted.decision_function(X) == pytest.approx(plain.decision_function(X) + np.log(50))
