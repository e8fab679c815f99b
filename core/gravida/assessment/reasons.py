"""What raised and lowered a woman's risk, for any kind of model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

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
    known = [variable for variable in model.cohort.variables if values[variable.name].notna().all()]
    usual = {v: _usual(v, model.cohort.values[v.name], values[v.name].iloc[0]) for v in known}
    swaps = [(variable, value) for variable in known for value in usual[variable]]
    changed = values.iloc[[0] * (len(swaps) + 1)].reset_index(drop=True)
    for row, (variable, value) in enumerate(swaps):
        changed.loc[row, variable.name] = value
    *others, hers = model.predict(changed).risk
    risks, found = dict(zip(swaps, others, strict=True)), []
    for variable, shares in usual.items():
        ratio = float(hers / sum(share * risks[variable, value] for value, share in shares.items()))
        typical = None if variable.kind == "category" else next(iter(shares))
        if max(ratio, 1 / ratio) >= NOTICEABLE:
            found.append(Reason(variable, values[variable.name].iloc[0], typical, ratio))
    return sorted(found, key=lambda reason: -abs(np.log(reason.ratio)))


def deciding_gaps(model: FittedModel, values: pd.DataFrame, threshold: float) -> list[Variable]:
    """The values that she lacks, and on which her flag turns."""

    def decides(variable: Variable) -> bool:
        tried = _possible(variable, model.cohort.values[variable.name])
        filled = values.iloc[[0] * len(tried)].assign(**{variable.name: tried})
        return len(set(model.predict(filled).risk >= threshold)) > 1

    return [v for v in model.cohort.variables if values[v.name].isna().all() and decides(v)]


def _possible(variable: Variable, column: pd.Series) -> np.ndarray | pd.Categorical:
    """Every answer, or of a measurement, the middle 90% of the cohort's."""
    if variable.kind == "category":
        return pd.Categorical(variable.levels, dtype=column.dtype)
    return (
        np.array([0.0, 1.0]) if variable.kind == "binary" else column.quantile([0.05, 0.5, 0.95]).to_numpy()
    )


def _usual(variable: Variable, column: pd.Series, hers: float | str) -> dict[Any, float]:
    """The values to set hers against, with their weights. A yes is set against a no, however common it is."""
    if variable.kind == "category":
        return column.value_counts(normalize=True).to_dict()
    if variable.kind == "binary":
        return {0.0 if hers == 1 else float(column.mean() > 0.5): 1.0}
    return {column.median(): 1.0}
