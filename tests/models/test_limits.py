from dataclasses import replace

import numpy as np
import pytest

from gravida.errors import InputError
from gravida.models.catalogue import CATALOGUE
from gravida.models.fitting import fit
from gravida.models.limits import require_within_limits
from gravida.models.recipe import Recipe
from tests.invented import cohort_of


def shaped(women, columns, gaps=False):
    """Only its shape counts, so one short pattern stands for every value."""
    pattern = np.resize(np.float16([0, 1, np.nan if gaps else 2]), women)
    return cohort_of(np.broadcast_to(pattern[:, None], (women, columns)), np.arange(women) % 10 == 0)


@pytest.mark.parametrize(
    ("women", "columns", "recipe", "remedy"),
    [
        (2000, 2000, Recipe("bayesian-network"), "Try another model"),
        (1_000_000, 12, Recipe("weighted-forest"), "Try another model"),
        (200_000, 20, Recipe("logistic", select=True), "Leave out the selection"),
        (300_000, 20, Recipe("graph-published", smote=True), "Leave out SMOTE"),
        (2000, 1000, Recipe("logistic", imputation="regression"), "Fill gaps with the mean"),
    ],
)
def test_a_slow_fit_is_refused_with_the_remedy_for_its_slowest_part(women, columns, recipe, remedy):
    cohort = shaped(women, columns, gaps=True)
    with pytest.raises(InputError, match=f"in one fit. {remedy}"):
        fit(cohort, recipe)
    require_within_limits(cohort, Recipe("logistic"))


def test_the_women_whom_smote_would_invent_count_towards_memory():
    cohort, recipe = shaped(100_000, 300), Recipe("naive-bayes")
    require_within_limits(cohort, recipe)
    with pytest.raises(InputError, match="too much memory"):
        fit(cohort, replace(recipe, smote=True))


@pytest.mark.parametrize("kind", ["logistic", "lightgbm", "hist-gradient-boosting", "xgboost", "graph"])
def test_the_kinds_for_registries_take_a_million_women(kind):
    require_within_limits(shaped(1_000_000, 20), Recipe(kind))


def test_every_kind_takes_a_wide_and_gappy_cohort_of_ordinary_size():
    cohort = shaped(2000, 225, gaps=True)
    for kind in (name for name in CATALOGUE if not CATALOGUE[name].needs_start):
        require_within_limits(cohort, Recipe(kind, imputation="mean-matching"))
