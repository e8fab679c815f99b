"""Putting variables on one scale."""

from typing import Self

import numpy as np

from gravida.arrays import Floats, Ints


class Standardiser:
    """Gives each variable mean 0 and variance 1. A gap becomes the mean: unknown is neither yes nor no.

    A category's columns share their variance of 1. Scaled one by one, ten levels would count as ten
    variables in every distance, and the rarest level would count most.
    """

    def __init__(self, variable_of_column: Ints) -> None:
        self.variable_of_column = variable_of_column

    def fit(self, X: Floats) -> Self:
        known = np.maximum((~np.isnan(X)).sum(axis=0), 1)
        self.centre_ = np.nansum(X, axis=0) / known
        variance = np.nansum((X - self.centre_) ** 2, axis=0) / known
        spread = np.sqrt(np.bincount(self.variable_of_column, variance))[self.variable_of_column]
        self.scale_ = np.where(spread > 1e-9 * np.abs(self.centre_), spread, 1.0)
        return self

    def transform(self, X: Floats) -> Floats:
        return np.where(np.isnan(X), 0.0, (X - self.centre_) / self.scale_)
