from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from gravida.cohorts.building import make_cohort
from gravida.cohorts.columns import Columns
from gravida.cohorts.examples import EXAMPLES
from gravida.models import limits
from gravida.models.preparation import learn_preparation
from gravida.models.recipe import Recipe
from gravida.reading.table import read_table
from gravida.studies.hypertension.comparators import find_guideline
from gravida.studies.hypertension.exhibits import Scores, against_plgf
from gravida.studies.hypertension.protocol import STUDY
from gravida.studies.hypertension.trials import (
    PROPOSED,
    Entry,
    design_for,
    eliminate,
    hidden_scores,
    masked_scores,
    papers_models,
    tune,
)
from gravida.studies.runner import run_study
from tests.estimators import closed_form
from tests.invented import planted
from tests.real_cohorts import OPT
from tests.shared_files import shared

KINDS = {"graph", "graph-labelled", "logistic", "svm", "forest"}


def exhibits(results):
    return {exhibit.title: exhibit for exhibit in results.exhibits}


@pytest.fixture(scope="module")
def clinic():
    """A strong signal in one marker, a weaker one in PlGF, and none in the guideline's factors."""
    rng, women = np.random.default_rng(0), 400
    marker, placenta = rng.normal(size=(2, women))
    outcome = rng.random(women) < expit(3 * marker - 1.5 * placenta - 2.5)
    return pd.DataFrame(
        {
            "Year": np.repeat(np.arange(2015, 2019), 100),
            "Marker": marker.round(3),
            "Noise": rng.normal(size=women).round(3),
            "Age (years)": rng.integers(20, 42, women),
            "BMI (kg/m²)": np.resize(np.arange(19, 36), women),
            "Parity": rng.integers(0, 3, women),
            "PlGF (pg/mL)": np.where(rng.random(women) < 0.1, np.nan, np.exp(3.6 + 0.4 * placenta).round(1)),
            "Affected": np.where(rng.random(women) < 0.05, np.nan, outcome),
        }
    )


def study_of(frame, **options):
    columns = Columns("Affected", predictors=("Marker", "Noise", "Age (years)"), date="Year")
    return run_study("hypertension", read_table(frame), columns, repeats=2, **options).results


@pytest.fixture(scope="module")
def heard():
    return []


@pytest.fixture(scope="module")
def results(clinic, heard):
    return study_of(clinic, progress=heard.append)


def test_every_model_finds_the_signal_and_the_guideline_variables_do_not(results):
    assert set(results.models) == KINDS
    assert all(set(figures) <= set(results.models[kind]) for kind, figures in STUDY.published.items())
    assert min(model["auroc"] for model in results.models.values()) > 0.7
    training = exhibits(results)["Models by set of variables, in training"].table
    # A 2x2 table has one odds ratio, by its rows or its columns. So, nearly, do means over like cuts.
    found, cleared, ppv, npv = (
        training.loc[training["Variables"] == "Selected", header]
        for header in ("Sensitivity", "Specificity", "Positive predictive value", "Negative predictive value")
    )
    odds_ratio = found * cleared / ((1 - found) * (1 - cleared))
    assert (found + cleared > 1).all()
    assert list(ppv * npv / ((1 - ppv) * (1 - npv))) == pytest.approx(list(odds_ratio), rel=0.15)
    assert len(training) == 6 * 3
    assert training.query("Variables == 'Guideline'")["AUROC"].max() < 0.65
    assert exhibits(results)["Ranking of the variables"].table["Variable"][0] == "Marker"


def test_the_latest_year_is_the_test_and_low_plgf_means_risk(clinic, results):
    later = clinic.query("Year == 2018").dropna()
    row = exhibits(results)["Against PlGF in the test"].table.iloc[0]
    assert (row["Women"], row["Affected"]) == (len(later), later["Affected"].sum())
    assert row["AUROC of PlGF"] == pytest.approx(roc_auc_score(later["Affected"], -later["PlGF (pg/mL)"]))


def test_few_labels_are_those_of_the_women_with_no_plgf(clinic, results):
    few = exhibits(results)["Learning from few outcomes"]
    assert f"only {clinic['Affected'][clinic['PlGF (pg/mL)'].isna()].count()} women" in few.note
    assert set(few.table["Women"]) == {len(clinic.dropna())}


def test_charts_name_their_tables_columns_and_progress_rises_to_the_end(results, heard):
    for exhibit in results.exhibits:
        if chart := exhibit.chart:
            assert {chart.x, chart.y, chart.by, *(chart.between or ())} - {None} <= set(exhibit.table)
    assert len(heard) > 30
    assert heard == sorted(heard)
    assert heard[-1] == 1


