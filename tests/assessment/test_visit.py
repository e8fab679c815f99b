from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from gravida import CrossValidation, Exclusion, Recipe, Rule, make_cohort, read_table, score, validate
from gravida.assessment.from_visit import extra_variables, measures_needed
from gravida.assessment.reasons import deciding_gaps, reasons
from gravida.assessment.uncertainty import jackknife
from gravida.assessment.visit import assess_locally, assess_visit
from gravida.clinical.form import form_table, read_visit
from gravida.cohorts.examples import EXAMPLES
from gravida.models.fitting import fit
from gravida.reporting.clinic.visit_pages import visit_pages
from gravida.reporting.clinic.visit_wording import visit_words
from gravida.reporting.templates import render
from gravida.storage.saved.files import open_analysis, to_bytes
from tests.clinical.lists import scored_list
from tests.clinical.test_screening import LOW_RISK, woman
from tests.invented import planted
from tests.matching.women import read_woman, read_women


def answers_from(answers, variables):
    return read_women(form_table(answers), variables, ask=False).values.iloc[0].to_dict()


def result_words(validated, answers, others=None):
    local = assess_locally(validated, form_table(answers, others=others), None)
    return visit_words(assess_visit(read_visit(answers)), [local])


def test_the_form_feeds_a_model_in_the_models_own_units():
    table = read_table(
        pd.DataFrame({"Weight (lb)": [120, 150], "Hb (g/L)": [118, 125], "Diabetes": ["no", "yes"]})
    )
    hers = {"weight": "68", "haemoglobin": "11,8", "diabetes": "type 2"}
    expected = {"Weight (lb)": 68 / 0.45359237, "Hb (g/L)": 118, "Diabetes": 1}
    assert answers_from(hers, table.variables) == pytest.approx(expected)


def test_it_asks_for_a_weight_before_pregnancy_and_works_out_that_bmi():
    cohort = EXAMPLES["hypertension"].cohort()
    assert {"weight_before", "systolic_earlier"} <= set(measures_needed(cohort))
    assert not {"bmi", "bmi_before"} & set(measures_needed(cohort))
    hers = answers_from({"height": 160, "weight_before": 64, "parity": 0}, cohort.variables)
    assert (hers["BMI before pregnancy (kg/m²)"], hers["Previous pre-eclampsia"]) == (25, 0)


@pytest.mark.parametrize("kind", ["logistic", "graph"])
def test_the_planted_causes_are_her_reasons(kind):
    cohort, _ = planted(1000)
    hers = cohort.values.iloc[[0]].assign(a=1.5, b=-1.5, c=0.3)
    raised, lowered, *_ = reasons(fit(cohort, Recipe(kind)), hers)
    assert (raised.variable.name, lowered.variable.name) == ("a", "b")
    assert raised.ratio > 1.5 > 0.7 > lowered.ratio


@pytest.mark.parametrize("kind", ["logistic", "graph"])
def test_her_interval_covers_her_true_risk(kind):
    covered, widths = [], []
    for seed in range(15):
        refits, (new, true_risk) = jackknife(fit(planted(400, seed)[0], Recipe(kind))), planted(8, 100 + seed)
        for row, truth in enumerate(true_risk):
            interval = refits.interval(new.values.iloc[[row]])
            covered.append(interval.low <= truth <= interval.high)
            widths.append(interval.high / interval.low)
    assert np.mean(covered) >= 0.9
    assert np.median(widths) < 8


def test_the_note_keeps_the_order_and_a_low_risk_never_overrules():
    rng = np.random.default_rng(0)
    age, marked = rng.normal(30, 5, 500).round(), "<b>Late</b> loss"
    table = read_table(
        pd.DataFrame({"Age (years)": age, marked: 1 * (rng.random(500) < expit(age / 4 - 10))})
    )
    cohort = make_cohort(table, marked, ["Age (years)"])
    validated = validate(cohort, ["logistic"], CrossValidation(repeats=1))["logistic"]
    hers = LOW_RISK | {"age": 22, "haemoglobin": 6.5, "kidney_disease": "yes", "sister_had_preeclampsia": ""}
    words = result_words(validated, hers)
    pages = visit_pages(words)
    parts = ("ALERT: Severe anaemia", "before 37 weeks", marked, "Aspirin", "Glucose", "Decision")
    assert list(map(pages["note"].index, parts)) == sorted(map(pages["note"].index, parts))
    assert pages["result"].count("the alert above stands") == 3
    assert "A sister had pre-eclampsia" in words.unknown
    assert not [page for page in ("result", "record", "handout") if "<b>Late" in pages[page]]


