"""Whether a cohort holds anyone like a new woman. Where it does not, no model of it can speak for her."""

from dataclasses import dataclass

import numpy as np

from gravida.arrays import Flags, Floats, standardised
from gravida.estimators.distances import squared_distances

ORDINARY = 0.995
MARGIN = 1.25
LEAST_CUTOFF = 2.0
SAMPLE = 1500
OTHERS_AT_ONCE = 2000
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
        women = standardised(X, self.centre, self.scale)
        unlike = np.ones(len(women), dtype=bool)
        # A few women of the cohort settle most cases; only the rest are held against everyone.
        for cohort in (self.sample[::8], self.sample, self.women):
            if unlike.any():
                unlike[unlike] = _nearest(women[unlike], cohort) > self.cutoff
        return unlike


def fit_domain(X: Floats) -> ApplicabilityDomain:
    from gravida.estimators.preprocessing.standardiser import Standardiser

    standard = Standardiser().fit(X)
    is_yes_no = _is_yes_no(X[:SAMPLE])
    is_yes_no[is_yes_no] = _is_yes_no(X[:, is_yes_no])
    scale = np.where(is_yes_no, 1, standard.scale_)
    women = standardised(X, standard.centre_, scale)
    sample = women[np.linspace(0, len(X) - 1, min(len(X), SAMPLE)).astype(int)]
    cutoff = MARGIN * float(np.quantile(_nearest_other(sample), ORDINARY))
    return ApplicabilityDomain(standard.centre_, scale, women, sample, max(cutoff, LEAST_CUTOFF))


def _is_yes_no(X: Floats) -> Flags:
    return ((X == 0) | (X == 1) | np.isnan(X)).all(axis=0)


def _nearest(women: Floats, cohort: Floats) -> Floats:
    least = np.full(len(women), np.inf)
    for others in np.array_split(cohort, 1 + len(cohort) // OTHERS_AT_ONCE):
        least = np.minimum(
            least, np.hstack([block.min(axis=1) for block in squared_distances(women, others)])
        )
    return np.sqrt(least).round(DECIMALS)


def _nearest_other(women: Floats) -> Floats:
    least: list[Floats] = []
    for block in squared_distances(women, women):
        np.fill_diagonal(block[:, sum(map(len, least)) :], np.inf)
        least.append(block.min(axis=1))
    return np.sqrt(np.hstack(least)).round(DECIMALS)
