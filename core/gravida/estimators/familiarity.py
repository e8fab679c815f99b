"""Whether a cohort holds anyone like a new woman. Where it does not, no model of it can speak for her."""

from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator
from sklearn.metrics import pairwise_distances_argmin_min

from gravida.arrays import Flags, Floats

ORDINARY = 0.995
MARGIN = 1.25
LEAST_CUTOFF = 2.0
SAMPLE = 1500


class Familiarity(BaseEstimator):
    """Distance to the nearest woman, against a cut-off that well under 1% of ordinary women pass.

    A measurement counts in standard deviations. A yes/no answer counts 1 however rare it is, so that a
    rare risk factor does not by itself cost a woman her estimate. A gap counts as the cohort's mean.
    """

    def fit(self, X: Floats) -> Self:
        known = np.ma.masked_invalid(X)
        yes_no = ((X == 0) | (X == 1) | np.isnan(X)).all(axis=0)
        spread = known.std(axis=0).filled(0)
        self.centre_, self.scale_ = known.mean(axis=0).filled(0), np.where(yes_no | (spread == 0), 1, spread)
        self.women_ = self.transform(X)
        self.sample_ = self.women_[np.linspace(0, len(X) - 1, min(len(X), SAMPLE)).astype(int)]
        distances = cdist(self.sample_, self.sample_)
        np.fill_diagonal(distances, np.inf)
        self.cutoff_ = max(MARGIN * float(np.quantile(distances.min(axis=1), ORDINARY)), LEAST_CUTOFF)
        return self

    def transform(self, X: Floats) -> Floats:
        return np.nan_to_num((X - self.centre_) / self.scale_)

    def is_unlike(self, X: Floats) -> Flags:
        women = self.transform(X)
        unlike = np.ones(len(women), dtype=bool)
        # A few women of the cohort settle most cases; only the rest are held against everyone.
        for cohort in (self.sample_[::8], self.sample_, self.women_):
            if unlike.any():
                unlike[unlike] = _nearest(women[unlike], cohort) > self.cutoff_
        return unlike


def _nearest(women: Floats, cohort: Floats) -> Floats:
    if len(women) * len(cohort) < 1_000_000:
        return cdist(women, cohort).min(axis=1)
    return pairwise_distances_argmin_min(women, cohort)[1]
