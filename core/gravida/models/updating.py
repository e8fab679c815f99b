"""What a model that builds on a larger one has learned, as an equation."""

from dataclasses import dataclass

import numpy as np

from gravida.models.equation import Equation, Term
from gravida.models.fitting import FittedModel


@dataclass(frozen=True)
class Update:
    """Her log-odds are those of `corrections`, plus `slope` times the larger model's."""

    corrections: Equation
    slope: float


def update_of(model: FittedModel) -> Update | None:
    """With its calibration. None unless it builds on a larger model, with the values as recorded."""
    if model.recipe.start is None or model.recipe.discretise:
        return None
    preparation = model.preparation
    centre, scale = preparation.steps[-1].centre_, preparation.steps[-1].scale_
    # At the means, and then one step along each column. The last column is the larger model's.
    points = np.eye(len(centre) + 2, len(centre) + 1, -1)
    heights = model.risk_map.intercept + model.risk_map.slope * model.trained.scorer(points)
    own, slope = (heights[1:-1] - heights[0]) / scale, float(heights[-1] - heights[0])
    intercept = float(heights[0] - own @ centre - slope * preparation.usual_start)
    terms = tuple(Term(mean, (b,)) for mean, b in zip(centre.tolist(), own.tolist(), strict=True))
    return Update(Equation(model.cohort.variables, intercept, terms), slope)