def test_the_test_outcomes_steer_nothing():
    cohort, _ = planted(200, base=-1.0, unknown=0.1)
    test = np.arange(200) >= 140

    def everything(women):
        design = design_for(women, test, 1, 0)
        tuned = tune([Entry(model, "", women) for model in papers_models()], design, lambda share: None)
        curve = eliminate(women, design, lambda share: None).curve
        return np.concatenate([curve, *([one.cut, *hidden_scores(one, test, 0)] for one in tuned)])

    flipped = replace(cohort, outcome=np.where(test, 1 - cohort.outcome, cohort.outcome))
    np.testing.assert_array_equal(everything(cohort), everything(flipped))


@pytest.mark.parametrize("kind", ["graph", "graph-labelled"])
def test_masked_scores_solve_the_papers_equation_on_one_graph(kind):
    cohort, _ = planted(120, base=-1.0, unknown=0.1)
    test = np.arange(120) >= 90
    folds = design_for(cohort, test, 2, 0).folds
    scores = masked_scores(Recipe(kind), cohort, test, folds, PROPOSED.grid[:1])[0]

    nodes = cohort.labelled | (kind == "graph")
    women = cohort.take(nodes)
    X, y = learn_preparation(women)(women.values), np.where(test[nodes], np.nan, women.outcome)
    weights = closed_form.edges(X, X, 20, np.sqrt(closed_form.distances(X, X).mean()))
    for repeat, fold in np.ndindex(2, 5):
        held = folds[repeat, nodes] == fold
        cases, others = ((~held & (y == c)) * (y == c).sum() / (y[~held] == c).sum() for c in (1, 0))
        expected = closed_form.solve(weights, 1 / weights.sum(axis=1).mean(), cases - others)
        assert scores[repeat, nodes][held] == pytest.approx(expected[held])


def test_the_short_acog_rule_needs_one_high_or_two_moderate_factors():
    frame = pd.DataFrame(
        [
            (34, 30.0, "yes", "no", 0),
            (35, 30.0, "yes", "no", 1),
            (35, 30.1, "no", "no", 1),
            (25, 22.0, "no", "yes", 1),
            (40, None, "no", None, 0),
        ],
        columns=["Age (years)", "BMI (kg/m²)", "Nulliparous", "Chronic hypertension", "Flag"],
    )
    table = read_table(frame)
    guideline = find_guideline(make_cohort(table, "Flag", ["BMI (kg/m²)"]), table)
    assert guideline.flagged.tolist() == frame["Flag"].astype(bool).tolist()
    assert "diabetes" in guideline.absent

    of_hypertension = find_guideline(make_cohort(table, "Chronic hypertension", ["BMI (kg/m²)"]), table)
    assert "chronic hypertension" in of_hypertension.absent


def test_delongs_p_value_agrees_with_its_interval_and_is_one_for_equal_scores():
    rng = np.random.default_rng(0)
    outcome = (np.arange(200) < 40).astype(float)
    marker, better = outcome * [[0.5], [1.0]] + rng.normal(size=(2, 200))
    same, other = against_plgf("", "", outcome, [Scores("", marker), Scores("", better)], marker).table.iloc
    assert same["P value"] == 1
    error = (other["Difference to"] - other["Difference"]) / norm.ppf(0.975)
    assert other["P value"] == pytest.approx(2 * norm.sf(abs(other["Difference"]) / error))


def test_the_papers_cohort_has_32_variables_and_every_factor_of_the_rule():
    table = EXAMPLES["hypertension"].table()
    cohort = STUDY.cohort(table, None)
    assert len(cohort.variables) == 32
    assert find_guideline(cohort, table).absent == ()


def test_the_opt_trial_runs_and_says_what_it_lacks():
    table, columns = read_table(shared(f"data/{OPT[0]}")), Columns("Pre.eclamp", predictors=tuple(OPT[1]))
    results = run_study("hypertension", table, columns, repeats=1).results
    shown = exhibits(results)
    assert set(results.models) == KINDS
    assert results.models["logistic"]["training_auroc"] > 0.6
    assert "names no dates" in shown["The test"].note
    assert "guideline's variables and rule are left out" in shown["The test"].note
    assert "PlGF is left out" in shown["The test"].note
    assert "drawn at random" in shown["Learning from few outcomes"].note


def test_a_model_that_is_left_out_is_given_its_own_reason(monkeypatch):
    monkeypatch.setattr(limits, "_women_fitted", lambda _, recipe: 10**9 * (recipe.kind in ("svm", "forest")))
    cohort = planted(200, base=-1.0)[0]
    table = read_table(cohort.values.assign(outcome=cohort.outcome))
    results = run_study("hypertension", table, Columns("outcome", predictors=("a", "b")), repeats=1).results
    assert set(results.models) == KINDS - {"svm", "forest"}
    note = exhibits(results)["The test"].note
    assert "too much memory" in note
    assert "too slow" not in note
