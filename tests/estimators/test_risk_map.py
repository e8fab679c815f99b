import numpy as np
import pytest
from scipy.special import expit

from gravida.estimators.risk_map import fit_risk_map

RNG = np.random.default_rng(0)
TRUE_LOG_ODDS = RNG.normal(-3, 1, 100_000)
OUTCOME = (RNG.random(100_000) < expit(TRUE_LOG_ODDS)).astype(float)


def test_recovers_the_true_risk_from_a_shifted_and_stretched_score():
    score = 40 * TRUE_LOG_ODDS + 7
    assert np.abs(fit_risk_map(OUTCOME, score)(score) - expit(TRUE_LOG_ODDS)).mean() < 0.002


def test_a_backwards_score_gets_the_cohorts_risk_and_keeps_its_order():
    risk = fit_risk_map(OUTCOME, -TRUE_LOG_ODDS)(np.array([2.0, 4.0]))
    assert risk == pytest.approx(OUTCOME.mean(), rel=0.05)
    assert risk[0] < risk[1]


def test_separation_gives_no_certainty():
    score = np.arange(20.0)
    assert fit_risk_map((score > 14).astype(float), score)(score).min() > 0.001
