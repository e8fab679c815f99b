"""A fitted regression's equation, and another hospital's as the start of this one's model."""

from collections.abc import Iterable

import numpy as np

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.models.equation import Equation, Term, basis
from gravida.models.fitting import FittedModel
from gravida.models.start import Start, as_known, in_terms_of, same_women, share_women
from gravida.wording import quoted


def equation_of(model: FittedModel) -> Equation | None:
    """With its calibration. None unless the log-odds are a sum of curves in the values as recorded."""
    estimator, standardiser = model.estimator, model.preparation.steps[-1]
    if not hasattr(getattr(estimator, "logistic_", estimator), "coef_") or model.recipe.discretise:
        return None
    centre, scale = standardiser.centre_, standardiser.scale_

    def log_odds(standardised: Floats) -> Floats:
        return model.risk_map.intercept + model.risk_map.slope * model.trained.scorer(standardised)

    def term(column: int) -> Term:
        """The curve through as many points as it has coefficients, with all else at its mean."""
        curved = hasattr(estimator, "curved_") and estimator.curved_[column]
        points = estimator.knots_[:, column] if curved else np.array([0.0, 1.0])
        values = centre[column] + scale[column] * points
        knots = tuple(values.tolist()) if curved else ()
        heights = log_odds(np.outer(points, np.arange(len(centre)) == column))
        shape = basis(values, knots)
        coefficients = np.linalg.solve(shape[1:] - shape[0], heights[1:] - heights[0])
        return Term(float(centre[column]), tuple(coefficients.tolist()), knots)

    terms = tuple(map(term, range(len(centre))))
    at_means = sum(each(np.array([each.mean]))[0] for each in terms)
    return Equation(as_known(model.cohort), float(log_odds(np.zeros((1, len(centre))))[0] - at_means), terms)


def start_from(name: str, models: Iterable[FittedModel], cohort: Cohort) -> Start:
    """The first regression among another hospital's models. Only now are its rows at hand to compare."""
    for model in models:
        if equation := equation_of(model):
            start, theirs = Start(name, equation), model.cohort
            if theirs.simulated and not cohort.simulated:
                raise InputError(
                    f"{quoted(name)} is a model of simulated women. Real ones cannot build on it."
                )
            start.require_fitting(cohort)
            hers = in_terms_of(equation.variables, cohort.values, as_known(cohort))
            if share_women(theirs.values.round(6), theirs.outcome, hers.round(6), cohort.outcome):
                raise same_women(start.label)
            return start
    raise InputError(
        f"{quoted(name)} holds no regression to build on. It needs a logistic or a spline model."
    )
