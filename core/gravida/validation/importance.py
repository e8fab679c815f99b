"""Permutation importance: how much worse a fitted model does when one variable is shuffled between women.

Breiman, Machine Learning 2001;45:5. Variables that stand in for one another each look less important.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.estimators.distinct import number_rows
from gravida.progress import Progress, no_progress

Model = Callable[[pd.DataFrame], Floats]
"""A score for each row of values, from that row alone."""
Metric = Callable[[Floats, Floats], float]
"""Of outcomes and scores. Higher is better."""

ROWS_AT_ONCE = 400_000


@dataclass(frozen=True, eq=False)
class Importance:
    falls: pd.DataFrame
    """The fall in a measure: a row for each shuffle, and a column for each variable."""

    @property
    def mean(self) -> pd.Series:
        return self.falls.mean()

    @property
    def sd(self) -> pd.Series:
        return self.falls.std(ddof=0)


def permutation_importance(
    model: Model,
    women: Cohort,
    measures: Mapping[str, Metric],
    shuffles: int = 30,
    seed: int = 0,
    progress: Progress = no_progress,
) -> dict[str, Importance]:
    """By each measure, on women whom the model has not seen. A category is shuffled whole."""
    women, rng = women.take(women.labelled), np.random.default_rng(seed)

    def measured(score: Floats) -> Floats:
        return np.array([measure(women.outcome, score) for measure in measures.values()])

    intact, falls = measured(model(women.values)), []
    for name in women.values:
        scores = shuffled_scores(model, women.values, name, shuffles, rng)
        falls.append([intact - measured(score) for score in scores])
        progress(len(falls) / len(women.variables))
    return {
        measure: Importance(pd.DataFrame(fall, columns=women.values.columns))
        for measure, fall in zip(measures, np.transpose(falls), strict=True)
    }


def shuffled_scores(
    model: Model, values: pd.DataFrame, name: str, shuffles: int, rng: np.random.Generator
) -> Iterator[Floats]:
    """A row that comes up again, in this shuffle or another, is scored once."""
    count, others = len(values), (values[column] for column in values if column != name)
    own, rest = _first_alike([values[name]], count), _first_alike(others, count)
    if (rest == np.arange(count)).all() and values[name].nunique() > shuffles:  # Then few rows would.
        for _ in range(shuffles):
            shuffled = values.copy(deep=False)
            shuffled[name] = values[name].array[rng.permutation(own)]
            yield model(shuffled)
        return
    at_once = max(ROWS_AT_ONCE // count, 1)
    for done in range(0, shuffles, at_once):
        donors = np.array([rng.permutation(own) for _ in range(min(at_once, shuffles - done))])
        position, pairs = pd.factorize((rest * count + donors).ravel())
        rows = values.iloc[pairs // count].copy()
        rows[name] = values[name].array[pairs % count]
        yield from model(rows)[position].reshape(donors.shape)


def _first_alike(columns: Iterable[pd.Series], count: int) -> Ints:
    """For each row, the position of the first with the same values."""
    group = number_rows(columns, count)
    return np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))[group]
