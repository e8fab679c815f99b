"""A linear model as an equation: all that is needed to use it, and no woman's row."""

import numpy as np
import pandas as pd

from gravida.cohorts.far_values import winsorised
from gravida.models.fitting import FittedModel
from gravida.reporting.cohort_tables import FEWEST_SHOWN, titles
from gravida.variables.variable import Variable
from gravida.wording import in_natural_order

TERM, COEFFICIENT, IF_MISSING = "Term", "Coefficient", "Value if missing"
HOW_TO_USE = (
    "Multiply each term by its coefficient (yes is 1 and no is 0) and add them up. "
    "The risk is 1 / (1 + exp(−sum)). The coefficients are penalised and calibrated."
)


def equation(model: FittedModel) -> pd.DataFrame | None:
    """In the variables' own units. None unless the log-odds are linear in the values as recorded."""
    if not hasattr(model.estimator, "coef_") or model.recipe.discretise:
        return None
    cohort, named = model.cohort, titles(model.cohort)
    terms = [
        (variable, value)
        for variable in cohort.variables
        for value in in_natural_order(variable.levels) or (1.0,)
    ]
    # The first row is at every variable's zero, and each other row differs from it in at most one term.
    probes = pd.DataFrame({variable.name: _zeros(variable, len(terms) + 1) for variable in cohort.variables})
    for row, (variable, value) in enumerate(terms, 1):
        probes.loc[row, variable.name] = value
    score = model.trained.scorer(model.preparation(probes))
    intercept, *others = model.risk_map.intercept + model.risk_map.slope * score
    table = pd.DataFrame(
        {
            TERM: [
                "Intercept",
                *(f"{named[v]} is {value}" if v.levels else named[v] for v, value in terms),
            ],
            COEFFICIENT: [intercept, *(np.array(others) - intercept).round(13)],
        }
    )
    if model.recipe.imputation != "mean":
        return table
    women = winsorised(cohort).values[cohort.labelled]
    means = [
        (women[v.name].dropna() == value).mean() if v.levels else women[v.name].mean() for v, value in terms
    ]
    # The mean of very few women's values is all but a woman's value.
    shown = [women[variable.name].count() >= FEWEST_SHOWN for variable, _ in terms]
    return table.assign(**{IF_MISSING: [np.nan, *np.where(shown, means, np.nan)]})


def _zeros(variable: Variable, rows: int) -> pd.Categorical | np.ndarray:
    if not variable.levels:
        return np.zeros(rows)
    return pd.Categorical(in_natural_order(variable.levels)[:1] * rows, variable.levels)
