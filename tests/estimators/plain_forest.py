"""A forest as a loop over scikit-learn's tree, with a row for every woman drawn.

Its own forest will not do as a reference: its node sizes count a woman who is drawn twice as one.
"""

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def plain_forest_shares(X, y, weight, new, trees, **settings):
    rng, shares = np.random.default_rng(0), np.zeros(len(new))
    for seed in range(trees):
        drawn = rng.integers(len(y), size=len(y))
        tree = DecisionTreeClassifier(max_features="sqrt", random_state=seed, **settings)
        shares += tree.fit(X[drawn], y[drawn], weight[drawn]).predict_proba(new) @ tree.classes_
    return shares / trees
