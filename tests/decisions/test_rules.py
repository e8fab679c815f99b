import numpy as np
import pytest

from gravida.decisions.operating_point import cost_ratio, threshold_shift
from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.metrics.discrimination import roc_curve

# Twenty unaffected women at 1% to 20%, and four affected ones.
OUTCOME = np.array([0.0] * 20 + [1.0] * 4)
CURVE = roc_curve(OUTCOME, np.append(np.arange(1, 21) / 100, [0.055, 0.155, 0.3, 0.4]))


def test_the_default_flags_a_tenth_of_unaffected_women():
    assert Rule().threshold(CURVE) == 0.19


def test_a_fixed_sensitivity_is_reached_with_the_fewest_flags():
    assert Rule("sensitivity", 0.75).threshold(CURVE) == 0.155


def test_tied_youden_cuts_go_to_the_lower():
    curve = roc_curve(np.array([0.0, 0, 1, 1]), np.array([0.1, 0.5, 0.5, 0.9]))
    assert Rule("youden").threshold(curve) == 0.5


@pytest.mark.parametrize("rule", [Rule(), Rule("youden")])
def test_a_constant_risk_flags_nobody_at_a_finite_threshold(rule):
    assert 0.2 < rule.threshold(roc_curve(OUTCOME, np.full(24, 0.2))) < 0.2001


def test_a_thresholds_other_names():
    assert cost_ratio(0.1) == pytest.approx(9)
    assert threshold_shift(0.1) == pytest.approx(0.4)


def test_a_percentage_for_a_share_is_refused():
    with pytest.raises(InputError, match="between 0 and 1"):
        Rule("risk", 10)


def test_a_common_highest_risk_is_flagged_rather_than_nobody():
    assert Rule().threshold(roc_curve(OUTCOME, np.where(np.arange(24) > 14, 0.3, 0.05))) == 0.3
