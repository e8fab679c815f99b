"""Refusing, before it starts, a fit that would take too long or run out of memory.

The times are estimates for one core, good to a factor of two or three. They follow from the cohort's shape
alone, so that the same cohort is accepted on every machine.
"""

from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.models.catalogue import model_kind
from gravida.models.encoding import variable_of_column
from gravida.models.kind import Cost
from gravida.models.recipe import Recipe
from gravida.models.splits import INNER_FOLDS

# The default validation costs about 13 whole fits, which is then half an hour.
LONGEST_FIT_SECONDS = 150
# A fit's peak is 45 to 95 bytes a value, so this stays under 4 GB.
MOST_VALUES = 40_000_000
SELECTION = Cost(100, power=0.6)


def require_within_limits(cohort: Cohort, recipe: Recipe) -> None:
    kind = model_kind(recipe.kind)
    if kind.most_women and len(cohort) > kind.most_women:
        raise InputError(
            f"{kind.label} is too slow for {len(cohort):,} women: it takes up to {kind.most_women:,}. "
            "Choose another model."
        )
    columns = len(variable_of_column(cohort.variables))
    size = f"{len(cohort):,} women and {len(cohort.variables):,} predictors"
    if columns > len(cohort.variables):
        size += f" ({columns:,} columns, with one for each level of a category)"
    if _women_fitted(cohort, recipe) * columns > MOST_VALUES:
        remedy = "Leave out SMOTE, or choose" if recipe.smote else "Choose"
        raise InputError(
            f"{kind.label} would need too much memory for {size}. {remedy} fewer predictors or fewer women."
        )
    seconds = _seconds_by_remedy(cohort, recipe, columns)
    if sum(seconds.values()) > LONGEST_FIT_SECONDS:
        raise InputError(
            f"{kind.label} is too slow for {size}: validating it would take over half an hour. "
            f"{max(seconds, key=seconds.__getitem__)}, or choose fewer predictors or fewer women."
        )


def _women_fitted(cohort: Cohort, recipe: Recipe) -> int:
    return len(cohort) + (abs(int(cohort.labelled.sum()) - 2 * cohort.events) if recipe.smote else 0)


def _seconds_by_remedy(cohort: Cohort, recipe: Recipe, columns: int) -> dict[str, float]:
    """The parts of one fit's time, each under what would save it."""
    cost = model_kind(recipe.kind).cost
    plain = cost.seconds_for(len(cohort), columns)
    seconds = {"Try another model": plain}
    if recipe.smote:
        oversampled = cost.seconds_for(_women_fitted(cohort, recipe), columns) * cost.without_shortcut
        finding_neighbours = 4e-10 * cohort.events**2 * (columns + 20)
        seconds["Leave out SMOTE"] = oversampled - plain + finding_neighbours
    if recipe.select:
        ranking = SELECTION.seconds_for(len(cohort), columns)
        seconds["Leave out the selection of variables"] = ranking + plain * (cost.without_shortcut - 1)
    if recipe.imputation == "multiple":
        seconds["Fill gaps with the mean"] = _chained_seconds(cohort, columns, plain, cost.without_shortcut)
    elif recipe.imputation not in ("mean", "complete-cases"):
        times = 1 + INNER_FOLDS if recipe.select else 1
        seconds["Fill gaps with the mean"] = times * _imputing_seconds(cohort, recipe.imputation, columns)
    return seconds


def _chained_seconds(cohort: Cohort, columns: int, plain: float, without_shortcut: float) -> float:
    """A dozen chains of five rounds, each with a regression for every variable that has a gap."""
    with_gaps = int(cohort.values.isna().any().sum())
    each_regression = 2e-7 * len(cohort) + 1e-10 * (len(cohort) + columns) * columns * (columns + 50)
    return 60 * with_gaps * each_regression + (plain * without_shortcut if with_gaps else 0)


def _imputing_seconds(cohort: Cohort, imputation: str, columns: int) -> float:
    """Each variable with a gap has a model of its own, which then fills its gaps."""
    from gravida.estimators.preprocessing.imputers import MOST_DONORS

    gaps = cohort.values.isna().sum()
    each_variable = 2e-10 * (min(len(cohort), MOST_DONORS) + columns) * columns * (columns + 200)
    each_gap = 1e-7 * (columns + 150) if imputation == "nearest-neighbour" else 2e-8 * columns
    return float((gaps > 0).sum() * each_variable + gaps.sum() * each_gap)
