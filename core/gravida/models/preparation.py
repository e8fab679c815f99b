"""From a woman's values to the numbers that an estimator reads. It never sees an outcome."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.variables import Variable
from gravida.estimators.standardiser import Standardiser
from gravida.models.encoding import encode, variable_of_column

# By name, as a user would say it.
IMPUTATIONS = {"mean": "the mean"}


@dataclass(frozen=True, eq=False)
class Preparation:
    variables: tuple[Variable, ...]
    steps: tuple[Any, ...]

    def __call__(self, values: pd.DataFrame) -> Floats:
        """Each row by itself: no other row in `values` changes hers."""
        X = encode(values, self.variables)
        for step in self.steps:
            X = step.transform(X)
        return X


def learn_preparation(
    cohort: Cohort, imputation: str = "mean", discretise: bool = False, seed: int = 0
) -> Preparation:
    X = encode(cohort.values, cohort.variables)
    return Preparation(cohort.variables, (Standardiser(variable_of_column(cohort.variables)).fit(X),))
