"""The one random forest, for all the papers."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.class_weight import compute_sample_weight

from gravida.arrays import Flags, Floats
from gravida.estimators.base import WeightedClassifier, checked
from gravida.estimators.distinct import distinct_rows
from gravida.estimators.trees.growing import add_leaves, grow_trees


class Forest(WeightedClassifier):
    """Breiman's forest for two classes, with the parameters of scikit-learn's, grown on distinct rows.

    The bootstrap draws women and node sizes count women, so the model is the one that all the rows would
    give. Weights act on the impurity and on the leaves' shares, and not on who is drawn.
    """

    n_estimators: int = 100
    criterion: Literal["gini", "entropy"] = "gini"
    max_features: int | Literal["sqrt"] | None = "sqrt"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    bootstrap: bool = True
    class_weight: Mapping[Any, float] | Literal["balanced"] | None = None
    random_state: int | None = None

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        if self.class_weight:
            weights = weights * compute_sample_weight(self.class_weight, self.classes_[y.astype(int)])
        distinct = distinct_rows(X, y, weights)
        *columns, outcome, weight = np.ascontiguousarray(distinct.rows.T)
        codes, levels = _rank_codes(columns)
        tried = int(np.sqrt(len(columns))) if self.max_features == "sqrt" else self.max_features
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
            np.random.default_rng(self.random_state),
        )
        self.nodes_ = np.frombuffer(bytearray().join(tree.data for tree in trees), trees[0].dtype)
        self.roots_ = np.cumsum([0, *map(len, trees[:-1])])

    def pruned(self, min_samples_split: int) -> Self:
        """The predictions of a forest that stopped at this larger node size, without growing it."""
        smaller = copy(self)
        smaller.nodes_ = self.nodes_.copy()
        smaller.nodes_["left"] *= self.nodes_["women"] >= min_samples_split
        return smaller

    def predict_proba(self, X: ArrayLike) -> Floats:
        share = self._mean_of_trees(checked(self, X), as_votes=False)
        return np.column_stack([1 - share, share])

    def _predict(self, X: Floats) -> Flags:
        """By the trees' majority vote."""
        return self._mean_of_trees(X, as_votes=True) >= 0.5

    def _mean_of_trees(self, X: Floats, as_votes: bool) -> Floats:
        distinct = distinct_rows(X)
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
