"""The simulated hypertension cohort, as the lessons use it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import expit

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.simulated.hypertension import OUTCOME, SELECTED
from gravida.cohorts.simulated.registry import simulate
from gravida.models.preparation import learn_preparation
from gravida.models.recipe import Recipe
from gravida.models.training import raw_score, train
from gravida.variables.variable import Variable

WOMEN = 100_000
MEASUREMENTS = [name for name in SELECTED if name != "Previous pre-eclampsia"]


@dataclass(frozen=True, eq=False)
class Women:
    X: Floats
    """A scaled column for each of `MEASUREMENTS`."""
    outcome: Floats


@dataclass(frozen=True, eq=False)
class Population:
    """So many women that chance plays little part."""

    training: Women
    new: Women

    def output(self, weight: float) -> Floats:
        """For the new women, from a logistic regression with this training weight and no recalibration."""
        model = train(Recipe("logistic", weight=weight), {}, self.training.X, self.training.outcome)
        return expit(raw_score(model, self.new.X))

    @cached_property
    def risk(self) -> Floats:
        return self.output(weight=1)


@lru_cache(maxsize=1)
def population(seed: int) -> Population:
    rows = simulate("hypertension", 2 * WOMEN, seed).women.dropna(subset=OUTCOME)
    variables = tuple(Variable(name, "number") for name in MEASUREMENTS)
    outcome = (rows[OUTCOME] == "yes").to_numpy(dtype=float)
    cohort = Cohort("Lessons", variables, rows[MEASUREMENTS], OUTCOME, "yes", outcome, simulated=True)
    trains = np.arange(len(cohort)) < len(cohort) - WOMEN
    training, new = cohort.take(trains), cohort.take(~trains)
    prepared = learn_preparation(training)
    return Population(*(Women(prepared(part.values), part.outcome) for part in (training, new)))
