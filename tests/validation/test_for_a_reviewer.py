import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import gravida
from gravida.metrics.intervals import paired_difference
from gravida.models.effects import effects
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.validation import optimism
from gravida.validation.subgroups import subgroup_rates
from tests.benchmarks.missing_at_random import on_noise
from tests.invented import planted, u_shaped


@pytest.fixture(scope="module")
def analysis():
    return gravida.validate(planted(1500)[0], "logistic", gravida.CrossValidation(3, 1), bootstrap=10)


def test_the_bootstrap_takes_noise_back_towards_a_half():
    found = on_noise("logistic", 20, 5)
    assert found["apparent"] > 0.57
    assert found["corrected"] == pytest.approx(0.5, abs=0.05)
    assert found["Harrell"] < found["apparent"] - 0.04


def test_each_resample_is_tuned_anew_and_keeps_a_womans_copies_together(analysis, monkeypatch):
    seen = []
    monkeypatch.setattr(optimism, "fit", lambda *given: seen.append(given) or fit(*given))
    analysis["logistic"].optimism(2)
    for sample, recipe in seen:
        assert recipe.tuned is None
        assert sample.distinct_mothers == sample.values["a"].nunique() == pytest.approx(0.632 * 1500, abs=50)
    assert len(seen) == 2


def test_importance_has_intervals_that_tell_the_planted_from_the_useless(analysis):
    falls = analysis.importance()
    assert (falls["low"] > 0).to_dict() == {"a": True, "b": True, "c": False, "clinic": False}


def test_an_effect_follows_the_true_curve_for_a_model_with_no_equation():
    cohort, _ = u_shaped(3000)
    effect = effects(fit(cohort.only("01"), Recipe("graph")))[0]
    truth = [expit(-3.6 + 0.8 * value**2 + 0.3 * cohort.values["1"]).mean() for value in effect.values]
    assert np.abs(effect.risk - truth).mean() < 0.03


def test_a_paired_difference_has_agresti_and_mins_interval_and_counts_a_mother_once():
    first, second = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [30, 15, 5, 50], axis=1).astype(bool)
    b, c, n = 15.5, 5.5, 102
    margin = 1.959964 * np.sqrt(b + c - (b - c) ** 2 / n) / n
    found = paired_difference(np.tile(first, (3, 1)), second)
    assert [*vars(found).values()] == pytest.approx([0.1, (b - c) / n - margin, (b - c) / n + margin])
    copied = paired_difference(first.repeat(4), second.repeat(4), np.arange(100).repeat(4))
    assert copied.high - copied.low == pytest.approx(2 * margin, rel=0.02)


def test_each_subgroup_has_the_rates_of_its_own_women(analysis):
    model, cohort = analysis["logistic"], analysis.cohort
    women = pd.DataFrame({"flagged": model.held_out.risk[0] >= 0.2, "ill": cohort.outcome})
    expected = women.groupby([cohort.values["clinic"], "ill"])["flagged"].mean().unstack()
    found = subgroup_rates(model.held_out, gravida.Rule("risk", 0.2), cohort.values["clinic"], cohort)
    assert np.array([[1 - r.specificity.value, r.sensitivity.value] for r in found]) == pytest.approx(
        expected.to_numpy()
    )


def test_a_notebook_has_it_all(analysis):
    assert analysis.summary()["auroc_corrected"]["logistic"] == pytest.approx(
        analysis["logistic"].held_out.auroc.value, abs=0.02
    )
    ratio = analysis.odds_ratios().loc["a"]
    assert ratio["low"] < np.exp(1.2) < ratio["high"]
    assert all(analysis.plot(name).data for name in analysis.own_figures)
    with pytest.raises(gravida.InputError):
        gravida.validate(analysis.cohort, bootstrap=-1)
