"""Whether a cohort holds anyone like a new woman. Where it does not, no model of it can speak for her."""

from typing import Self

import numpy as np

from gravida.arrays import Flags, Floats
from gravida.estimators.standardiser import Standardiser

ORDINARY = 0.995
MARGIN = 1.25
LEAST_CUTOFF = 2.0
SAMPLE = 1500
BLOCK = 256
# Yes/no answers can put a woman exactly at the cut-off, where rounding error must not decide.
DECIMALS = 9


class Familiarity:
    """Distance to the nearest woman, against a cut-off that well under 1% of ordinary women pass.

    A measurement counts in standard deviations. A yes/no answer counts 1 however rare it is, so that a
    rare risk factor does not by itself cost a woman her estimate. A gap counts as the cohort's mean.
    """

    def fit(self, X: Floats) -> Self:
        standard = Standardiser(np.arange(X.shape[1])).fit(X)
        yes_no = ((X == 0) | (X == 1) | np.isnan(X)).all(axis=0)
        self.centre_, self.scale_ = standard.centre_, np.where(yes_no, 1, standard.scale_)
        self.women_ = self.transform(X)
        self.sample_ = self.women_[np.linspace(0, len(X) - 1, min(len(X), SAMPLE)).astype(int)]
        nearest = _nearest(self.sample_, self.sample_, skip_herself=True)
        self.cutoff_ = max(MARGIN * float(np.quantile(nearest, ORDINARY)), LEAST_CUTOFF)
        return self

    def transform(self, X: Floats) -> Floats:
        return np.where(np.isnan(X), 0.0, (X - self.centre_) / self.scale_)

    def is_unlike(self, X: Floats) -> Flags:
        women = self.transform(X)
        unlike = np.ones(len(women), dtype=bool)
        # A few women of the cohort settle most cases; only the rest are held against everyone.
        for cohort in (self.sample_[::8], self.sample_, self.women_):
            if unlike.any():
                unlike[unlike] = _nearest(women[unlike], cohort) > self.cutoff_
        return unlike


def _nearest(women: Floats, cohort: Floats, skip_herself: bool = False) -> Floats:
    """By matrix products, in blocks that fit the processor's cache."""
    least = np.full(len(women), np.inf)
    for first in range(0, len(cohort), BLOCK):
        others = cohort[first : first + BLOCK]
        doubled, squares = -2 * others.T, np.vecdot(others, others)
        for start in range(0, len(women), BLOCK):
            rows = slice(start, start + BLOCK)
            # The squared distance, less her own squares, which are the same for everyone.
            partial = women[rows] @ doubled
            partial += squares
            if skip_herself and start == first:
                np.fill_diagonal(partial, np.inf)
            least[rows] = np.minimum(least[rows], partial.min(axis=1))
    return np.sqrt(np.maximum(least + np.vecdot(women, women), 0)).round(DECIMALS)
