import numpy as np
import pytest
from scipy.stats import binomtest

from gravida.metrics.confusion import Confusion
from gravida.metrics.intervals import net_benefit_interval, rates


@pytest.mark.parametrize(("tp", "fp", "fn", "tn"), [(71, 544, 20, 865), (0, 3, 20, 80), (9, 0, 0, 1)])
def test_each_rate_has_scipys_wilson_interval(tp, fp, fn, tn):
    ours = vars(rates(Confusion(tp, fp, fn, tn)))
    parts = {"sensitivity": (tp, fn), "specificity": (tn, fp), "ppv": (tp, fp), "npv": (tn, fn)}
    for name, (right, wrong) in parts.items():
        expected = binomtest(right, right + wrong).proportion_ci(method="wilson")
        assert (ours[name].low, ours[name].high) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_nobody_flagged_has_no_predictive_value(prevalence):
    assert np.isnan(list(vars(rates(Confusion(0.0, 0.0, 10.0, 90.0), prevalence).ppv).values())).all()


def test_case_control_intervals_cover_the_populations_predictive_values():
    random, covered = np.random.default_rng(0), []
    ppv, npv = 0.02 * 0.7 / (0.02 * 0.7 + 0.98 * 0.1), 0.98 * 0.9 / (0.98 * 0.9 + 0.02 * 0.3)
    for tp, fp in random.binomial([60, 200], [0.7, 0.1], (1000, 2)):
        found = rates(Confusion(tp, fp, 60 - tp, 200 - fp), 0.02)
        covered.append([found.ppv.low <= ppv <= found.ppv.high, found.npv.low <= npv <= found.npv.high])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.025)


def test_net_benefits_interval_is_that_of_the_mean_of_each_womans_benefit():
    each = np.repeat([1, -0.25, 0, 0], [30, 120, 20, 830])
    margin = 1.959964 * each.std() / np.sqrt(len(each))
    found = net_benefit_interval(Confusion(30, 120, 20, 830), 0.2)
    assert (found.low, found.value, found.high) == pytest.approx(each.mean() + margin * np.array([-1, 0, 1]))
