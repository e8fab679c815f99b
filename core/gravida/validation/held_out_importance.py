"""Which variables a validated model leans on, measured on women whom it has not seen."""

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.metrics.clusters import clusters
from gravida.metrics.discrimination import Placements, delong_interval, in_mixed_centres, placements
from gravida.metrics.estimate import Estimate
from gravida.models.encoding import content_order, in_column_order
from gravida.models.fitting import RiskFunction, fit
from gravida.models.recipe import Recipe
from gravida.parallel import run_all
from gravida.progress import Progress, no_progress
from gravida.validation.analysis import ValidatedModel
from gravida.validation.held_out import HeldOutPredictions
from gravida.validation.importance import shuffled_scores

MOST_SHUFFLES = 10
# Among many women, one shuffle differs little from the next.
SHUFFLED_WOMEN = 40_000
# Further folds would narrow no interval by enough to see.
ENOUGH_OF_EACH_OUTCOME = 10_000
# It outlasts any change of threshold or prevalence, and goes when its fit does.
_MEASURED: WeakKeyDictionary[HeldOutPredictions, pd.DataFrame] = WeakKeyDictionary()


def held_out_importance(validated: ValidatedModel, progress: Progress = no_progress) -> pd.DataFrame:
    """Each variable's fall in AUROC when it is shuffled, the largest first: its `value`, `low` and `high`.

    The first repeat's folds are fitted again only if their fits were not kept. Women are ranked within
    their folds, and the interval is DeLong's for a paired difference.
    """
    cohort, held_out = validated.model.candidates, validated.adjusted(None).held_out
    if held_out in _MEASURED:
        return _MEASURED[held_out].copy()
    folds = np.full(len(cohort), -1)
    folds[held_out.rows] = np.where(
        in_mixed_centres(held_out.outcome, held_out.folds[0]), held_out.folds[0], -1
    )
    if folds.max() < 0:
        raise InputError("No held-out fold has both affected and unaffected women. Use cross-validation.")
    order = content_order(cohort)
    names = [variable.name for variable in in_column_order(cohort.variables)]
    cohort, folds = cohort.take(order), folds[order]
    tests = _enough(folds, cohort.outcome)
    shuffles = int(np.clip(SHUFFLED_WOMEN // len(held_out.rows), 2, MOST_SHUFFLES))
    recipe, kept = validated.recipe_as_given, dict(enumerate(held_out.fits))
    tasks = [
        partial(_scores, cohort.values.loc[test, names], kept[fold], recipe.seed, shuffles)
        if kept
        else partial(_refitted_scores, cohort, recipe, test, shuffles)
        for fold, test in tests.items()
    ]
    intact, shuffled = (
        np.concatenate(parts, axis=-1) for parts in zip(*run_all(tasks, progress), strict=True)
    )
    rows = np.concatenate([np.flatnonzero(test) for test in tests.values()])
    mothers = clusters(cohort.mothers, rows)
    placed = partial(placements, cohort.outcome[rows], centres=folds[rows], mothers=mothers)
    before = placed(intact)
    falls = [vars(_mean_fall(before, [*map(placed, scores)])) for scores in shuffled]
    table = pd.DataFrame(falls, names)
    _MEASURED[held_out] = table.sort_values("value", ascending=False, kind="stable")
    return _MEASURED[held_out].copy()


def _enough(folds: Ints, outcome: Floats) -> dict[int, Flags]:
    """Each fold's women, until they are enough."""
    tests, counts = {}, np.zeros(2, int)
    for fold in np.unique(folds[folds >= 0]).tolist():
        if counts.min() < ENOUGH_OF_EACH_OUTCOME:
            tests[fold] = folds == fold
            counts += np.bincount(outcome[tests[fold]].astype(int), minlength=2)
    return tests


def _mean_fall(intact: Placements, shuffled: list[Placements]) -> Estimate:
    """Each woman's placement is averaged over the shuffles, whose own noise is no part of the answer."""
    affected = np.mean([each.affected for each in shuffled], axis=0)
    unaffected = np.mean([each.unaffected for each in shuffled], axis=0)
    return delong_interval([intact - Placements(affected, unaffected)], floor=-1.0)


def _refitted_scores(cohort: Cohort, recipe: Recipe, test: Flags, shuffles: int) -> tuple[Floats, Floats]:
    training = ~test if cohort.mothers is None else ~np.isin(cohort.mothers, cohort.mothers[test])
    values = cohort.values.loc[test, [variable.name for variable in in_column_order(cohort.variables)]]
    return _scores(values, fit(cohort.take(training), recipe).risk, recipe.seed, shuffles)


def _scores(values: pd.DataFrame, risk: RiskFunction, seed: int, shuffles: int) -> tuple[Floats, Floats]:
    """The held-out women's risks as they are, and then by variable and by shuffle."""
    rng = np.random.default_rng(seed)
    return risk(values), np.array([[*shuffled_scores(risk, values, name, shuffles, rng)] for name in values])
