"""A regression's equation as a table: all that is needed to use it by hand, and no woman's row."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from gravida.models.encoding import in_column_order, variable_of_column
from gravida.models.equation import Equation, Term
from gravida.models.fitting import FittedModel
from gravida.models.preparation import IMPUTATIONS
from gravida.models.regression import equation_of
from gravida.models.start import Start
from gravida.models.updating import update_of
from gravida.reading.table import Table
from gravida.reporting.cohort_tables import FEWEST_SHOWN, describe_recount, level_titles, titles, with_unit
from gravida.reporting.wording import percent
from gravida.validation.analysis import ValidatedModel
from gravida.variables.variable import Variable
from gravida.wording import in_natural_order

TERM, COEFFICIENT, IF_MISSING = "Term", "Coefficient", "Value if missing"
Row = tuple[str, float, float]
LARGER = "Larger model: "
HOW_TO_USE = (
    "Multiply each term by its coefficient (yes is 1 and no is 0) and add them up. "
    "The risk is 1 / (1 + exp(−sum)). The coefficients are calibrated, and shrunken by any penalty, "
    "so they are not the logarithms of the odds ratios."
)


def equation_table(model: FittedModel) -> pd.DataFrame | None:
    """In the variables' own units. None unless the model is a regression on the values as recorded."""
    update = update_of(model)
    if (equation := update.corrections if update else equation_of(model)) is None:
        return None
    cohort, named, levels = model.cohort, titles(model.cohort), level_titles(model.cohort)
    intercept, rows = equation.intercept, []
    for variable in cohort.variables:
        terms = _terms_of(variable, cohort.variables, equation)
        reference, own = _rows(variable, terms, named[variable], levels[variable])
        # The mean of very few women's values is all but a woman's value.
        shown = 1 if cohort.values[variable.name][model.analysed].count() >= FEWEST_SHOWN else np.nan
        intercept += reference
        rows += [(term, coefficient, shown * mean) for term, coefficient, mean in own]
    if update and model.recipe.start:
        level, theirs = _start_rows(model.recipe.start, model.preparation.usual_start)
        intercept += update.slope * level
        rows += [(term, update.slope * coefficient, mean) for term, coefficient, mean in theirs]
    table = pd.DataFrame([("Intercept", intercept, np.nan), *rows], columns=[TERM, COEFFICIENT, IF_MISSING])
    return table if model.recipe.imputation == "mean" else table.drop(columns=IF_MISSING)


def _start_rows(start: Start, usual: float) -> tuple[float, list[Row]]:
    """The larger model's intercept and terms. A published one is a single term."""
    if (equation := start.equation) is None:
        return 0.0, [(f"{LARGER}its log-odds", 1.0, usual)]
    intercept, rows = equation.intercept, []
    for variable in equation.variables:
        terms = _terms_of(variable, equation.variables, equation)
        reference, own = _rows(variable, terms, with_unit(variable), {v: v for v in variable.levels})
        intercept += reference
        rows += [(f"{LARGER}{term}", coefficient, mean) for term, coefficient, mean in own]
    return intercept, rows


def _terms_of(variable: Variable, variables: Sequence[Variable], equation: Equation) -> list[Term]:
    ordered = in_column_order(variables)
    columns = np.flatnonzero(variable_of_column(ordered) == ordered.index(variable))
    return [equation.terms[at] for at in columns]


def _rows(
    variable: Variable, terms: list[Term], title: str, levels: Mapping[str, str]
) -> tuple[float, list[Row]]:
    """What its first level adds to the intercept, and its rows."""
    if variable.kind == "category":
        (heights, shares), order = _by_level(variable, terms), in_natural_order(variable.levels)
        reference = heights[order[0]]
        return reference, [(f"{title} is {levels[v]}", heights[v] - reference, shares[v]) for v in order]
    [term] = terms
    rows = [(title, term.coefficients[0], term.mean)]
    for knot, coefficient in zip(term.knots, _cubes(term), strict=True):
        less = f"{'−' if knot >= 0 else '+'} {abs(knot):.8g}"
        rows.append((f"max({title} {less}, 0)³", coefficient, np.nan))
    return 0.0, rows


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


def _describe_start(start: Start, model: FittedModel) -> str:
    text = (
        "The larger model's terms are in its own units, and are already multiplied by the slope learned here."
        if start.equation
        else f"The last term is log(p / (1 − p)), where p is her risk by the larger model: {start.label}."
    )
    return text + (" That model takes a predictor that was not kept as missing." if model.selection else "")


def describe_equation(validated: ValidatedModel, table: Table | None) -> str:
    model, adjustment = validated.model, validated.adjustment
    imputation, sentences = model.recipe.imputation, [HOW_TO_USE]
    if start := model.recipe.start:
        sentences.append(_describe_start(start, model))
    if (equation := start.equation if start else equation_of(model)) and any(
        term.knots for term in equation.terms
    ):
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
