"""Putting variables on one scale."""

import numpy as np

from gravida.arrays import Floats, Ints, standardised
from gravida.estimators.base import Transformer


class Standardiser(Transformer):
    """Gives each variable mean 0 and variance 1. A gap becomes the mean: unknown is neither yes nor no.

    A category's columns share their variance of 1. Scaled one by one, ten levels would count as ten
    variables in every distance, and the rarest level would count most. By default each column is a variable.
    """

    variable_of_column: Ints | None = None

    def _fit(self, X: Floats) -> None:
        gaps = np.isnan(X)
        known = np.maximum(len(X) - gaps.sum(axis=0), 1) if gaps.any() else len(X)
        # In place, since making each new array of a large cohort takes longer than the arithmetic.
        apart = np.where(gaps, 0.0, X)
        self.centre_ = apart.sum(axis=0) / known
        apart -= self.centre_
        apart[gaps] = 0
        variance = np.square(apart, out=apart).sum(axis=0) / known
        variable = np.arange(X.shape[1]) if self.variable_of_column is None else self.variable_of_column
        self.variables_ = np.asarray(variable)
        spread = np.sqrt(np.bincount(variable, variance))[variable]
        self.scale_ = np.where(spread > 1e-9 * np.abs(self.centre_), spread, 1.0)

    def _transform(self, X: Floats) -> Floats:
        return standardised(X, self.centre_, self.scale_)
