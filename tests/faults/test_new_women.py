"""No woman is scored from a value that is not hers."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import gravida
from gravida import CrossValidation, Exclusion, ReadingChoices, assess, make_cohort, read_table, score, screen
from gravida.assessment.visit import assess_locally
from gravida.clinical.form import form_table
from gravida.reading.questions import OpenQuestion
from tests.cli import commands
from tests.faults import FAULTS
from tests.invented import validate_externally
from tests.matching.answering import first_answers
from tests.shared_files import shared

SYSTOLIC = "Systolic (mmHg)"


def fitted(source, outcome, predictors, choices=None, **options):
    cohort = make_cohort(
        read_table(source, choices=choices or ReadingChoices()), outcome, predictors, **options
    )
    return gravida.validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"]


def reopened(model, folder):
    gravida.save(model, folder / "model.gravida")
    return gravida.open_analysis(folder / "model.gravida").model()


def question_of(use):
    with pytest.raises(OpenQuestion) as asked:
        use()
    return asked.value.question


def invented(women=400, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"Age (years)": rng.integers(18, 44, women), "cover": rng.choice(["private", "public"], women)}
    )
    frame["smokes"] = rng.integers(0, 2, women)
    return frame.assign(ill=1 * (rng.random(women) < 0.1 + 0.3 * (frame["cover"] == "private")))


def test_a_1_that_meant_no_is_not_read_as_yes(tmp_path):
    model = reopened(fitted(FAULTS / "labelled-codes.sav", "pe", ["age", "htn"]), tmp_path)
    no, yes = (assess(model, {"age": 30, "htn": answer}).risk for answer in ("no", "yes"))
    assert (no, yes) == pytest.approx((0.093, 0.425), abs=0.001)
    table, asked = first_answers(FAULTS / "labelled-codes-list.csv", lambda table: score(model, table))
    assert (asked, score(model, table)["risk"].iloc[0]) == (["htn"], no)
    assert score(model, pd.DataFrame({"age": 30, "htn": [1, 2]}))["risk"].tolist() == [no, yes]
    assert question_of(lambda: score(model, pd.DataFrame({"age": 30, "htn": [0, 1]}))).code == "codes"
    assert assess(model, {"age": 30, "htn": 1}).risk is None


def test_a_cohorts_own_recoding_does_not_turn_a_lists_yes_into_no():
    recoded = ReadingChoices().with_column("smokes", replacements={"1": "no", "2": "yes"})
    model = fitted(invented().assign(smokes=lambda women: women["smokes"] + 1), "ill", ["smokes"], recoded)
    assert question_of(lambda: score(model, pd.DataFrame({"smokes": [0, 1]}))).code == "codes"


def test_a_written_unit_is_not_dropped():
    model = fitted(FAULTS / "unit-dropped-cohort.csv", "PE", ["Weight"])
    question = question_of(lambda: score(model, read_table(FAULTS / "unit-dropped-list.csv")))
    assert (question.code, question.answers[0].value) == ("model_unit", "kg")
    table, _ = first_answers(FAULTS / "unit-dropped-list.csv", lambda table: score(model, table))
    in_kg = score(model, pd.DataFrame({"Weight": [105 * 0.45359237]}))
    pd.testing.assert_frame_equal(score(model, table).reset_index(drop=True), in_kg)
    assert assess(model, {"Weight": "105 lb"}).risk is None


@pytest.mark.parametrize("header", ["Height (cm)", "stature"])
def test_centimetres_are_not_scored_as_inches(header):
    births = pd.read_csv(
        shared("data/us_births_2022.csv.gz"), usecols=["mheight", "wt_pre", "hbp_gest"]
    ).dropna()
    first, second = births[:3000], births[3000:6000]
    model = fitted(first, "hbp_gest", ["mheight", "wt_pre"])
    metric = second.assign(mheight=second["mheight"] * 2.54).rename(columns={"mheight": header})
    matched = ReadingChoices().with_column(header, stands_for="mheight")
    answered, asked = first_answers(metric, lambda table: validate_externally(model, table), matched)
    assert set(asked) == {header}
    risks = [validate_externally(model, table).unadjusted_risk for table in (answered, read_table(second))]
    assert risks[0] == pytest.approx(risks[1])


def test_a_second_cohort_in_another_unit_than_its_header_says_is_asked_about():
    command = (
        "validate",
        FAULTS / "first.csv",
        "--outcome",
        "PE",
        "--predictors",
        SYSTOLIC,
        "--model",
        "logistic",
    )
    command += ("--json", "--second-cohort", FAULTS / "second-kpa.csv")
    refused = commands.gravida(*command)
    assert (refused.code, refused.out) == (2, "")
    assert f"--unit '{SYSTOLIC}' kPa" in refused.err
    result = json.loads(commands.gravida(*command, "--second-reading", f"--unit '{SYSTOLIC}' kPa").out)
    second = pd.read_csv(FAULTS / "second-kpa.csv")
    assert result["second_cohort"]["auroc"] == pytest.approx(
        roc_auc_score(second["PE"] == "yes", second[SYSTOLIC])
    )


def test_an_event_of_0_is_not_taken_for_a_no():
    model = fitted(FAULTS / "zero-is-event.csv", "PE", [SYSTOLIC], event="0")
    table, asked = first_answers(
        FAULTS / "second-yes-no.csv", lambda table: validate_externally(model, table)
    )
    assert asked == ["PE"]
    assert validate_externally(model, table).screener.held_out.auroc.value == pytest.approx(0.693, abs=0.001)


def test_levels_that_are_spelled_another_way_are_matched():
    model, second = fitted(invented(), "ill", ["Age (years)", "cover"]), invented(seed=1)
    respelled = second.replace("private", "Private insurance")
    table, asked = first_answers(respelled, lambda table: validate_externally(model, table))
    assert asked == ["cover"]
    matched, plain = (validate_externally(model, t) for t in (table, read_table(second)))
    assert (matched.unreadable, matched.unadjusted_risk.tolist()) == (0, plain.unadjusted_risk.tolist())


@pytest.mark.parametrize(
    "index",
    [pd.RangeIndex(6), pd.Index([*"fedcba"]), pd.Index([7, 7, 3, 3, 1, 0]), pd.Index([*"abcdef"], name="id")],
)
def test_a_result_keeps_its_data_frames_index(index):
    model = fitted(invented(), "ill", ["Age (years)", "cover"])
    women = pd.DataFrame({"Age (years)": [20, 25, None, 35, 40, 30], "cover": "private"}, index)
    women["BP"] = ["110/70", "175/115", None, "110/70", "110/70", "110/70"]
    women.iloc[2] = None
    own = [assess(model, hers).risk for hers in women.to_dict("records")]
    for given in (women, read_table(women)):
        risks = women.assign(risk=score(model, given)["risk"])["risk"]
        assert risks.tolist() == pytest.approx([risk or np.nan for risk in own], nan_ok=True)
        alerts = women.assign(alerts=screen(given)["alerts"])["alerts"]
        assert alerts.tolist() == ["", "severe_hypertension", "", "", "", ""]


def test_a_woman_whom_the_model_excludes_gets_no_estimate_however_she_is_scored():
    model = fitted(invented(), "ill", ["Age (years)"], exclusions=[Exclusion("cover", "is", "private")])
    for cover, scored in (("private", False), ("public", True)):
        hers = {"Age (years)": 30, "cover": cover}
        on_the_form = assess_locally(
            model, form_table({"age": "30"}, others={"cover": cover}), None
        ).assessment
        alone, listed = assess(model, hers), score(model, pd.DataFrame([hers])).iloc[0]
        assert alone.notes == on_the_form.notes
        assert (alone.risk, alone.note) == (on_the_form.risk, listed["note"])
        assert (alone.risk is not None, pd.notna(listed["risk"])) == (scored, scored)


def test_a_code_for_missing_stays_one_in_a_saved_model(tmp_path):
    women = invented().assign(visits=np.random.default_rng(1).choice([0, 1, 2, 3, 9], 400))
    model = fitted(
        women, "ill", ["Age (years)", "visits"], ReadingChoices().with_column("visits", missing=("9",))
    )
    blank = assess(model, {"Age (years)": 30}).risk
    for kept in (model, reopened(model, tmp_path)):
        assert assess(kept, {"Age (years)": 30, "visits": 9}).risk == blank
        assert score(kept, pd.DataFrame({"Age (years)": [30], "visits": [9]}))["risk"].tolist() == [blank]


def test_a_files_code_for_missing_does_not_reach_the_form():
    women = invented().assign(**{"Weight (kg)": np.random.default_rng(1).integers(50, 110, 400)})
    model = fitted(
        women, "ill", ["Weight (kg)"], ReadingChoices().with_column("Weight (kg)", missing=("99",))
    )
    assert (
        assess_locally(model, form_table({"weight": "99"}), None).assessment.values["Weight (kg)"].item()
        == 99
    )


def test_the_form_and_a_list_work_out_the_same_answers():
    women = invented().assign(**{"Previous pre-eclampsia": lambda frame: frame["smokes"] * frame["ill"]})
    model = fitted(women, "ill", ["Age (years)", "Previous pre-eclampsia"])
    on_the_form = assess_locally(model, form_table({"age": "30", "parity": "0"}), None).assessment
    listed = score(model, read_table(b"Age (years),Parity,Previous pre-eclampsia\n30,0,\n30,0,no\n"))
    assert listed["risk"].tolist() == [on_the_form.risk] * 2


def test_a_choice_for_a_column_that_the_file_lacks_is_refused():
    choices = ReadingChoices().with_column("Agee", missing=("99",))
    with pytest.raises(gravida.InputError, match="Agee"):
        read_table(b"Age,ill\n30,0\n99,1", choices=choices)


def test_a_dictionarys_labels_do_not_turn_a_lists_yes_into_no():
    labelled = ReadingChoices().with_column("smokes", value_labels={"1": "No", "2": "Yes"})
    model = fitted(invented().assign(smokes=lambda women: women["smokes"] + 1), "ill", ["smokes"], labelled)
    listed, expected = read_table(b"smokes\n0\n1\n1\n0"), pd.DataFrame({"smokes": ["no", "yes", "yes", "no"]})
    is_yes = question_of(lambda: score(model, listed)).answers[-1]
    scored = score(model, listed.read_with(listed.choices.answer(is_yes)))
    assert scored["risk"].tolist() == score(model, expected)["risk"].tolist()
