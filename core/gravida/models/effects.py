"""How a model's risk changes with one predictor, for any kind of model (partial dependence)."""

from dataclasses import dataclass

import numpy as np

from gravida.arrays import Floats
from gravida.models.encoding import content_order
from gravida.models.fitting import FittedModel
from gravida.progress import Progress, no_progress
from gravida.variables.variable import Variable
from gravida.wording import in_natural_order

WOMEN = 300
POINTS = 21
# A level that fewer women have would point to them, and the model knows next to nothing of it.
FEWEST_WOMEN = 5


@dataclass(frozen=True, eq=False)
class Effect:
    variable: Variable
    values: list[float] | list[str]
    risk: Floats
    """The women's mean risk, if each had that value and were otherwise as she is."""


def effects(model: FittedModel, progress: Progress = no_progress) -> list[Effect]:
    cohort = model.cohort.take(model.analysed)
    # Evenly through an order that follows from the values, so that the file's own order changes nothing.
    spread = np.linspace(0, len(cohort) - 1, min(WOMEN, len(cohort))).astype(int)
    women, found = cohort.values.iloc[content_order(cohort)[spread]], []
    for done, variable in enumerate(cohort.variables, 1):
        column = cohort.values[variable.name].dropna()
        values: list[float] | list[str]
        if variable.kind == "category":
            values = [v for v in in_natural_order(variable.levels) if (column == v).sum() >= FEWEST_WOMEN]
        elif variable.kind == "binary" or column.nunique() <= 2:
            values = sorted(column.unique().tolist())
        else:
            low, high = column.quantile([0.02, 0.98])
            values = np.linspace(
                *((low, high) if low < high else (column.min(), column.max())), POINTS
            ).tolist()
        if values and len(column) >= FEWEST_WOMEN:
            altered = women.iloc[np.tile(np.arange(len(women)), len(values))].reset_index(drop=True)
            altered.loc[:, variable.name] = np.repeat(values, len(women))
            found.append(Effect(variable, values, model.risk(altered).reshape(len(values), -1).mean(axis=1)))
        progress(done / len(cohort.variables))
    return found
