import numpy as np
import pytest
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score
from statsmodels.api import Logit, add_constant

from gravida.metrics.bootstrap import SortedWomen, bootstrap, draw_counts
from gravida.metrics.calibration import calibration, log_odds
from gravida.metrics.discrimination import auroc_interval, average_precision
from tests.invented import planted

COHORT, RISK = planted(1500)
OUTCOME = COHORT.outcome


def test_each_resample_agrees_with_scikit_learn_despite_ties():
    order = np.argsort(-RISK)
    outcome, risk = OUTCOME[order], RISK[order].round(1)
    [counts] = draw_counts(1500, 5, np.random.default_rng(0))
    assert (counts.sum(axis=1) == 1500).all()
    measures = (roc_auc_score, average_precision_score, brier_score_loss)
    expected = [[measure(outcome, risk, sample_weight=row) for row in counts] for measure in measures]
    assert SortedWomen(outcome, risk, None, True).measure(counts)[:3] == pytest.approx(np.array(expected))


def test_intervals_agree_with_delongs_and_walds():
    found, delong = bootstrap(OUTCOME, RISK), auroc_interval(OUTCOME, RISK)
    assert [found.auroc.low, found.auroc.high] == pytest.approx([delong.low, delong.high], abs=0.004)
    wald = Logit(OUTCOME, add_constant(log_odds(RISK))).fit(disp=0).conf_int()[1]
    assert [found.slope.low, found.slope.high] == pytest.approx(wald, abs=0.03)


def test_repeats_narrow_nothing():
    once, often = (bootstrap(OUTCOME, np.tile(RISK, (repeats, 1))).brier for repeats in (1, 20))
    assert often.high - often.low == pytest.approx(once.high - once.low, rel=0.05)


def test_a_prevalence_weights_the_women():
    weights = np.where(OUTCOME, 0.02 / OUTCOME.mean(), 0.98 / (1 - OUTCOME.mean()))
    expected = average_precision_score(OUTCOME, RISK, sample_weight=weights)
    found = bootstrap(OUTCOME, RISK, 0.02, resamples=50)
    assert found.average_precision.value == pytest.approx(expected)
    assert average_precision(OUTCOME, RISK, 0.02) == pytest.approx(expected)
    assert found.intercept.value == pytest.approx(calibration(OUTCOME, RISK, 0.02).intercept)


def test_two_events_and_one_risk_for_all():
    found = bootstrap(1.0 * (np.arange(50) < 2), np.full(50, 0.1))
    assert (found.auroc.low, found.auroc.high) == (0.5, 0.5)
    assert np.isnan(found.slope.value)


@pytest.mark.parametrize(("base", "prevalence"), [(-2.0, None), (-6.0, None), (-1.0, 0.02)])
def test_drawing_many_women_by_bands_gives_the_intervals_of_drawing_each(base, prevalence):
    cohort, risk = planted(12_000, base=base)
    banded = bootstrap(cohort.outcome, risk, prevalence)
    singly = bootstrap(cohort.outcome, risk, prevalence, mothers=np.arange(12_000))
    for name, exact in vars(singly).items():
        found = getattr(banded, name)
        assert found.value == exact.value
        # Two runs of 2,000 resamples differ by about 2% of the width.
        within = 0.08 * (exact.high - exact.low)
        assert (found.low, found.high) == pytest.approx((exact.low, exact.high), abs=within)
