import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from gravida.cohorts.examples import EXAMPLES
from tests.cli.commands import gravida
from tests.metrics.test_against_r import EXPECTED, REFERENCE


@pytest.fixture
def evaluate(tmp_path):
    def run(columns, *options, outcome="outcome"):
        pd.DataFrame(columns).to_csv(tmp_path / "women.csv", index=False)
        result = gravida("evaluate", tmp_path / "women.csv", "--outcome", outcome, *options, "--json")
        return json.loads(result.out) if result.code == 0 else result.err

    return run


def test_it_agrees_with_r(evaluate):
    ours = evaluate(
        pd.read_csv(REFERENCE / "predictions.csv"), "--risk", "risk_a", "risk_b", "--threshold", 0.05
    )
    for key, expected in EXPECTED.items():
        found = {name: ours[key][name] for name in expected} if isinstance(expected, dict) else ours[key]
        assert found == pytest.approx(expected, abs=1e-6)


def test_the_same_risks_twice_do_not_differ(evaluate):
    risk = [0.1, 0.5, 0.5, 0.9]
    ours = evaluate({"outcome": [0, 0, 1, 1], "a": risk, "b": risk}, "--risk", "a", "b")
    assert (ours["a"]["auroc"], ours["delong_p"]) == (0.875, 1)


def test_risks_of_0_and_1_have_a_net_benefit(evaluate):
    ours = evaluate({"outcome": [0, 0, 1, 1], "a": [0, 0.2, 0.2, 1]}, "--risk", "a", "--threshold", 0.2)
    assert ours["a"]["net_benefit"] == pytest.approx(0.4375)


def test_a_prevalence_gives_a_case_control_sample_its_populations_figures(evaluate):
    rng = np.random.default_rng(0)
    risk = expit(rng.normal(-4, 1.2, 100_000))
    everyone = pd.DataFrame({"outcome": 1 * (rng.random(len(risk)) < risk), "a": risk})
    sample = everyone[(everyone["outcome"] == 1) | (rng.random(len(risk)) < 0.08)]
    options = ("--risk", "a", "--threshold", 0.05)
    truth = evaluate(everyone, *options)["a"]
    ours = evaluate(sample, *options, "--prevalence", everyone["outcome"].mean())["a"]
    for name in (
        "ppv",
        "npv",
        "net_benefit",
        "flagged_share",
        "observed_expected",
        "calibration_slope",
        "brier",
    ):
        assert ours[name] == pytest.approx(truth[name], rel=0.06), name
    assert ours["ppv_low"] < truth["ppv"] < ours["ppv_high"]


def test_a_markers_direction_is_declared_and_never_guessed(evaluate):
    women = {"outcome": [0, 0, 0, 1, 1, 1], "level": [40, 35, 22, 25, 15, None]}
    assert "not a risk from 0 to 1: row 2" in evaluate(women, "--risk", "level")
    assert evaluate(women, "--marker", "level", "lower")["level"]["auroc"] == pytest.approx(5 / 6)
    backwards = evaluate(women, "--marker", "level", "higher")
    assert backwards["level"]["auroc"] == pytest.approx(1 / 6)
    assert [finding["code"] for finding in backwards["findings"]] == ["comparator", "backwards"]
    assert "1 of the 6 women have no value" in backwards["findings"][0]["message"]


def test_a_guideline_runs_on_what_the_cohort_has_and_says_what_it_lacks(evaluate):
    women = EXAMPLES["opt-trial"].table().cells
    ours = evaluate(women, "--published", "acog", "competing_risks", outcome="Pre-eclampsia")
    known = women[women["Pre-eclampsia"] != ""]
    yes, number = known == "yes", known[["Age (years)", "BMI (kg/m²)"]].replace("", None).astype(float)
    moderate = 1 * yes["Black"] + (number["Age (years)"] >= 35) + (number["BMI (kg/m²)"] > 30)
    positive = yes["Chronic hypertension"] | yes["Diabetes"] | (moderate >= 2)
    assert ours["acog"]["tp"] == (positive & yes["Pre-eclampsia"]).sum()
    assert ours["acog"]["auroc"] == pytest.approx(roc_auc_score(yes["Pre-eclampsia"], positive))
    acog, competing = (finding["message"] for finding in ours["findings"])
    assert "count for nobody: Kidney disease" in acog
    assert "Height: 164 cm" in competing
    assert ours["competing_risks"]["auroc_low"] > 0.5
    assert ours["competing_risks"]["brier"] is None
