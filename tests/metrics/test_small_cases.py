import numpy as np
import pytest
from sklearn import metrics

from gravida.metrics.calibration import calibration
from gravida.metrics.confusion import count_flags
from gravida.metrics.discrimination import CURVE_POINTS, auroc, average_precision, roc_curve

OUTCOME = np.array([0.0, 0, 1, 1])


def test_a_tie_counts_half():
    assert auroc(OUTCOME, np.array([0.1, 0.5, 0.5, 0.9])) == 0.875


def test_a_backwards_score_is_not_turned_round():
    assert auroc(OUTCOME, np.array([0.9, 0.8, 0.2, 0.1])) == 0


def test_flagging_nobody_has_no_predictive_value():
    counts = count_flags(OUTCOME, np.zeros(4, dtype=bool))
    assert np.isnan(counts.ppv)
    assert counts.npv == 0.5


@pytest.mark.parametrize("risk", [[0.1, 0.2, 0.8, 0.9], [0.3, 0.3, 0.3, 0.3]])
def test_separating_or_constant_risks_have_no_slope(risk):
    assert np.isnan(calibration(OUTCOME, np.array(risk)).slope)


def test_a_long_curve_is_thinned_and_keeps_its_area_and_ends():
    rng = np.random.default_rng(0)
    risk = rng.beta(1, 30, 50_000)
    outcome = (rng.random(len(risk)) < risk).astype(float)
    curve = roc_curve(outcome, risk)
    assert len(curve.thresholds) <= CURVE_POINTS + 1
    assert np.isfinite(curve.thresholds).all()
    assert curve.counts.flagged_share[[0, -1]].tolist() == [1, 0]
    area = -np.trapezoid(curve.counts.sensitivity, curve.counts.false_positive_rate)
    assert area == pytest.approx(metrics.roc_auc_score(outcome, risk), abs=1e-4)


def test_the_papers_measures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    score = rng.random(300).round(1)
    outcome, flagged = (rng.random(300) < score / 3).astype(float), score > 0.6
    counts = count_flags(outcome, flagged)
    specificity, sensitivity = metrics.recall_score(outcome, flagged, average=None)
    assert counts.accuracy == pytest.approx(metrics.accuracy_score(outcome, flagged))
    assert counts.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(outcome, flagged))
    assert counts.f1 == pytest.approx(metrics.f1_score(outcome, flagged))
    assert counts.mcc == pytest.approx(metrics.matthews_corrcoef(outcome, flagged))
    assert counts.g_mean == pytest.approx(np.sqrt(sensitivity * specificity))
    assert counts.weighted_accuracy(0.7) == pytest.approx(0.7 * sensitivity + 0.3 * specificity)
    assert average_precision(outcome, score) == pytest.approx(metrics.average_precision_score(outcome, score))
