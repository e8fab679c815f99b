from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gravida.cohorts.columns import Columns
from gravida.cohorts.simulated.registry import simulate
from gravida.errors import InputError
from gravida.models.catalogue import CATALOGUE
from gravida.models.training import raw_score
from gravida.reading.table import read_table
from gravida.studies.hypertension_in_diabetes.protocol import STUDY, papers_cohort
from gravida.studies.hypertension_in_diabetes.trials import CLASSIFIERS
from gravida.studies.runner import run_study
from tests.invented import planted
from tests.shared_files import shared

NAME = "hypertension-in-diabetes"


@pytest.fixture(scope="module")
def survey():
    return read_table(shared("data/brfss2015_5050.csv.zip"))


def test_the_cohort_has_the_counts_that_the_paper_prints(survey):
    cohort = papers_cohort(survey)
    assert (len(cohort), cohort.events) == (35_346, 26_604)
    assert cohort.values[["HighChol", "Smoker", "PhysActivity"]].sum().tolist() == [23_686, 18_317, 22_287]
    assert ((cohort.values["Sex"] == 0).sum(), (cohort.values["BMI"] == 4).sum()) == (18_411, 18_235)


def test_the_paper_is_reproduced_from_its_own_data(survey):
    results = run_study(NAME, survey).results
    assert len(results.models) == 10
    for kind, published in STUDY.published.items():
        assert results.models[kind]["auroc"] == pytest.approx(published["auroc"], abs=0.015), kind
        assert results.models[kind]["recall"] == pytest.approx(published["recall"], abs=0.03), kind
    importance = results.exhibits[1].table
    assert importance["Variable"][0] == "Age"
    assert (
        importance.loc[importance["Above twice its SD"], "Variable"][:3]
        .isin(["Age", "BMI", "HighChol"])
        .sum()
        == 3
    )


def test_the_simulated_cohort_has_the_papers_marginals():
    cohort = papers_cohort(read_table(simulate(NAME).women))
    shares = [*cohort.values[["HighChol", "Smoker", "PhysActivity", "Sex"]].mean(), cohort.prevalence]
    assert shares == pytest.approx(np.array([23_686, 18_317, 22_287, 16_935, 26_604]) / 35_346, abs=0.01)
    assert (cohort.values["BMI"] == 4).mean() == pytest.approx(18_235 / 35_346, abs=0.01)
    assert cohort.values["Age"].mode()[0] == 10


def test_bmi_is_classed_at_its_edges_and_a_gap_stays_a_gap():
    women = simulate(NAME, 200).women
    women.loc[:6, "BMI"] = [18.4, 18.5, 24.9, 25, 30, 30.1, np.nan]
    classes = papers_cohort(read_table(women)).values["BMI"].to_numpy()
    assert classes[:7] == pytest.approx([1, 2, 2, 3, 3, 4, np.nan], nan_ok=True)
    with pytest.raises(InputError, match="as a number in kg"):
        papers_cohort(read_table(women.assign(BMI=classes)))


@pytest.mark.parametrize("classifier", [c for c in CLASSIFIERS if c.counted], ids=lambda c: c.kind)
def test_counts_give_the_same_model_as_rows(classifier):
    cohort, _ = planted(3000)
    X, y = cohort.values[["a", "b"]].to_numpy().round().clip(-2, 2), cohort.outcome
    counted, by_row = (
        raw_score(c.train(c.grid[-1], X, y, 0), X) for c in (classifier, replace(classifier, counted=False))
    )
    assert counted == pytest.approx(by_row, abs=1e-4)


def test_it_runs_on_a_users_cohort_without_catboost(monkeypatch):
    monkeypatch.setitem(CATALOGUE, "catboost", replace(CATALOGUE["catboost"], estimator="absent:Classifier"))
    cohort, _ = planted(500, gaps=0.05, unknown=0.05)
    table, shares = read_table(cohort.values.assign(ill=cohort.outcome)), []
    columns = Columns("ill", predictors=tuple(cohort.values))
    results = run_study(NAME, table, columns, repeats=1, progress=shares.append).results
    assert set(results.models) == set(STUDY.published) - {"catboost"}
    assert "9 of the paper's 10" in results.headline
    assert 'pip install ".[catboost]"' in results.exhibits[0].note
    assert all(measures["auroc"] > 0.6 for measures in results.models.values())
    assert results.exhibits[2].table["Variable"][0] == "a"
    assert shares == pytest.approx(np.arange(1, 11) / 10)


def test_predictors_that_do_not_vary_are_refused():
    table = read_table(pd.DataFrame({"ill": np.arange(60) % 2, "dose": 5.0}))
    with pytest.raises(InputError, match="predictors that vary"):
        run_study(NAME, table, Columns("ill", predictors=("dose",)))
