from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from gravida.cohorts.building import make_cohort
from gravida.cohorts.findings import cohort_findings
from gravida.cohorts.simulated import hypertension
from gravida.cohorts.simulated.registry import simulate
from gravida.decisions.rules import Rule
from gravida.metrics.discrimination import auroc_interval
from gravida.models import catalogue
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.models.splits import CentreSplit, CrossValidation, DateSplit
from gravida.reading.table import read_table
from gravida.reporting.models.model_wording import describe_held_out
from gravida.validation.analysis import validate
from gravida.validation.findings import analysis_findings
from gravida.validation.screeners import given_predictions
from tests.invented import cohort_of, planted

ONCE = CrossValidation(repeats=1)
PAPERS_FORM = Recipe(
    "graph", tuned={"neighbours": 20, "width": 0.3, "smoothing": 10, "readout": "difference"}
)


def simulated(rows, seed):
    simulation = simulate("hypertension", rows, seed)
    cohort = make_cohort(read_table(simulation.women), hypertension.OUTCOME, hypertension.SELECTED)
    return cohort, simulation.true_risk


@pytest.mark.parametrize("recipe", [Recipe("graph"), PAPERS_FORM, Recipe("logistic")], ids=str)
def test_fresh_women_are_flagged_and_scored_as_in_validation(recipe):
    """One cohort's threshold has a sampling error of about a point, so three cohorts are averaged."""
    fresh, _ = simulated(3000, seed=99)
    figures = []
    for seed in range(3):
        validated = validate(simulated(900, seed)[0], [recipe], ONCE)[recipe.kind]
        point, risk = validated.operating_point, validated.model.predict(fresh.values).risk
        in_validation = (point.counts.flagged_share, validated.held_out.risk.mean())
        figures.append([in_validation, ((risk >= point.threshold).mean(), risk.mean())])
    (share, mean_risk), (fresh_share, fresh_mean_risk) = np.mean(figures, axis=0)
    assert fresh_share == pytest.approx(share, abs=0.02)
    assert fresh_mean_risk == pytest.approx(mean_risk, rel=0.1)


@pytest.mark.parametrize("kind", ["graph", "logistic"])
def test_women_who_share_all_their_values_are_flagged_all_or_none(kind):
    rng = np.random.default_rng(0)
    factors = rng.choice(3, 2000, p=[0.7, 0.25, 0.05]).astype(float)
    cohort = cohort_of({"factors": factors}, rng.random(2000) < 0.03 * 3**factors)
    validated = validate(cohort, [kind], ONCE)[kind]
    flagged = validated.model.predict(cohort.values).risk >= validated.operating_point.threshold
    assert (flagged == (factors == 2)).all()
    assert validated.operating_point.counts.flagged_share == pytest.approx(flagged.mean())


def test_a_held_out_womans_outcome_never_reaches_her_risk_or_threshold():
    cohort = replace(planted(400)[0], dates=np.arange(400.0))
    flipped = replace(cohort, outcome=np.where(cohort.dates >= 280, 1 - cohort.outcome, cohort.outcome))
    first, second = (validate(women, split=DateSplit()) for women in (cohort, flipped))
    for kind in first.models:
        assert (first[kind].held_out.risk == second[kind].held_out.risk).all()
        assert len({a[kind].operating_point.counts.flagged_share for a in (first, second)}) == 1


def test_youdens_cut_finds_nothing_in_noise():
    """Scored on the women who chose it, the cut would show a gain of about 0.15."""
    noises = (planted(300, seed, effect=0)[0] for seed in range(20))
    models = (validate(noise, ["logistic"], ONCE)["logistic"].with_rule(Rule("youden")) for noise in noises)
    assert np.mean([model.operating_point.counts.youden_j for model in models]) == pytest.approx(0, abs=0.05)


def test_unknown_outcomes_are_not_counted_as_healthy():
    cohort, true_risk = planted(1000, unknown=0.5)
    for validated in validate(cohort, split=ONCE).models.values():
        assert len(validated.held_out.outcome) == 1000 - cohort.unknown_outcomes
        assert validated.cohort_risk.mean() == pytest.approx(true_risk.mean(), abs=0.035)


def test_a_woman_unlike_anyone_is_counted_and_not_dropped():
    cohort, _ = planted(300)
    cohort.values.loc[0, "c"] = 40
    for validated in validate(cohort, split=ONCE).models.values():
        assert validated.held_out.unlike[0, 0]
        assert validated.operating_point.counts.women == 300


def test_one_models_failure_costs_no_other_and_quotes_no_value(monkeypatch):
    monkeypatch.setitem(
        catalogue.CATALOGUE,
        "graph",
        replace(catalogue.CATALOGUE["graph"], estimator="builtins:float", fixed={"Jane": 1}),
    )
    analysis = validate(planted(300)[0], split=ONCE)
    assert list(analysis.models) == ["logistic"]
    [finding] = analysis_findings(analysis)
    assert finding.code == "model_failed"
    assert "Jane" not in finding.message


