import numpy as np
import pytest
from scipy.special import expit, logit

from gravida.metrics.calibration_curve import calibration_curve
from tests.invented import planted


def test_the_curve_finds_a_known_bend():
    cohort, risk = planted(40_000)
    curve = calibration_curve(cohort.outcome, np.sqrt(risk))
    assert curve.observed == pytest.approx(curve.predicted**2, abs=0.025)


def test_the_band_holds_the_truth_about_95_times_in_100():
    held = []
    for seed in range(150):
        cohort, risk = planted(500, seed)
        curve = calibration_curve(cohort.outcome, risk)
        held.append((curve.low <= curve.predicted) & (curve.predicted <= curve.high))
    assert np.mean(held) == pytest.approx(0.95, abs=0.025)


def test_repeats_never_narrow_the_band():
    cohort, risk = planted(2000)
    once, often = (calibration_curve(cohort.outcome, np.tile(risk, (repeats, 1))) for repeats in (1, 20))
    middle = slice(15, 45)
    widths = [(logit(curve.high) - logit(curve.low))[middle] for curve in (once, often)]
    assert widths[1] == pytest.approx(widths[0], rel=0.03)


def test_a_case_control_sample_is_calibrated_at_its_populations_prevalence():
    errors = []
    for seed in range(20):
        cohort, risk = planted(60_000, seed, base=-3.5)
        kept = (cohort.outcome == 1) | (np.arange(60_000) % 15 == 0)
        curve = calibration_curve(cohort.outcome[kept], risk[kept], cohort.prevalence)
        errors.append(logit(curve.observed) - logit(curve.predicted))
    assert np.mean(errors, axis=0) == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("risk", [np.full(100, 0.2), expit(np.linspace(3, -3, 100))])
def test_no_curve_for_equal_risks_or_complete_separation(risk):
    assert calibration_curve(1.0 * (np.arange(100) < 20), risk) is None
