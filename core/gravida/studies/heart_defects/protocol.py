"""Luo et al. (2017): three classifiers for a very rare outcome, over many random splits."""

from functools import partial

import numpy as np
import pandas as pd

from gravida.cohorts.building import make_cohort
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.simulated.heart_defects import INCOME, OLDER, OUTCOME, SUMS
from gravida.errors import InputError
from gravida.metrics.discrimination import roc_curve
from gravida.models.catalogue import model_kind
from gravida.models.recipe import Recipe
from gravida.models.splits import assign_folds, random_test
from gravida.models.training import choose_setting, out_of_fold_scores, prepare, raw_score, train
from gravida.parallel import run_all
from gravida.reading.notation import find_name
from gravida.reading.table import Table
from gravida.studies.heart_defects.exhibits import PUBLISHED, results
from gravida.studies.measures import measures
from gravida.studies.study import RawOutputs, Results, Run, Study

TEST_SHARE = 1 / 3
TUNING_FOLDS = 3
COUNTED = ("sensitivity", "specificity", "accuracy", "weighted_accuracy", "balanced_accuracy", "g_mean")


def papers_cohort(table: Table) -> Cohort:
    """From the nine indicators, or from the items of those that the table lacks."""
    if not find_name(OUTCOME, table.columns):
        raise InputError(
            "This file does not have the simulated cohort's columns. Name its outcome and its predictors: "
            "in the paper's own file, the defect and the nine indicators."
        )
    lacking = {name: items for name, items in SUMS.items() if not find_name(name, table.columns)}
    return make_cohort(table.with_sums(lacking), OUTCOME, [OLDER, INCOME, *SUMS])


def one_split(cohort: Cohort, seed: int, split: int) -> pd.DataFrame:
    """A row a model, with its measures on the third of the women that it never saw."""
    rng = np.random.default_rng([seed, split])
    held = random_test(cohort, TEST_SHARE, rng)
    training, test = cohort.take(~held), cohort.take(held)
    folds = assign_folds(training.outcome, training.mothers, TUNING_FOLDS, rng)
    recipes = [Recipe(kind, seed + split) for kind in PUBLISHED]
    preparation = prepare(training, recipes[0])
    X, y, new = preparation(training.values), training.outcome, preparation(test.values)
    rows = {}
    for recipe in recipes:
        tuned = len(recipe.grid) > 1
        best = choose_setting(y, out_of_fold_scores(recipe, X, y, folds)).position if tuned else 0
        estimator = train(recipe, recipe.grid[best], X, y)
        score, rule = raw_score(estimator, new), model_kind(recipe.kind).rule
        if rule.name == "youden":
            flagged = score >= rule.threshold(roc_curve(y, raw_score(estimator, X)))
        else:
            flagged = estimator.predict(new) == 1
        rows[recipe.kind] = measures(RawOutputs(test.outcome, score, test.mothers), flagged, *COUNTED)
    return pd.DataFrame.from_dict(rows, orient="index")


def protocol(run: Run) -> Results:
    cohort = run.cohort.take(run.cohort.labelled)
    splits = run_all([partial(one_split, cohort, run.seed, n) for n in range(run.repeats)], run.progress)
    return results(pd.concat(splits))


STUDY = Study(
    name="heart-defects",
    title="Congenital heart defects (Luo 2017)",
    citation="Luo et al. Predicting congenital heart defects: a comparison of three data mining methods. "
    "PLOS ONE 2017.",
    question="Can a questionnaire find the 78 heart defects among 33,831 births?",
    method=(
        "Add the questionnaire's items up into nine indicators.",
        "Fit two models that give the few cases extra weight, and a logistic regression with Youden's cut.",
        "Test on a random third of the births, 1,000 times over, and report the medians.",
    ),
    repeats_of="splits",
    quick_repeats=20,
    full_repeats=1000,
    published=PUBLISHED,
    differences=(
        "The paper's AUC is close to the mean of its sensitivity and specificity, so it seems to come from "
        "yes-or-no predictions. It stands beside our balanced accuracy; our AUROC comes from the scores.",
        "The paper gives no grid. In each training set, 3-fold cross-validation chooses the support vector "
        "machine's cost from 0.0001, 0.01 and 1, and the forest's node size from 65, 650 and 6,500.",
        "The forest keeps the paper's other settings: 500 trees, and the square root of the number of "
        "variables at each split (3 of 9).",
        "The forest's weights of 1 to 2 are those of the two classes as wholes, as in the paper's R package.",
        "Youden's cut is placed on the training women. The paper does not say on whom it placed it.",
        "Women with no outcome are left out, and a gap is filled with the training women's mean.",
    ),
    papers_cohort=papers_cohort,
    protocol=protocol,
    compared=("balanced_accuracy", "sensitivity", "specificity"),
)
