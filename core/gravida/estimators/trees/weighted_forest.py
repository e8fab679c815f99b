"""The weighted random forest of Luo et al. (2017)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from gravida.arrays import Floats, Ints
from gravida.estimators.base import Classifier
from gravida.estimators.trees.forest import Forest

# Added to both classes' shares, since a share of exactly 0 has no log-odds.
SMOOTHING = 0.002


class WeightedForest(Classifier):
    """All the affected women together weigh `odds` times as much as all the others.

    That is how R's randomForest, which the paper used, reads its class weights of 1 to 2: as priors.
    A node of `node_size` women or fewer is not split.
    """

    trees: int = 500
    node_size: int = 65
    odds: float = 2.0
    random_state: int | None = None

    def _fit(self, X: Floats, y: Floats) -> None:
        forest = Forest(self.trees, min_samples_split=self.node_size + 1, random_state=self.random_state)
        self.forest_ = forest.fit(X, y, np.where(y == 1, self.odds * (1 - y.mean()) / y.mean(), 1.0))

    def _decision_function(self, X: Floats) -> Floats:
        return _log_odds(self.forest_, X)

    def _predict(self, X: Floats) -> Floats:
        """By the trees' majority vote."""
        return self.forest_.predict(X)

    def out_of_fold_scores(
        self, X: Floats, y: Floats, folds: Ints, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """A row for each node size of the grid. One forest a fold, pruned, serves them all."""
        sizes = [setting["node_size"] for setting in grid]
        scores = np.empty((len(sizes), len(y)))
        for held in (folds == fold for fold in range(folds.max() + 1)):
            forest = clone(self).set_params(node_size=min(sizes)).fit(X[~held], y[~held]).forest_
            scores[:, held] = [_log_odds(forest.pruned(size + 1), X[held]) for size in sizes]
        return scores


def _log_odds(forest: Forest, X: Floats) -> Floats:
    unaffected, affected = np.log(forest.predict_proba(X) + SMOOTHING).T
    return affected - unaffected
