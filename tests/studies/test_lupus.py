from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from gravida.cohorts.simulated import lupus
from gravida.cohorts.simulated.registry import simulate
from gravida.errors import InputError
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation
from gravida.progress import no_progress
from gravida.reading.table import read_table
from gravida.studies.lupus.protocol import STUDY
from gravida.studies.lupus.trials import Trial, measures_at, try_networks
from gravida.studies.lupus.women import papers_cohort, set_apart, with_excess_protein
from gravida.studies.runner import run_study
from gravida.studies.study import Run
from gravida.validation.analysis import validate
from tests.invented import cohort_of, planted


@pytest.fixture(scope="module")
def results():
    return run_study("lupus", repeats=2).results


def test_the_simulated_cohort_has_the_papers_marginals():
    women = simulate("lupus", 100_000).women
    assert (women[lupus.OUTCOME] == "yes").mean() == pytest.approx(49 / 469, rel=0.05)
    assert women[lupus.URINE_PROTEIN].isna().mean() == pytest.approx(199 / 469, rel=0.02)


def test_the_networks_have_the_papers_29_inputs_and_its_two_periods():
    women = set_apart(papers_cohort(read_table(simulate("lupus").women)), 1000, seed=0)
    assert (women.X.shape, women.untouched_X.shape, women.dated) == ((338, 29), (131, 29), True)


def test_only_daily_urine_protein_in_grams_becomes_its_excess():
    values = [np.nan, 0.3, 0.5, 2.0]
    daily = ["Urine protein (g/24h)", "proteinuria g/day"]
    others = ["Urine protein (mg/24h)", "Total protein (g/dL)"]
    encoded = with_excess_protein(cohort_of(dict.fromkeys(daily + others, values), [0, 0, 1, 1])).values
    assert encoded[daily].T.to_numpy().tolist() == [[0, 0, 0, 1.5]] * 2
    assert encoded[others].equals(pd.DataFrame(dict.fromkeys(others, values)))


def test_the_reported_figures_are_those_of_the_untouched_women(results):
    raw, reported = results.raw_outputs, results.models["focused-network"]
    assert len(raw.outcome) == 131
    assert reported["auroc"] == pytest.approx(roc_auc_score(raw.outcome, raw.output))
    assert reported["sensitivity"] == pytest.approx((raw.output[raw.outcome == 1] > 0.25).mean())
    assert len(results.models) == 8
    assert STUDY.published["focused-network"].keys() <= reported.keys()


def test_every_setting_of_the_sweeps_counts_its_networks(results):
    tables = {exhibit.title: exhibit.table for exhibit in results.exhibits}
    assert tables["Learning rate"]["Networks"].tolist() == [2] * 12
    assert tables["Network size"]["Networks"].tolist() == [2] * 9
    assert len(tables["Other models"]) == 12
    for _, shifts in tables["Shifting the threshold"].groupby("Women"):
        assert shifts["Sensitivity"].is_monotonic_increasing
        assert shifts["Specificity"].is_monotonic_decreasing


def test_on_noise_the_best_network_flatters_itself_and_the_untouched_women_show_it():
    rng = np.random.default_rng(0)
    cohort = cohort_of(rng.normal(size=(6000, 10)), rng.random(6000) < 0.4)
    trial = Trial("contest", "focused-network", 14, (0.2,) * 300, seed=0)
    best = try_networks(set_apart(cohort, 100, seed=0), trial)
    assert measures_at(best.chosen_on, 0)["auroc"] > 0.65
    assert measures_at(best.untouched, 0)["auroc"] == pytest.approx(0.5, abs=0.05)


def test_a_cohort_with_no_dates_and_some_gaps_gives_up_a_random_part():
    cohort, _ = planted(300, effect=2.5, gaps=0.05, unknown=0.1)
    results = STUDY.protocol(Run(cohort, None, 1, False, 0, no_progress))
    assert len(results.raw_outputs.outcome) == pytest.approx(0.28 * cohort.labelled.sum(), abs=1)
    assert results.models["focused-network"]["auroc"] > 0.8


def test_a_large_cohort_is_sampled_without_losing_its_rare_cases():
    cohort, _ = planted(20_000, base=-7)
    women = set_apart(cohort, 1000, seed=0)
    assert len(women.y) == 1000
    assert women.y.sum() + women.untouched_y.sum() == cohort.events


def test_later_years_with_no_cases_are_refused():
    cohort, _ = planted()
    later = (cohort.outcome == 0) & (np.arange(len(cohort)) % 3 == 0)
    with pytest.raises(InputError, match="untouched"):
        set_apart(replace(cohort, dates=np.where(later, 2020.0, 2015.0)), 1000, seed=0)


def test_smote_finds_nothing_in_noise():
    """Before the split, it would give an AUROC near 1. With 15 events, one cohort's is too noisy."""
    aurocs = []
    for rng in map(np.random.default_rng, range(3)):
        noise = cohort_of(rng.normal(size=(500, 11)), np.arange(500) < 15)
        analysis = validate(noise, [Recipe("forest", smote=True)], CrossValidation(folds=2, repeats=1))
        aurocs.append(analysis["forest"].held_out.auroc.value)
    assert np.mean(aurocs) == pytest.approx(0.5, abs=0.15)
