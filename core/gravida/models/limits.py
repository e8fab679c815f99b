"""Refusing, before it starts, a fit that would take too long or run out of memory.

The limits are amounts of work, and not times. They follow from the cohort's shape alone, so that the same
cohort is accepted, and the same saved analysis opens, on every machine.
"""

from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.models.catalogue import model_kind
from gravida.models.encoding import variable_of_column
from gravida.models.kind import Cost
from gravida.models.recipe import Recipe
from gravida.models.splits import INNER_FOLDS

# In the units of `Cost`.
MOST_WORK = 150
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
    work = _work_by_remedy(cohort, recipe, columns)
    if sum(work.values()) > MOST_WORK:
        raise InputError(
            f"{kind.label} is too slow for {size}: that is more work than Gravida takes on in one fit. "
            f"{max(work, key=work.__getitem__)}, or choose fewer predictors or fewer women."
        )


def _women_fitted(cohort: Cohort, recipe: Recipe) -> int:
    return len(cohort) + (abs(int(cohort.labelled.sum()) - 2 * cohort.events) if recipe.smote else 0)


def _work_by_remedy(cohort: Cohort, recipe: Recipe, columns: int) -> dict[str, float]:
    """The parts of one fit's work, each under what would save it."""
    cost = model_kind(recipe.kind).cost
    plain = cost.units_for(len(cohort), columns)
    work = {"Try another model": plain}
    if recipe.smote:
        oversampled = cost.units_for(_women_fitted(cohort, recipe), columns) * cost.without_shortcut
        finding_neighbours = 4e-10 * cohort.events**2 * (columns + 20)
        work["Leave out SMOTE"] = oversampled - plain + finding_neighbours
    if recipe.select:
        ranking = SELECTION.units_for(len(cohort), columns)
        work["Leave out the selection of variables"] = ranking + plain * (cost.without_shortcut - 1)
    if recipe.imputation == "multiple":
        work["Fill gaps with the mean"] = _chained_work(cohort, columns, plain, cost.without_shortcut)
    elif recipe.imputation not in ("mean", "complete-cases"):
        times = 1 + INNER_FOLDS if recipe.select else 1
        work["Fill gaps with the mean"] = times * _imputing_work(cohort, recipe.imputation, columns)
    return work


def _chained_work(cohort: Cohort, columns: int, plain: float, without_shortcut: float) -> float:
    """A dozen chains of five rounds, each with a regression for every variable that has a gap."""
    with_gaps = int(cohort.values.isna().any().sum())
    each_regression = 2e-7 * len(cohort) + 1e-10 * (len(cohort) + columns) * columns * (columns + 50)
    return 60 * with_gaps * each_regression + (plain * without_shortcut if with_gaps else 0)


def _imputing_work(cohort: Cohort, imputation: str, columns: int) -> float:
    """Each variable with a gap has a model of its own, which then fills its gaps."""
    from gravida.estimators.preprocessing.imputers import MOST_DONORS

    gaps = cohort.values.isna().sum()
    each_variable = 2e-10 * (min(len(cohort), MOST_DONORS) + columns) * columns * (columns + 200)
    each_gap = 1e-7 * (columns + 150) if imputation == "nearest-neighbour" else 2e-8 * columns
    return float((gaps > 0).sum() * each_variable + gaps.sum() * each_gap)
