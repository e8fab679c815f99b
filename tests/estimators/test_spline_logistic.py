import numpy as np
import pytest
from scipy.interpolate import CubicSpline
from scipy.special import expit

from gravida.estimators.linear.spline_logistic import SplineLogistic

RNG = np.random.default_rng(0)
X = np.column_stack([RNG.normal(size=20_000), RNG.random(20_000) < 0.3])
U_SHAPED = expit(-3 + np.abs(X[:, 0]) ** 1.5 + X[:, 1])
MODEL = SplineLogistic(0.3).fit(X, 1.0 * (RNG.random(20_000) < U_SHAPED))


def log_odds(values):
    return MODEL.decision_function(np.column_stack([values, np.zeros(len(values))]))


def test_it_follows_a_u_shaped_risk():
    assert np.abs(expit(MODEL.decision_function(X)) - U_SHAPED).mean() < 0.012


def test_it_is_scipys_natural_spline_between_the_knots_and_straight_beyond():
    knots = MODEL.knots_[:, 0]
    natural = CubicSpline(knots, log_odds(knots), bc_type="natural")
    between = np.linspace(knots[0], knots[-1], 30)
    assert log_odds(between) == pytest.approx(natural(between))
    assert np.diff(log_odds(knots[-1] + np.arange(4))) == pytest.approx(float(natural(knots[-1], 1)))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_value_whose_cube_overflows_gets_no_score_and_does_not_stop_the_others():
    X = np.random.default_rng(0).normal(size=(200, 1))
    score = SplineLogistic().fit(X, X[:, 0] > 0).decision_function([[1e200], [1.0]])
    assert np.isnan(score).tolist() == [True, False]
