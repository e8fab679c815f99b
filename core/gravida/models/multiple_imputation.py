"""Fitting a model to several completed copies of its training women, and pooling the fits."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.models.encoding import encode, variable_of_column
from gravida.models.kind import Setting
from gravida.models.preparation import Preparation
from gravida.models.recipe import Recipe
from gravida.models.training import Scorer, learns_from, train_scorer

POOLED_FITS = 5


def imputes_repeatedly(women: Cohort, recipe: Recipe) -> bool:
    return (
        recipe.imputation == "multiple" and women.take(learns_from(recipe, women.outcome)).women_with_gaps > 0
    )


def imputations(women: Cohort, count: int, seed: int) -> Iterator[Floats]:
    """Their encoded values, completed. Without their outcomes, every effect would be pulled towards none."""
    from gravida.estimators.preprocessing.chained_equations import impute

    X, outcome = encode(women.values, women.variables), np.column_stack([women.outcome == 1, ~women.labelled])
    return impute(X, variable_of_column(women.variables), outcome, count, np.random.default_rng(seed))


def completed(women: Cohort, preparation: Preparation, count: int, seed: int) -> Iterator[Floats]:
    """The same, as an estimator reads them. These must be training women."""
    for X in imputations(women, count, seed):
        yield preparation.with_start(preparation.transform(X), women.values)


def pooled_scorer(women: Cohort, recipe: Recipe, setting: Setting, preparation: Preparation) -> Scorer:
    """For a regression, the mean of the scores is the score by the mean of the coefficients."""
    women = women.take(learns_from(recipe, women.outcome))
    copies = completed(women, preparation, POOLED_FITS, recipe.seed)
    first = train_scorer(recipe, setting, next(copies), women.outcome)
    if "knots" in first.estimator.get_params():
        # Only splines with the same knots add up to one equation.
        setting = {**setting, "knots": first.estimator.knots_}
    return replace(first, others=tuple(train_scorer(recipe, setting, X, women.outcome) for X in copies))
