"""Putting variables on one scale."""

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.estimators.base import Transformer


class Standardiser(Transformer):
    """Gives each variable mean 0 and variance 1. A gap becomes the mean: unknown is neither yes nor no.

    A category's columns share their variance of 1. Scaled one by one, ten levels would count as ten
    variables in every distance, and the rarest level would count most. By default each column is a variable.
    """

    variable_of_column: Ints | None = None

    def _fit(self, X: Floats) -> None:
        known = np.maximum((~np.isnan(X)).sum(axis=0), 1)
        self.centre_ = np.nansum(X, axis=0) / known
        variance = np.nansum((X - self.centre_) ** 2, axis=0) / known
        variable = np.arange(X.shape[1]) if self.variable_of_column is None else self.variable_of_column
        self.variables_ = np.asarray(variable)
        spread = np.sqrt(np.bincount(variable, variance))[variable]
        self.scale_ = np.where(spread > 1e-9 * np.abs(self.centre_), spread, 1.0)

    def _transform(self, X: Floats) -> Floats:
        return np.where(np.isnan(X), 0.0, (X - self.centre_) / self.scale_)
