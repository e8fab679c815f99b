import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve

from gravida.metrics.calibration_groups import calibration_groups

RNG = np.random.default_rng(0)
RISK = RNG.beta(1, 9, 50_000)
OUTCOME = 1.0 * (RNG.random(len(RISK)) < RISK)


def test_tenths_are_scikit_learns_with_wilsons_interval():
    groups = calibration_groups(OUTCOME, RISK)
    observed, predicted = calibration_curve(OUTCOME, RISK, n_bins=10, strategy="quantile")
    assert np.array([groups.observed, groups.predicted]) == pytest.approx(np.array([observed, predicted]))
    top = binomtest(round(5000 * observed[-1]), 5000).proportion_ci(method="wilson")
    assert (groups.low[-1], groups.high[-1]) == pytest.approx(top)


def test_repeats_and_a_mothers_copies_narrow_nothing():
    once, mothers = calibration_groups(OUTCOME, RISK), np.tile(np.arange(len(RISK)), 2)
    assert calibration_groups(OUTCOME, np.tile(RISK, (3, 1))).low == pytest.approx(once.low)
    assert calibration_groups(np.tile(OUTCOME, 2), np.tile(RISK, 2), None, mothers).low == pytest.approx(
        once.low
    )


def test_true_risks_lie_on_the_diagonal_in_a_case_control_sample():
    sampled = (OUTCOME == 1) | (np.arange(len(RISK)) % 8 == 0)
    groups = calibration_groups(OUTCOME[sampled], RISK[sampled], OUTCOME.mean())
    assert groups.observed == pytest.approx(groups.predicted, rel=0.2)
