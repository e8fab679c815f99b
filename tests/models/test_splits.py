from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gravida.errors import InputError
from gravida.models.splits import NEVER_HELD_OUT, CentreSplit, CrossValidation, DateSplit
from tests.invented import cohort_of, planted

COHORT, _ = planted(500, unknown=0.1)
YEARS = 2010.0 + np.arange(500) // 50
CLINICS = COHORT.values["clinic"].array


def test_folds_share_the_events_evenly_and_differ_by_repeat():
    folds = CrossValidation(5, 2).assign(COHORT, seed=0)
    assert np.ptp(np.bincount(folds[0][COHORT.outcome == 1])) <= 1
    assert (folds[0] != folds[1]).any()


def test_a_womans_fold_does_not_depend_on_her_row():
    order = np.random.default_rng(0).permutation(500)
    folds = CrossValidation().assign(COHORT, seed=0)
    assert (CrossValidation().assign(COHORT.take(order), seed=0) == folds[:, order]).all()


@pytest.mark.parametrize("split", [CrossValidation(), DateSplit(), CentreSplit()])
def test_a_mothers_pregnancies_stay_together(split):
    mothers = np.random.default_rng(0).integers(300, size=500)
    folds = split.assign(replace(COHORT, mothers=mothers, dates=YEARS, centres=CLINICS), seed=0)
    assert (pd.Series(folds[0]).groupby(mothers).nunique() == 1).all()


def test_a_split_by_date_tests_on_the_latest_women():
    [folds] = DateSplit().assign(replace(COHORT, dates=YEARS), seed=0)
    assert ((folds != NEVER_HELD_OUT) == (YEARS >= 2017)).all()


def test_a_split_by_date_needs_dates():
    with pytest.raises(InputError, match="date or year column"):
        DateSplit().assign(COHORT, seed=0)


def test_too_few_events_for_the_folds():
    with pytest.raises(InputError, match="Too few events for 5 folds: 4 women are affected"):
        CrossValidation().assign(cohort_of({"a": np.arange(100.0)}, np.arange(100) < 4), seed=0)


def test_each_centre_is_a_fold_and_women_with_none_train():
    centres = pd.Categorical(["a", "c", None, "d"] * 125, ["a", "b", "c", "d"])
    [folds] = CentreSplit().assign(replace(COHORT, centres=centres), seed=0)
    assert list(folds) == [0, 1, NEVER_HELD_OUT, 2] * 125


@pytest.mark.parametrize(
    ("centres", "message"),
    [
        (None, "needs a centre column"),
        (pd.Categorical(["a"] * 500), "has 1"),
        (pd.Categorical(["a"] * 495 + ["b"] * 5), 'outside the centre "a"'),
    ],
)
def test_a_split_by_centre_says_what_it_lacks(centres, message):
    with pytest.raises(InputError, match=message):
        CentreSplit().assign(replace(COHORT, centres=centres), seed=0)
