"""Small cohorts whose truth is known."""

import numpy as np
import pandas as pd
from scipy.special import expit

from gravida.cohorts.cohort import Cohort
from gravida.validation.comparators import as_screeners, score_comparators
from gravida.validation.external import validate_on
from gravida.validation.second_cohort import second_cohort
from gravida.variables.variable import Variable


def cohort_of(columns, outcome, **more):
    values = pd.DataFrame(columns).rename(columns=str)
    variables = tuple(
        Variable(name, "category", tuple(column.cat.categories))
        if column.dtype == "category"
        else Variable(name, "number")
        for name, column in values.items()
    )
    return Cohort("invented", variables, values, "outcome", "yes", np.asarray(outcome, dtype=float), **more)


def planted(women=600, seed=0, effect=1.2, base=-2.2, gaps=0.0, unknown=0.0):
    """A cohort and its true risks: two measurements matter; a third and a category do not."""
    rng = np.random.default_rng(seed)
    a, b, c = rng.normal(size=(3, women))
    risk = expit(base + effect * a + 0.6 * effect * b)
    outcome = np.where(rng.random(women) < unknown, np.nan, rng.random(women) < risk)
    clinic = pd.Categorical.from_codes(rng.integers(3, size=women), ["east", "north", "west"])
    values = pd.DataFrame({"a": a, "b": b, "c": c, "clinic": clinic})
    return cohort_of(values.mask(rng.random(values.shape) < gaps), outcome), risk


def u_shaped(women=1400, seed=0):
    """Both ends of one measurement are dangerous. A second matters a little, and six more do not."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(women, 8))
    risk = expit(-3.6 + 0.8 * X[:, 0] ** 2 + 0.3 * X[:, 1])
    return cohort_of(X, rng.random(women) < risk), risk


def compare(table, cohort, comparators, analysis=None):
    return as_screeners(score_comparators(table, cohort, comparators), cohort, analysis)


def validate_externally(validated, table, **outcome):
    return validate_on(validated, second_cohort(validated.model.cohort, table, **outcome))
