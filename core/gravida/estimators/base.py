"""scikit-learn's rules for input, written once. A subclass sees only checked arrays of floats."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import (
    Tags,
    assert_all_finite,
    check_array,
    check_consistent_length,
    column_or_1d,
    get_tags,
)
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gravida.arrays import Floats


@dataclass_transform(eq_default=False)
class Estimator(BaseEstimator):
    """Every subclass is a dataclass. Its fields are its parameters, so its constructor can only store."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        dataclass(cls, eq=False, repr=False)


def checked(estimator: Estimator, X: ArrayLike, fitting: bool = False) -> Floats:
    if not fitting:
        check_is_fitted(estimator, "n_features_in_")
    gaps = get_tags(estimator).input_tags.allow_nan
    # The library's checks cost as much as a small fit, so an array that needs nothing done goes past them.
    if type(X) is np.ndarray and X.dtype == float and X.ndim == 2 and X.size:
        usable = not np.isinf(X).any() if gaps else np.isfinite(X).all()
        if usable and not hasattr(estimator, "feature_names_in_"):
            if fitting:
                estimator.n_features_in_ = X.shape[1]
            if X.shape[1] == estimator.n_features_in_:
                return X
    rules = {"ensure_all_finite": "allow-nan" if gaps else True, "ensure_min_samples": 1 if fitting else 0}
    return validate_data(estimator, X, reset=fitting, dtype=float, **rules)


class Classifier(ClassifierMixin, Estimator):
    """For two classes. A subclass writes `_fit(X, y)`, where `y` is 0 or 1, and `_decision_function(X)`."""

    gives_log_odds: ClassVar[bool] = False
    """Whether its score is the log-odds, so that it has `predict_proba`."""
    semi_supervised: ClassVar[bool] = False
    """Whether a label may be missing. It then reaches `_fit` as NaN."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._fit(*self._checked(X, y))
        return self

    @available_if(lambda self: hasattr(self, "_decision_function"))
    def decision_function(self, X: ArrayLike) -> Floats:
        return self._decision_function(checked(self, X))

    @available_if(lambda self: self.gives_log_odds)
    def predict_proba(self, X: ArrayLike) -> Floats:
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def predict(self, X: ArrayLike) -> np.ndarray:
        affected = self._predict(checked(self, X))
        return self.classes_[affected.astype(int)]

    def _predict(self, X: Floats) -> np.ndarray:
        return self._decision_function(X) >= 0

    def _checked(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        table, labels = checked(self, X, fitting=True), y
        if not (type(labels) is np.ndarray and labels.shape == (len(table),) and labels.dtype.kind in "if"):
            labels = column_or_1d(y, warn=True)
            check_consistent_length(table, labels)
        known = ~pd.isna(labels)
        if not (self.semi_supervised or known.all()):
            raise ValueError("Input y contains NaN. Leave out the rows whose label is missing.")
        self.classes_ = np.unique(labels[known])
        if self.classes_.tolist() != [0, 1]:
            assert_all_finite(self.classes_, input_name="y")
            check_classification_targets(labels[known])
        if (count := len(self.classes_)) != 2:
            raise ValueError(f"Only binary classification is supported. The labels hold {count} class(es).")
        outcome = np.full(len(table), np.nan)
        outcome[known] = labels[known] == self.classes_[1]
        return table, outcome

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class WeightedClassifier(Classifier):
    """Its `_fit(X, y, weights)` always has weights, and never a row that weighs nothing."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X, y = self._checked(X, y)
        weights = np.ones(len(y))
        if sample_weight is not None:
            weights = check_array(sample_weight, ensure_2d=False, dtype=float, ensure_non_negative=True)
            if weights.shape != y.shape:
                raise ValueError(f"sample_weight has shape {weights.shape}, and y has shape {y.shape}.")
            if not (kept := weights > 0).all():
                X, y, weights = X[kept], y[kept], weights[kept]
            if not 0 < y.sum() < len(y):
                raise ValueError("Each class needs a sample weight above zero.")
        self._fit(X, y, weights)
        return self


class Transformer(OneToOneFeatureMixin, TransformerMixin, Estimator):
    """Gives a column for each column, and takes gaps. A subclass writes `_fit(X)` and `_transform(X)`."""

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self._fit(checked(self, X, fitting=True))
        return self

    def transform(self, X: ArrayLike) -> Floats:
        return self._transform(checked(self, X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
