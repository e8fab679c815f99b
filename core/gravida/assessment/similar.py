"""The women of a cohort who are most like one woman."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from gravida.arrays import Floats, Ints
from gravida.assessment.per_model import once_per_model
from gravida.cohorts.cohort import Cohort
from gravida.estimators.graph.similarity import TIE
from gravida.models.encoding import content_order
from gravida.models.fitting import FittedModel

NEIGHBOURS = 20


@dataclass(frozen=True, eq=False)
class SimilarWomen:
    """The nearest first."""

    positions: Ints
    """In the cohort."""
    distances: Floats
    outcome: Floats

    @property
    def affected(self) -> int:
        return int((self.outcome == 1).sum())

    @property
    def unaffected(self) -> int:
        return int((self.outcome == 0).sum())

    @property
    def unknown(self) -> int:
        return int(np.isnan(self.outcome).sum())


def similar_women(model: FittedModel, values: pd.DataFrame) -> SimilarWomen:
    """For one row of values."""
    return nearest_women(model.cohort, cdist(model.positions(values), _positions(model))[0])


@once_per_model
def _positions(model: FittedModel) -> Floats:
    return model.positions(model.cohort.values)


def nearest_women(cohort: Cohort, distances: Floats) -> SimilarWomen:
    """Women who tie for the last places fill them in proportion to their outcomes."""
    count = min(NEIGHBOURS, int(np.isfinite(distances).sum()))
    reach = np.partition(distances, count - 1)[count - 1]
    near = np.flatnonzero(distances <= reach * TIE)
    near = near[content_order(cohort.take(near))]
    nearer = distances[near] < reach / TIE
    tied = near[~nearer]
    tied = tied[np.argsort(cohort.outcome[tied], kind="stable")]
    chosen = np.append(near[nearer], _systematic_sample(tied, count - int(nearer.sum())))
    chosen = chosen[np.argsort(distances[chosen].round(9), kind="stable")]
    return SimilarWomen(chosen, distances[chosen], cohort.outcome[chosen])


def _systematic_sample(women: Ints, count: int) -> Ints:
    """Evenly spaced, so that each run of the list has its share."""
    return women[((np.arange(count) + 0.5) * len(women) / count).astype(int)]