def test_a_woman_whom_the_cohort_left_out_gets_no_estimate_from_its_saved_model():
    example = EXAMPLES["opt-trial"]
    table, left_out = example.table(), [Exclusion("Chronic hypertension", "is", "yes")]
    cohort = make_cohort(table, example.outcome, ["Age (years)"], exclusions=left_out)
    fitted = validate(cohort, ["logistic"], CrossValidation(5, 1))["logistic"]
    model = open_analysis(to_bytes(fitted)).model()

    def card(answer):
        hers = {"age": "30", "chronic_hypertension": answer}
        return result_words(model, hers).local[0]

    assert card("yes").risk is None
    assert "left out of this model (Chronic hypertension)" in card("yes").lines[0]
    assert card("no").risk == card(None).risk > 0
    assert "Chronic hypertension" in card(None).warning
    assert "Chronic hypertension" not in card("no").warning
    listed = read_table(pd.DataFrame({"Age (years)": [30, 31], "Chronic hypertension": ["yes", "no"]}))
    assert score(model, listed)["risk"].isna().tolist() == [True, False]


def test_two_exclusions_by_one_known_variable_still_get_its_box():
    cohort, name = EXAMPLES["hypertension"], "Weight before pregnancy (kg)"
    limits = [Exclusion(name, "above", "90"), Exclusion(name, "below", "42")]
    cohort = make_cohort(cohort.table(), cohort.outcome, ["Age (years)"], exclusions=limits)
    assert "weight_before" in measures_needed(cohort)


def test_a_reason_is_in_the_forms_unit_whatever_that_of_the_models_file():
    rng = np.random.default_rng(0)
    pounds = rng.normal(150, 20, 601).round()
    women = pd.DataFrame({"Weight (lb)": pounds, "ill": 1 * (rng.random(601) < expit(pounds / 15 - 12))})
    cohort = make_cohort(read_table(women), "ill", ["Weight (lb)"])
    validated, hers = (
        validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"],
        LOW_RISK | {"weight": 85},
    )
    lines = result_words(validated, hers).local[0].lines
    assert lines[1].startswith("Raised by: Weight 85 kg (")
    assert f"a typical {round(np.median(pounds) * 0.45359237, 1):g})" in lines[1]


def test_stones_and_words_for_counts_are_read():
    hers = read_visit({"weight": "11 st 2", "fetuses": "Twins", "parity": "P1"})
    assert (hers["weight"][0], hers["fetuses"][0], hers["parity"][0]) == (
        pytest.approx(70.76, abs=0.01),
        2,
        1,
    )


def test_an_alert_shows_the_values_that_raised_it():
    alerts = words_for(
        systolic="150/95", haemoglobin="98 g/L", fasting_glucose="135 mg/dL", hba1c="5.9"
    ).alerts
    assert [alert.title for alert in alerts] == [
        "Raised blood pressure (150/95)",
        "Glucose in the diabetic range (fasting 135 mg/dL)",
        "Anaemia (Hb 98 g/L)",
    ]


def test_the_note_lists_both_columns_that_claim_one_measure():
    cohort, _ = planted(300)
    weights = [replace(variable, measure="weight", unit="kg") for variable in cohort.variables[:2]]
    cohort = replace(cohort, variables=tuple(weights), values=70 + 5 * cohort.values[["a", "b"]])
    validated = validate(cohort, ["logistic"], CrossValidation(repeats=1))["logistic"]
    hers = LOW_RISK
    words = result_words(validated, hers, {"a": "68", "b": "72"})
    assert {"a: 68", "b: 72"} <= set(words.given)


def words_for(**answers):
    return visit_words(assess_visit(read_visit(answers)))


@pytest.mark.parametrize("systolic", ["150/95", "170/95"])
@pytest.mark.parametrize(
    ("gestation", "known", "reading"),
    [
        ("19+6", "no", "this is chronic"),
        ("19+6", "yes", "known hypertension"),
        ("20+0", "yes", "pre-eclampsia"),
    ],
)
def test_a_raised_pressure_is_read_by_her_gestation_and_history(systolic, gestation, known, reading):
    words = words_for(systolic=systolic, gestation=gestation, chronic_hypertension=known)
    (alert,) = words.alerts
    assert reading in alert.meaning
    assert ("chronic" in alert.meaning) == (known == "no")
    assert ("early pregnancy" in render("visit_note.txt", words=words)) == (gestation == "20+0")


