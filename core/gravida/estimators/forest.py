"""The one random forest, for all the papers."""

from collections.abc import Mapping
from copy import copy
from typing import Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight

from gravida.arrays import Floats, Ints
from gravida.estimators.distinct import distinct_rows
from gravida.estimators.trees import add_leaves, grow_trees


class Forest(ClassifierMixin, BaseEstimator):
    """Breiman's forest for a 0/1 outcome, with the parameters of scikit-learn's, grown on distinct rows.

    The bootstrap draws women and node sizes count women, so the model is the one that all the rows would
    give. Weights act on the impurity and on the leaves' shares, and not on who is drawn.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: Literal["gini", "entropy"] = "gini",
        max_features: int | Literal["sqrt"] | None = "sqrt",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        bootstrap: bool = True,
        class_weight: Mapping[int, float] | Literal["balanced"] | None = None,
        random_state: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.bootstrap = bootstrap
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Floats, y: Floats, sample_weight: Floats | None = None) -> Self:
        weight = np.ones(len(y)) if sample_weight is None else sample_weight
        if self.class_weight:
            weight = weight * compute_sample_weight(self.class_weight, y)
        distinct = distinct_rows(X, y, weight)
        *columns, outcome, weight = np.ascontiguousarray(distinct.rows.T)
        codes, levels = _rank_codes(columns)
        tried = int(np.sqrt(len(columns))) if self.max_features == "sqrt" else self.max_features
        gains = np.zeros((self.n_estimators, len(columns)))
        trees = grow_trees(
            codes,
            levels,
            outcome,
            weight,
            distinct.inverse.astype(np.uint32),
            self.n_estimators,
            self.bootstrap,
            tried or len(columns),
            self.min_samples_split,
            self.min_samples_leaf,
            self.max_depth or -1,
            self.criterion == "entropy",
            gains,
            np.random.default_rng(self.random_state),
        )
        self.classes_, self.n_features_in_ = np.array([0, 1]), len(columns)
        self.nodes_ = np.frombuffer(bytearray().join(tree.data for tree in trees), trees[0].dtype)
        self.roots_ = np.cumsum([0, *map(len, trees[:-1])])
        self.feature_importances_ = _shares(_shares(gains).sum(axis=0))
        return self

    def cut_back(self, min_samples_split: int) -> Self:
        """The predictions of a forest that stopped at this larger node size, without growing it."""
        smaller = copy(self)
        smaller.nodes_ = self.nodes_.copy()
        smaller.nodes_["left"] *= self.nodes_["women"] >= min_samples_split
        return smaller

    def predict_proba(self, X: Floats) -> Floats:
        share = self._mean_of_trees(X, as_votes=False)
        return np.column_stack([1 - share, share])

    def predict(self, X: Floats) -> Ints:
        """By the trees' majority vote."""
        return (self._mean_of_trees(X, as_votes=True) >= 0.5).astype(int)

    def _mean_of_trees(self, X: Floats, as_votes: bool) -> Floats:
        distinct = distinct_rows(X)
        if distinct.rows.shape[1] != self.n_features_in_:
            raise ValueError(f"The forest was grown on {self.n_features_in_} columns.")
        sums = np.zeros(len(distinct.rows))
        add_leaves(self.nodes_, self.roots_, np.ascontiguousarray(distinct.rows), as_votes, sums)
        return sums[distinct.inverse] / len(self.roots_)


def _rank_codes(columns: list[Floats]) -> tuple[np.ndarray, Floats]:
    """Each value's rank among its column's levels, and those levels."""
    ranked = [np.unique_inverse(column) for column in columns]
    levels = np.zeros((len(columns), max(len(column.values) for column in ranked)))
    for row, column in zip(levels, ranked, strict=True):
        row[: len(column.values)] = column.values
    return np.array([column.inverse_indices for column in ranked], dtype=np.uint32), levels


def _shares(amounts: Floats) -> Floats:
    return amounts / np.maximum(amounts.sum(axis=-1, keepdims=True), np.finfo(float).tiny)
