"""A regression's equation as a table: all that is needed to use it by hand, and no woman's row."""

import numpy as np
import pandas as pd

from gravida.models.encoding import in_column_order, variable_of_column
from gravida.models.equation import Term
from gravida.models.fitting import FittedModel
from gravida.models.preparation import IMPUTATIONS
from gravida.models.regression import equation_of
from gravida.reading.table import Table
from gravida.reporting.cohort_tables import FEWEST_SHOWN, describe_recount, level_titles, titles
from gravida.reporting.wording import percent
from gravida.validation.analysis import ValidatedModel
from gravida.variables.variable import Variable
from gravida.wording import in_natural_order

TERM, COEFFICIENT, IF_MISSING = "Term", "Coefficient", "Value if missing"
HOW_TO_USE = (
    "Multiply each term by its coefficient (yes is 1 and no is 0) and add them up. "
    "The risk is 1 / (1 + exp(−sum)). The coefficients are calibrated, and shrunken by any penalty, "
    "so they are not the logarithms of the odds ratios."
)


def equation_table(model: FittedModel) -> pd.DataFrame | None:
    """In the variables' own units. None unless the model is a regression on the values as recorded."""
    if (equation := equation_of(model)) is None:
        return None
    cohort, named, levels = model.cohort, titles(model.cohort), level_titles(model.cohort)
    ordered, intercept, rows = in_column_order(cohort.variables), equation.intercept, []
    for variable in cohort.variables:
        own = [
            equation.terms[at]
            for at in np.flatnonzero(variable_of_column(ordered) == ordered.index(variable))
        ]
        # The mean of very few women's values is all but a woman's value.
        shown = 1 if cohort.values[variable.name][model.analysed].count() >= FEWEST_SHOWN else np.nan
        if variable.kind == "category":
            heights, shares = _by_level(variable, own)
            intercept += (reference := heights[(order := in_natural_order(variable.levels))[0]])
            title = named[variable]
            rows += [
                (f"{title} is {levels[variable][v]}", heights[v] - reference, shown * shares[v])
                for v in order
            ]
        else:
            [term] = own
            rows.append((named[variable], term.coefficients[0], shown * term.mean))
            for knot, coefficient in zip(term.knots, _cubes(term), strict=True):
                less = f"{'−' if knot >= 0 else '+'} {abs(knot):.8g}"
                rows.append((f"max({named[variable]} {less}, 0)³", coefficient, np.nan))
    table = pd.DataFrame([("Intercept", intercept, np.nan), *rows], columns=[TERM, COEFFICIENT, IF_MISSING])
    return table if model.recipe.imputation == "mean" else table.drop(columns=IF_MISSING)


def _by_level(variable: Variable, terms: list[Term]) -> tuple[dict[str, float], dict[str, float]]:
    """What each level adds to the log-odds, and its share of the women. Two levels have only one column."""
    levels = variable.levels
    encoded, shares = np.eye(len(levels))[:, -len(terms) :], [term.mean for term in terms]
    heights = np.sum([term(column) for term, column in zip(terms, encoded.T, strict=True)], axis=0)
    shares = shares if len(terms) == len(levels) else [1 - shares[0], *shares]
    return dict(zip(levels, heights.tolist(), strict=True)), dict(zip(levels, shares, strict=True))


def _cubes(term: Term) -> list[float]:
    """The spline's basis multiplied out, to one coefficient for the cube beyond each knot."""
    if not term.knots:
        return []
    *inner, before_last, last = term.knots
    own = np.array(term.coefficients[1:]) / (last - inner[0]) ** 2
    tails = np.array([np.subtract(inner, last), np.subtract(before_last, inner)]) @ own / (last - before_last)
    return [*own.tolist(), *tails.tolist()]


def describe_equation(validated: ValidatedModel, table: Table | None) -> str:
    model, adjustment = validated.model, validated.adjustment
    imputation, sentences = model.recipe.imputation, [HOW_TO_USE]
    if (equation := equation_of(model)) and any(term.knots for term in equation.terms):
        sentences.append("The cubed terms form a restricted cubic spline, and each is 0 below its knot.")
        sentences += ["A value that stands in for a gap goes into them too."] if imputation == "mean" else []
    if any(variable.levels for variable in model.cohort.variables):
        sentences.append("A category's first level has a coefficient of 0.")
        sentences += (
            ["Where it is missing, each level takes its share of the cohort."] if imputation == "mean" else []
        )
    if adjustment:
        source = f", recalibrated to {adjustment.recalibrated_to}" if adjustment.recalibrated_to else ""
        sentences.append(f"It is for a prevalence of {percent(adjustment.prevalence)}{source}.")
    sentences += [describe_recount(table, variable.name) for variable in model.cohort.variables]
    if imputation == "complete-cases":
        sentences.append("It needs every value.")
    elif imputation != "mean":
        sentences.append(
            f"It needs every value: only the saved analysis can fill a gap by {IMPUTATIONS[imputation]}."
        )
    return " ".join(filter(None, sentences))