def test_a_pressure_typed_whole_is_split_unless_it_contradicts_the_other_box():
    hers = read_visit({"systolic": "150 / 95 mmHg", "diastolic": ""})
    assert (hers["systolic"][0], hers["diastolic"][0], hers.is_faulty(*hers.faults)[0]) == (150, 95, False)
    clashing = read_visit({"systolic": "170/115", "diastolic": "80"})
    assert "clear one" in clashing.faults["diastolic"][0]
    assert assess_visit(clashing).alerts[0].code == "severe_hypertension"


def test_a_marker_given_in_one_form_is_not_listed_as_unknown_in_the_other():
    blank = dict.fromkeys(("map_mom", "uterine_pi_mom", "plgf", "plgf_analyser", "hba1c"), "")
    words = words_for(systolic="120/80", uterine_pi="2.1", plgf_mom="0.5", **blank)
    assert words.unknown == ("HbA1c",)


@pytest.mark.parametrize(("weight", "queried"), [("62 lb", True), ("62", False), ("150", True)])
def test_an_unlikely_bmi_is_queried(weight, queried):
    assert bool(words_for(height="165", weight=weight).queries) == queried


def test_a_woman_who_has_given_birth_has_been_pregnant():
    variables = EXAMPLES["opt-trial"].cohort().variables
    answers = [answers_from({"parity": n}, variables)["Previous pregnancy"] for n in (2, 0)]
    assert answers == pytest.approx([1, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("exclusion", "like_them", "unlike_them"),
    [
        (
            Exclusion("hbp_pre", "is", "yes"),
            ({"chronic_hypertension": "yes"}, {}),
            ({"chronic_hypertension": "no"}, {}),
        ),
        (Exclusion("plurality", "above", "1"), ({"fetuses": "2"}, {}), ({"fetuses": "1"}, {})),
        (Exclusion("Site", "is", "east"), ({}, {"Site": "east"}), ({}, {"Site": "west"})),
        (Exclusion("Lithium", "is", "yes"), ({}, {"Lithium": "yes"}), ({}, {"Lithium": "no"})),
    ],
)
def test_any_exclusion_turns_her_away_though_its_column_was_never_confirmed(
    exclusion, like_them, unlike_them
):
    rng = np.random.default_rng(0)
    columns = {name: rng.choice(["no", "yes"], 300, p=[0.8, 0.2]) for name in ("hbp_pre", "Lithium", "ill")}
    columns |= {"plurality": rng.choice([1, 1, 2], 300), "Site": rng.choice(["east", "west", "north"], 300)}
    table = read_table(pd.DataFrame(columns | {"Age (years)": rng.integers(20, 40, 300)}))
    cohort = make_cohort(table, "ill", ["Age (years)"], exclusions=[exclusion])
    model = open_analysis(to_bytes(validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"])).model()
    assert [variable.name for variable in extra_variables(model.model.cohort)] == list(like_them[1])
    for (form, others), scored in ((like_them, False), (unlike_them, True)):
        local = assess_locally(model, form_table({"age": "30", **form}, others=others), None)
        assert (local.assessment.risk is not None) == scored
        assert "exclusion_unknown" not in [note.code for note in local.assessment.notes]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_model_that_is_reassured_by_a_high_pressure_says_so(sign):
    rng = np.random.default_rng(0)
    systolic = rng.normal(115, 10, 800).round()
    ill = rng.random(800) < expit(sign * (systolic - 115) / 10 - 2)
    cohort = make_cohort(
        read_table(pd.DataFrame({"SBP (mmHg)": systolic, "ill": ill})), "ill", ["SBP (mmHg)"]
    )
    validated, hers = (
        validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"],
        LOW_RISK | {"systolic": 134},
    )
    card = result_words(validated, hers).local[0]
    assert ("what usually raises it: Systolic pressure" in card.warning) == (sign < 0)


def test_a_local_model_names_what_it_cannot_see_and_what_is_unusual():
    rng = np.random.default_rng(0)
    trait = rng.normal(size=800)
    women = pd.DataFrame(
        {"Age (years)": 30 + 4 * trait, "Height (cm)": 164 + 6 * trait + rng.normal(size=800)}
    )
    cohort = make_cohort(read_table(women.assign(ill=rng.random(800) < 0.2)), "ill", list(women))
    validated = validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"]

    def card(age=30, height=164, **changes):
        hers = LOW_RISK | {"age": age, "height": height, **changes}
        return result_words(validated, hers).local[0]

    assert "high risk: Previous pre-eclampsia." in card(parity=1, previous_preeclampsia="yes").warning
    assert "does not weigh" not in card().warning
    listed = read_table(b"Age (years),Height (cm),parity,previous PE\n30,164,2,yes\n30,164,1,no\n")
    assert ["does not weigh" in note for note in scored_list(validated, listed).everyone["Note"]] == [
        True,
        False,
    ]
    assert card(age=40, height=153).lines[0].endswith("Most unusual: Age.")
    assert card(age=37, height=153).lines[0].endswith("only in combination.")


def test_the_commonest_level_is_a_reason_too():
    rng = np.random.default_rng(0)
    interval = rng.choice(["first", "short", "long"], 4000, p=[0.4, 0.3, 0.3])
    women = pd.DataFrame({"gap": interval, "ill": rng.random(4000) < np.where(interval == "first", 0.3, 0.1)})
    cohort = make_cohort(read_table(women), "ill", ["gap"])
    [reason] = reasons(
        fit(cohort, Recipe("logistic")), cohort.values[cohort.values["gap"] == "first"].head(1)
    )
    assert reason.ratio == pytest.approx(0.3 / (0.4 * 0.3 + 0.6 * 0.1), rel=0.1)


def test_a_gap_on_which_her_flag_turns_is_named():
    rng = np.random.default_rng(0)
    kidney, ivf = rng.random((2, 2000)) < 0.3
    women = pd.DataFrame({"Age (years)": rng.normal(30, 4, 2000), "Kidney disease": kidney, "IVF": ivf})
    women["ill"] = rng.random(2000) < 0.05 + 0.3 * kidney
    cohort = make_cohort(read_table(women), "ill", list(women)[:3])
    validated = validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"].with_rule(Rule("risk", 0.2))
    deciding = [
        assess_locally(validated, form_table(LOW_RISK | {key: ""}), None).deciding
        for key in ("kidney_disease", "ivf")
    ]
    assert [[variable.name for variable in found] for found in deciding] == [["Kidney disease"], []]


def test_a_measurement_or_a_category_can_be_the_gap_that_decides():
    rng = np.random.default_rng(0)
    women = pd.DataFrame({"x": rng.normal(size=3000), "noise": rng.normal(size=3000)})
    women["clinic"] = rng.choice(["east", "west", "north"], 3000)
    women["ill"] = rng.random(3000) < 0.25 + 0.1 * women["x"].clip(-2, 2) + 0.3 * (women["clinic"] == "west")
    model = fit(make_cohort(read_table(women), "ill", list(women)[:3]), Recipe("logistic"))
    hers = {"x": 0, "noise": 0, "clinic": "east"}
    for name, decides in {"x": True, "clinic": True, "noise": False}.items():
        values = read_woman(hers | {name: None}, model.cohort.variables).values
        assert bool(deciding_gaps(model, values, 0.33)) == decides


def test_the_likeliest_slip_is_named():
    hers = read_visit({"weight": "680", "haemoglobin": "118", "interval": "3 y"})
    assert hers.faults["weight"][0].endswith("a decimal point may be missing")
    assert hers.faults["haemoglobin"][0].endswith("g/L")
    assert hers["interval"][0] == 3


def test_a_checklist_that_does_not_count_her_raised_glucose_points_to_it():
    cards = [visit_words(assess_visit(woman(fasting_glucose=value))).checklists[2] for value in (5.5, 5.6)]
    assert ["fasting glucose" in card.lines[-1] for card in cards] == [False, True]


def test_a_risk_that_points_to_aspirin_brings_its_cautions_though_no_checklist_is_met():
    raised, usual = (
        visit_words(assess_visit(woman(parity=0, systolic=pressure, diastolic="")))
        for pressure in ("150/98", "105/60")
    )
    assert "Criteria met" not in [card.answer for card in raised.checklists]
    assert (len(raised.cautions), len(usual.cautions)) == (1, 0)
