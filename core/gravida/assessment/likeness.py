"""What makes two women alike."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.far_values import winsorised
from gravida.estimators.graph.learned import learn_likeness
from gravida.models.encoding import in_column_order, variable_of_column
from gravida.models.fitting import FittedModel
from gravida.models.preparation import Preparation, learn_preparation
from gravida.variables.variable import Variable


@dataclass(frozen=True, eq=False)
class Likeness:
    preparation: Preparation
    weights: Floats | None = None
    """For each encoded column, where they were learned from outcomes. Otherwise all count alike."""

    def positions(self, values: pd.DataFrame) -> Floats:
        standardised = self.preparation(values)
        return standardised if self.weights is None else standardised * self.weights

    def by_variable(self, values: pd.DataFrame) -> dict[Variable, float]:
        """How far apart each one sets these women, where the first sets them 1 apart."""
        variables = in_column_order(self.preparation.variables)
        spread = np.sqrt(np.bincount(variable_of_column(variables), self.positions(values).var(axis=0)))
        return {variables[at]: float(spread[at] / (spread.max() or 1)) for at in np.argsort(-spread)}


def equal_likeness(cohort: Cohort) -> Likeness:
    return Likeness(learn_preparation(winsorised(cohort)))


def fitted_likeness(network: FittedModel) -> Likeness:
    return Likeness(replace(network.preparation, start=None), network.estimator.likeness_)


def likeness_from(cohort: Cohort, teaching: Flags) -> Likeness:
    """As a network learns it, from the outcomes of these women alone."""
    equal, women = equal_likeness(cohort), winsorised(cohort).take(teaching & cohort.labelled)
    return replace(equal, weights=learn_likeness(equal.positions(women.values), women.outcome))
