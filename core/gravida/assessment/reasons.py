"""What raised and lowered a woman's risk, for any kind of model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.cohorts.variables import Variable
from gravida.models.fitting import FittedModel

# Smaller changes, as a ratio of risks, are not worth a clinician's attention.
NOTICEABLE = 1.05


@dataclass(frozen=True)
class Reason:
    variable: Variable
    hers: float | str
    typical: float | str
    ratio: float
    """Her risk over what it would be with the typical value, and all else as it is."""


def reasons(model: FittedModel, values: pd.DataFrame) -> list[Reason]:
    """For one row of values, the strongest first. They describe the model, and are not causes."""
    known = [variable for variable in model.cohort.variables if values[variable.name].notna().all()]
    typical = [_typical(variable, model.cohort.values[variable.name]) for variable in known]
    changed = values.iloc[[0] * (len(known) + 1)].reset_index(drop=True)
    for row, (variable, value) in enumerate(zip(known, typical, strict=True)):
        changed.loc[row, variable.name] = value
    *others, hers = model.predict(changed).risk
    found = [
        Reason(variable, values[variable.name].iloc[0], value, float(hers / other))
        for variable, value, other in zip(known, typical, others, strict=True)
        if max(hers / other, other / hers) >= NOTICEABLE
    ]
    return sorted(found, key=lambda reason: -abs(np.log(reason.ratio)))


def _typical(variable: Variable, column: pd.Series) -> float | str:
    return column.median() if variable.kind == "number" else column.value_counts().sort_index().idxmax()
