"""Intervals by mother. A copied row adds nothing, so a file of copies must give the original's intervals."""

from dataclasses import astuple, replace

import numpy as np
import pytest

from gravida import Rule, open_analysis, validate
from gravida.metrics.bootstrap import bootstrap
from gravida.metrics.calibration_curve import calibration_curve
from gravida.metrics.discrimination import auroc_interval
from gravida.reporting.threshold.lookup import Exploration
from gravida.storage.saved.files import to_bytes
from gravida.validation.comparison import difference
from gravida.validation.evaluation import evaluate
from gravida.validation.screeners import Screener, given_predictions
from gravida.validation.subgroups import subgroups
from tests.benchmarks.mothers import LEAST_COVERAGE, coverage
from tests.invented import planted

ONCE, RISK = planted(600)
ROWS = np.repeat(np.arange(600), 3)
THRICE = replace(ONCE.take(ROWS), values=ONCE.values.iloc[ROWS].reset_index(drop=True), mothers=ROWS)
BY_HAND = Rule("risk", 0.15)


def given(cohort, risk=RISK):
    risk = risk[ROWS] if cohort is THRICE else risk
    return Screener("given", "Given", "risk", given_predictions(cohort, risk, np.arange(len(risk)), "Given"))


def test_intervals_hold_the_truth_at_five_pregnancies_a_mother():
    found = coverage(300, fitted=False, seed=1)
    assert found.loc["AUROC of a given risk", "Clustered"] >= LEAST_COVERAGE
    assert found.loc["AUROC of a given risk", "As if independent"] < 0.9


@pytest.mark.parametrize("prevalence", [None, 0.03])
def test_copies_narrow_no_interval_of_a_comparator(prevalence):
    once, thrice = (evaluate(given(c).weighted_to(prevalence), BY_HAND) for c in (ONCE, THRICE))
    assert astuple(thrice.auroc) == pytest.approx(astuple(once.auroc))
    assert np.ravel(astuple(thrice.rates)) == pytest.approx(np.ravel(astuple(once.rates)), abs=2e-3)


def test_copies_change_no_paired_test_or_subgroup():
    other = np.clip(RISK + np.random.default_rng(0).normal(0, 0.1, 600), 0.01, 0.99)
    once, thrice = (difference(given(c), given(c, other)) for c in (ONCE, THRICE))
    assert (thrice.p, *astuple(thrice.auroc)) == pytest.approx((once.p, *astuple(once.auroc)))
    for one, three in zip(*(subgroups(given(c), c.values["clinic"], c) for c in (ONCE, THRICE)), strict=True):
        assert astuple(three.auroc) == pytest.approx(astuple(one.auroc))
        assert astuple(three.observed_expected) == pytest.approx(astuple(one.observed_expected), rel=0.01)


def test_copies_narrow_neither_the_bootstrap_nor_the_calibration_band():
    once = bootstrap(ONCE.outcome, RISK, 0.05)
    thrice = bootstrap(THRICE.outcome, RISK[ROWS], 0.05, mothers=ROWS)
    assert np.ravel(astuple(thrice)) == pytest.approx(np.ravel(astuple(once)), abs=0.03)
    naive, clustered = (calibration_curve(THRICE.outcome, RISK[ROWS], None, m) for m in (None, ROWS))
    wider = (clustered.high - clustered.low) / (naive.high - naive.low)
    assert np.median(wider) == pytest.approx(3**0.5, abs=0.1)


def test_the_threshold_sliders_intervals_are_clustered():
    def widths(cohort):
        texts = Exploration([given(cohort)]).lookup.rows.texts["sensitivity-interval"]
        return [np.ptp([float(end) for end in text.strip("(%)").split("% to ")]) for text in texts]

    assert widths(THRICE) == pytest.approx(widths(ONCE), abs=0.3)


def test_a_comparators_folds_keep_a_mother_together():
    assert not np.ptp(given(THRICE).held_out.folds.reshape(-1, 3), axis=1).any()


def test_mothers_who_never_repeat_change_nothing():
    assert evaluate(given(replace(ONCE, mothers=np.arange(600)[::-1]))) == evaluate(given(ONCE))


def test_a_saved_analysis_keeps_its_clustered_intervals():
    fitted = validate(replace(THRICE, mothers_sign="are exact copies"), ["logistic"])["logistic"]
    opened = open_analysis(to_bytes(fitted)).model()
    unclustered = auroc_interval(fitted.held_out.outcome, fitted.held_out.risk)
    assert opened.held_out.auroc == fitted.held_out.auroc
    assert opened.held_out.auroc.low < unclustered.low - 0.01
    assert opened.operating_point.effects.sensitivity == pytest.approx(3, abs=0.1)
    assert opened.model.cohort.mothers_sign == "are exact copies"
