"""Cutting measurements into intervals."""

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.estimators.base import Transformer


class Discretiser(Transformer):
    """Numbers each column's intervals from 0. They hold about equally many women, and equal values stay
    together. A column with no more values than `intervals` keeps them all apart."""

    intervals: int = 5

    def _fit(self, X: Floats) -> None:
        self.cuts_ = [self._cuts(column[~np.isnan(column)]) for column in X.T]

    def _transform(self, X: Floats) -> Floats:
        """A gap stays a gap."""
        return np.where(np.isnan(X), np.nan, self.codes(X))

    def codes(self, X: Floats) -> Ints:
        columns = zip(self.cuts_, X.T, strict=True)
        return np.array([np.searchsorted(cuts, column) for cuts, column in columns]).T

    def _cuts(self, known: Floats) -> Floats:
        values, counts = np.unique(known, return_counts=True)
        # Off centre, so that a new woman's rounded value does not land on a cut.
        between = values[:-1] + np.diff(values) * 0.499
        if len(values) <= self.intervals:
            return between
        wanted = np.arange(1, self.intervals) * len(known) / self.intervals
        return between[np.unique(np.abs(counts.cumsum()[:-1, None] - wanted).argmin(axis=0))]
