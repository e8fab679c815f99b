import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from gravida import EXAMPLES, ReadingChoices, evaluate, read_table, screen
from gravida.clinical.form import read_visit
from gravida.clinical.published.registry import MODELS
from gravida.metrics.discrimination import auroc
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from tests.real_cohorts import BIRTHS_2024, FIRST_BIRTHS, births_as_a_list

DIABETES, HYPERTENSION = MODELS["us-gestational-diabetes"], MODELS["us-gestational-hypertension"]
HER = {"age": "31", "height": "165", "weight": "70", "parity": "1", "fetuses": "1"}
REPEATED = ReadingChoices.from_json({"columns": {"Repeat BP": {"also": "systolic"}}})


def codes(model, **answers):
    risks = model.risks(read_visit(HER | answers))
    return not np.isnan(risks.risk[0]), {note.code for note in risks.notes.of(0)}


@pytest.mark.parametrize("source", [FIRST_BIRTHS, BIRTHS_2024], ids=lambda source: source[0])
def test_in_new_births_they_are_calibrated_and_rank_nearly_as_well_as_that_files_own_regression(source):
    risks = screen(births := births_as_a_list(source))
    for outcome in ("gestational_diabetes", "gestational_hypertension"):
        known = births.assign(risk=risks[f"{outcome}_risk"])[[outcome, "risk", "age", "bmi"]].dropna()
        affected, risk, *columns = known.to_numpy(float).T
        own = (
            LogisticRegression().fit(np.transpose(columns), affected).decision_function(np.transpose(columns))
        )
        assert len(risk) > 0.95 * len(births)
        assert auroc(affected, risk) > auroc(affected, own) - 0.01
        assert 0.8 < affected.sum() / risk.sum() < 1.25
    assert risks["gestational_diabetes_risk"][births["preexisting_diabetes"] == 1].isna().all()
    assert risks["gestational_hypertension_risk"][births["chronic_hypertension"] == 1].isna().all()


def test_the_shipped_network_is_what_a_fit_to_the_example_gives():
    cohort = EXAMPLES["us-births"].cohort()
    shipped = screen(EXAMPLES["us-births"].table())["gestational_diabetes_risk"].loc[cohort.values.index]
    fitted = fit(cohort, Recipe("graph", tuned=DIABETES.fitted.stored["tuned"])).predict(cohort.values).risk
    given = shipped.notna().to_numpy()
    assert given.mean() > 0.95
    assert shipped[given].to_numpy() == pytest.approx(fitted[given], abs=1e-6)


@pytest.mark.parametrize(
    ("model", "answers", "code"),
    [
        (DIABETES, {"previous_gdm": "yes"}, "not_for_her"),
        (DIABETES, {"diabetes": "type 2"}, "has_it_already"),
        (DIABETES, {"hba1c": "6.6"}, "under_alert"),
        (HYPERTENSION, {"previous_preeclampsia": "yes"}, "not_for_her"),
        (HYPERTENSION, {"previous_gestational_hypertension": "yes"}, "not_for_her"),
        (HYPERTENSION, {"kidney_disease": "yes"}, "not_for_her"),
        (HYPERTENSION, {"sle_or_aps": "yes"}, "not_for_her"),
        (HYPERTENSION, {"chronic_hypertension": "yes"}, "has_it_already"),
        (HYPERTENSION, {"systolic": "142", "diastolic": "85"}, "under_alert"),
        (HYPERTENSION, {"age": "54"}, "beyond_births"),
        (DIABETES, {"weight": ""}, "needs"),
    ],
)
def test_there_is_no_figure_where_a_birth_certificate_would_mislead(model, answers, code):
    assert codes(model)[0]
    assert codes(model, **answers) == (False, {code})


@pytest.mark.parametrize(
    ("model", "answers"),
    [
        (DIABETES, {"relative_with_diabetes": "yes"}),
        (DIABETES, {"ethnicity": "south asian"}),
        (DIABETES, {"fasting_glucose": "5.8"}),
        (HYPERTENSION, {"mother_had_preeclampsia": "yes"}),
    ],
)
def test_a_weaker_factor_keeps_the_figure_and_says_that_it_is_low(model, answers):
    given, said = codes(model, **answers)
    assert given
    assert said - codes(model)[1] == {"likely_higher"}


def test_an_alert_from_a_repeated_pressure_withholds_the_figure_too():
    women = pd.DataFrame({"age": 31, "bmi": 25, "BP": "118/70", "Repeat BP": ["120/72", "150/96"]})
    assert screen(read_table(women, choices=REPEATED))["gestational_hypertension_risk"].isna().tolist() == [
        False,
        True,
    ]


def test_the_women_most_like_her_are_like_her():
    similar = DIABETES.fitted.most_like(read_visit(HER | {"age": "38", "weight": "95"}))
    assert similar.values["age"].mean() == pytest.approx(38, abs=1)
    assert similar.values["bmi_before"].mean() == pytest.approx(95 / 1.65**2, abs=1)
    assert similar.outcome.mean() > DIABETES.fitted.usual_risk


def test_as_a_comparator_it_is_a_risk_only_of_its_own_outcome():
    births = births_as_a_list(BIRTHS_2024).head(2000)
    tested = evaluate(births, "gestational_diabetes", published=[DIABETES.name, HYPERTENSION.name])
    scales = {screener.name: screener.scale for screener in tested.evaluations}
    assert scales == {DIABETES.name: "risk", HYPERTENSION.name: "marker"}
