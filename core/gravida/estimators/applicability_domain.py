"""Whether a cohort holds anyone like a new woman. Where it does not, no model of it can speak for her."""

from dataclasses import dataclass

import numpy as np

from gravida.arrays import Flags, Floats

ORDINARY = 0.995
MARGIN = 1.25
LEAST_CUTOFF = 2.0
SAMPLE = 1500
BLOCK = 256
# Yes/no answers can put a woman exactly at the cut-off, where rounding error must not decide.
DECIMALS = 9


@dataclass(frozen=True, eq=False)
class ApplicabilityDomain:
    """Distance to the nearest woman, against a cut-off that well under 1% of ordinary women pass.

    A measurement counts in standard deviations. A yes/no answer counts 1 however rare it is, so that a
    rare risk factor does not by itself cost a woman her estimate. A gap counts as the cohort's mean.
    """

    centre: Floats
    scale: Floats
    women: Floats
    sample: Floats
    cutoff: float

    def is_unlike(self, X: Floats) -> Flags:
        women = np.where(np.isnan(X), 0.0, (X - self.centre) / self.scale)
        unlike = np.ones(len(women), dtype=bool)
        # A few women of the cohort settle most cases; only the rest are held against everyone.
        for cohort in (self.sample[::8], self.sample, self.women):
            if unlike.any():
                unlike[unlike] = _nearest(women[unlike], cohort) > self.cutoff
        return unlike


def fit_domain(X: Floats) -> ApplicabilityDomain:
    from gravida.estimators.preprocessing.standardiser import Standardiser

    standard = Standardiser().fit(X)
    scale = np.where(((X == 0) | (X == 1) | np.isnan(X)).all(axis=0), 1, standard.scale_)
    women = np.where(np.isnan(X), 0.0, (X - standard.centre_) / scale)
    sample = women[np.linspace(0, len(X) - 1, min(len(X), SAMPLE)).astype(int)]
    cutoff = MARGIN * float(np.quantile(_nearest(sample, sample, skip_herself=True), ORDINARY))
    return ApplicabilityDomain(standard.centre_, scale, women, sample, max(cutoff, LEAST_CUTOFF))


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
