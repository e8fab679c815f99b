"""What raised and lowered a woman's risk, for any kind of model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gravida.assessment.per_model import once_per_model
from gravida.cohorts.cohort import Cohort
from gravida.models.fitting import FittedModel
from gravida.variables.variable import Variable

# Smaller changes, as a ratio of risks, are not worth a clinician's attention.
NOTICEABLE = 1.05


@dataclass(frozen=True)
class Reason:
    variable: Variable
    hers: float | str
    typical: float | None
    """None for a category, which is set against the cohort's mix of its levels."""
    ratio: float
    """Her risk over what it would be with the typical value, and all else as it is."""


def reasons(model: FittedModel, values: pd.DataFrame) -> list[Reason]:
    """For one row of values, the strongest first. They describe the model, and are not causes."""
    given = {name: column.array for name, column in values.items()}
    usual = {
        # A yes is set against a no, however common it is.
        variable: {0.0: 1.0} if variable.kind == "binary" and given[variable.name][0] == 1 else shares
        for variable, shares in _usual(model.cohort).items()
        if not pd.isna(given[variable.name][0])
    }
    swaps = [(variable, value) for variable, shares in usual.items() for value in shares]
    changed = {name: column.repeat(len(swaps) + 1) for name, column in given.items()}
    for row, (variable, value) in enumerate(swaps):
        changed[variable.name][row] = value
    *others, hers = model.predict(pd.DataFrame(changed)).risk
    risks, found = dict(zip(swaps, others, strict=True)), []
    for variable, shares in usual.items():
        ratio = float(hers / sum(share * risks[variable, value] for value, share in shares.items()))
        typical = None if variable.kind == "category" else next(iter(shares))
        if max(ratio, 1 / ratio) >= NOTICEABLE:
            found.append(Reason(variable, given[variable.name][0], typical, ratio))
    return sorted(found, key=lambda reason: -abs(np.log(reason.ratio)))


def deciding_gaps(model: FittedModel, values: pd.DataFrame, threshold: float) -> list[Variable]:
    """The values that she lacks, and on which her flag turns."""

    def decides(variable: Variable) -> bool:
        tried = _possible(variable, model.cohort.values[variable.name])
        filled = values.iloc[[0] * len(tried)].assign(**{variable.name: tried})
        return len(set(model.predict(filled).risk >= threshold)) > 1

    return [v for v in model.cohort.variables if pd.isna(values[v.name].array[0]) and decides(v)]


def _possible(variable: Variable, column: pd.Series) -> np.ndarray | pd.Categorical:
    """Every answer, or of a measurement, the middle 90% of the cohort's."""
    if variable.kind == "category":
        return pd.Categorical(variable.levels, dtype=column.dtype)
    return (
        np.array([0.0, 1.0]) if variable.kind == "binary" else column.quantile([0.05, 0.5, 0.95]).to_numpy()
    )


@once_per_model
def _usual(cohort: Cohort) -> dict[Variable, dict[Any, float]]:
    """The values to set hers against, with their weights."""
    return {variable: _usual_in(cohort.values[variable.name], variable) for variable in cohort.variables}


def _usual_in(column: pd.Series, variable: Variable) -> dict[Any, float]:
    if variable.kind == "category":
        return column.value_counts(normalize=True).to_dict()
    if variable.kind == "binary":
        return {float(column.mean() > 0.5): 1.0}
    return {column.median(): 1.0}
