"""From a woman's values to the numbers that an estimator reads. It never sees an outcome."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.models.encoding import encode, in_column_order, variable_of_column
from gravida.models.start import Start
from gravida.variables.variable import Variable

# By name, as a user would say it.
IMPUTATIONS = {
    "mean": "the mean",
    "mean-matching": "predictive mean matching",
    "nearest-neighbour": "the most similar women",
    "regression": "regression on her other values",
    "multiple": "multiple imputation",
    "complete-cases": "nothing: use complete cases only",
}


@dataclass(frozen=True, eq=False)
class Preparation:
    variables: tuple[Variable, ...]
    steps: tuple[Any, ...]
    start: Start | None = None
    usual_start: float = 0.0
    """The training women's mean log-odds, for a woman to whom the start gives none."""

    def __call__(self, values: pd.DataFrame) -> Floats:
        """Each row by itself: no other row in `values` changes hers."""
        return self.with_start(self.transform(encode(values, self.variables)), values)

    def with_start(self, X: Floats, values: pd.DataFrame) -> Floats:
        if self.start is None:
            return X
        return np.column_stack(
            [X, np.nan_to_num(self.start.log_odds(values, self.variables) - self.usual_start)]
        )

    def transform(self, X: Floats) -> Floats:
        """Without any start, for values that are already encoded."""
        for step in self.steps:
            X = np.asarray(step.transform(X))  # A notebook may have asked scikit-learn for data frames.
        return X


def learn_preparation(
    cohort: Cohort, imputation: str = "mean", discretise: bool = False, seed: int = 0
) -> Preparation:
    """Intervals and scales are learned from the values that were recorded, not from filled gaps."""
    # Imported late, because scikit-learn is slow to load and many commands fit nothing.
    from gravida.estimators.preprocessing import discretiser, imputers, standardiser

    X, columns = encode(cohort.values, cohort.variables), variable_of_column(cohort.variables)
    steps = []
    # The mean needs no step of its own: the standardiser puts any gap there.
    if imputation in imputers.IMPUTERS:
        is_number = np.array([variable.kind == "number" for variable in in_column_order(cohort.variables)])
        steps.append(imputers.IMPUTERS[imputation](columns, is_number, seed).fit(X))
    elif imputation == "multiple":
        steps.append(imputers.ChainedImputer(columns, seed).fit(X))
    if discretise:
        steps.append(discretiser.Discretiser().fit(X))
        X = np.asarray(steps[-1].transform(X))
    return Preparation(cohort.variables, (*steps, standardiser.Standardiser(columns).fit(X)))
