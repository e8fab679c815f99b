"""The weighted random forest of Luo et al. (2017)."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from gravida.arrays import Floats, Ints
from gravida.estimators.forest import Forest


class WeightedForest(ClassifierMixin, BaseEstimator):
    """All the affected women together weigh `odds` times as much as all the others.

    That is how R's randomForest, which the paper used, reads its class weights of 1 to 2: as priors.
    A node of `node_size` women or fewer is not split.
    """

    def __init__(
        self, trees: int = 500, node_size: int = 65, odds: float = 2.0, random_state: int | None = None
    ) -> None:
        self.trees = trees
        self.node_size = node_size
        self.odds = odds
        self.random_state = random_state

    def fit(self, X: Floats, y: Floats) -> Self:
        forest = Forest(self.trees, min_samples_split=self.node_size + 1, random_state=self.random_state)
        self.forest_ = forest.fit(X, y, np.where(y == 1, self.odds * (1 - y.mean()) / y.mean(), 1.0))
        self.classes_ = forest.classes_
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.forest_.predict_proba(X)

    def predict(self, X: Floats) -> Ints:
        return self.forest_.predict(X)