def test_one_slip_of_the_finger_does_not_flatten_a_model():
    cohort, (new, _) = planted(1500)[0], planted(500, seed=1)
    slipped = replace(
        cohort, values=cohort.values.assign(a=cohort.values["a"].mask(cohort.values.index == 7, 1000))
    )
    clean, after = (fit(women, Recipe("logistic")).predict(new.values).risk for women in (cohort, slipped))
    assert np.abs(after - clean).mean() < 0.01
    assert [finding.code for finding in cohort_findings(slipped)] == ["far_values"]


def test_centres_with_different_event_rates_do_not_bias_the_auroc():
    rng = np.random.default_rng(0)
    centre, x = rng.integers(3, size=6000), rng.normal(size=6000)
    outcome = rng.random(6000) < expit(0.6 * x + np.array([-4, -2.5, -0.5])[centre])
    cohort = cohort_of({"x": x}, outcome, centres=pd.Categorical(centre.astype(str)))
    within = [roc_auc_score(outcome[centre == c], x[centre == c]) for c in range(3)]
    held_out = validate(cohort, ["logistic"], CentreSplit())["logistic"].held_out
    assert held_out.auroc.value == pytest.approx(
        np.average(within, weights=np.bincount(centre, outcome)), abs=0.002
    )


def centres_with_a_tied_score(seed, women=900):
    rng = np.random.default_rng(seed)
    centre = rng.integers(3, size=women)
    score = 1.0 * (rng.random(women) < np.array([0.03, 0.1, 0.5])[centre])
    return 1.0 * (rng.random(women) < expit(score + np.array([-1, -2.5, -2])[centre])), score, centre


def test_a_rules_ties_do_not_move_its_auroc_within_centres():
    outcome, score, centre = centres_with_a_tied_score(0)
    within = [roc_auc_score(outcome[centre == c], score[centre == c]) for c in range(3)]
    expected = np.average(within, weights=np.bincount(centre, outcome))
    held_out = given_predictions(cohort_of({"x": score}, outcome), score, np.arange(900), "rule")
    held_out, rates = replace(held_out, centres=centre), np.linspace(0, 1, 2001)
    assert held_out.auroc.value == pytest.approx(expected)
    assert np.trapezoid(held_out.sensitivity_at(rates), rates) == pytest.approx(expected, abs=1e-3)


def test_the_interval_within_centres_matches_the_spread_over_samples():
    found = [auroc_interval(*centres_with_a_tied_score(seed)) for seed in range(400)]
    claimed = np.mean([(estimate.high - estimate.low) / 2 / 1.96 for estimate in found])
    assert claimed == pytest.approx(np.std([estimate.value for estimate in found]), rel=0.1)


def test_a_split_by_date_says_where_it_cut_and_when_risks_have_drifted():
    rng = np.random.default_rng(0)
    days, x = pd.date_range("2020-01-01", periods=1000).to_series(index=range(1000)), rng.normal(size=1000)
    women = pd.DataFrame({"x": x, "ill": rng.random(1000) < expit(x - 2.5 + 1.5 * (days >= days[700]))})
    women["Booked"] = days.dt.strftime("%Y-%m-%d")
    undated = women.head(10).assign(Booked="")
    cohort = make_cohort(
        read_table(pd.concat([women, undated], ignore_index=True)), "ill", ["x"], date="Booked"
    )
    analysis = validate(cohort, ["logistic"], DateSplit(0.3))
    assert "begins on 1 December 2021. Women with no date (10)" in describe_held_out(analysis["logistic"])
    assert [finding.code for finding in analysis_findings(analysis)] == ["miscalibrated"]
    assert analysis_findings(validate(cohort, ["logistic"])) == []


def test_a_forests_threshold_holds_its_false_positive_rate_in_new_women():
    rates = []
    for seed in range(4):
        cohort, new = (planted(women, seed + women, base=-2.3, effect=0.1)[0] for women in (660, 3000))
        model = fit(cohort, Recipe("forest"))
        flagged = model.predict(new.values).risk >= Rule().threshold(model.training_curve)
        rates.append(flagged[new.outcome == 0].mean())
    assert np.mean(rates) == pytest.approx(0.1, abs=0.03)


def test_a_target_that_tied_risks_cannot_meet_is_called_missed():
    rng = np.random.default_rng(0)
    marked = 1.0 * (rng.random(1000) < 0.4)
    cohort = cohort_of({"marked": marked, "x": rng.normal(size=1000)}, rng.random(1000) < 0.05 + 0.2 * marked)
    tied, smooth = (validate(c, ["logistic"])["logistic"] for c in (cohort.only(["marked"]), cohort))
    assert tied.operating_point.missed_target == pytest.approx(marked[cohort.outcome == 0].mean())
    assert smooth.operating_point.missed_target is None
