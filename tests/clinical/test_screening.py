import io
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gravida import InputError
from gravida.clinical.checklist import checklist
from gravida.clinical.form import read_visit
from gravida.clinical.invented import INVENTED_WOMEN
from gravida.clinical.published.competing_risks import preterm_risk
from gravida.clinical.published.registry import GUIDELINES, MODELS
from gravida.clinical.screening import TEMPLATE, screen
from gravida.matching.columns import match_columns
from gravida.notes import Note
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import OpenQuestion
from gravida.reading.table import read_table
from gravida.variables.known import MEASURES, on_form
from tests.cli.commands import gravida
from tests.clinical.lists import notes_unasked, read_visits
from tests.clinical.quadrature import risk_by_quadrature

ACOG, NICE_GDM, preterm_risks = MODELS["acog"], MODELS["nice_gdm"], MODELS["competing_risks"].risks
HERE = Path(__file__).parent
CASES = pd.read_csv(HERE / "cases.csv", dtype=str, keep_default_na=False)
EXPECTED = pd.read_csv(HERE / "cases.expected.csv")
LOW_RISK = CASES.set_index("id").loc["low_risk"].rename(TEMPLATE).to_dict()


NO_PRESSURE = {"systolic": "", "diastolic": ""}


def woman(**changes):
    return read_visit(LOW_RISK | changes)


def screened(frame):
    return screen(read_table(frame.to_csv(index=False).encode())).reset_index(drop=True)


def test_the_command_gives_the_expected_results():
    ours = pd.read_csv(io.StringIO(gravida("screen", HERE / "cases.csv").out))
    pd.testing.assert_frame_equal(ours[EXPECTED.columns], EXPECTED, rtol=1e-4)


def test_other_units_give_the_same_results():
    numbers = CASES[["height_cm", "weight_kg", "haemoglobin_g_dl", "fasting_glucose_mmol_l"]].replace(
        "", None
    )
    converted = numbers.astype(float) * [1 / 2.54, 1 / 0.45359237, 10, 18]
    converted.columns = ["Height (in)", "Weight (lb)", "Hb (g/L)", "Fasting glucose (mg/dL)"]
    ours = screened(CASES.drop(columns=numbers.columns).join(converted))
    pd.testing.assert_frame_equal(ours, screened(CASES))


def test_one_bad_row_gets_its_note_and_keeps_its_alert():
    women = CASES.copy()
    women.loc[women["id"] == "severe_pressure", "height_cm"] = "1.64"
    ours, bad = screened(women), women["id"] == "severe_pressure"
    pd.testing.assert_frame_equal(ours[~bad], screened(CASES)[~bad])
    [row] = ours[bad].to_dict("records")
    assert "may be in m" in row["note"]
    assert (row["alerts"], np.isnan(row["preterm_preeclampsia_risk"])) == ("severe_hypertension", True)


def test_a_pressure_that_cannot_be_read_never_gives_a_negative():
    assert checklist(ACOG, woman(systolic=80, diastolic=165)).verdict == "undetermined"


def test_an_absent_column_is_named_and_an_identifier_is_kept_as_typed(tmp_path):
    women = CASES.head(3).drop(columns="systolic").assign(id=["007", "0420", "9"])
    women.to_csv(tmp_path / "list.csv", index=False)
    result = gravida("screen", tmp_path / "list.csv")
    assert "unknown for everyone: systolic" in result.err
    assert [line.split(",")[0] for line in result.out.splitlines()] == ["id", "007", "0420", "9"]


def test_the_closed_form_equals_quadrature():
    rng = np.random.default_rng(0)
    means = rng.uniform(25, 70, 200)
    moms = np.where(rng.random((200, 3)) < 0.3, np.nan, 10 ** rng.normal(0, [0.08, 0.25, 0.4], (200, 3)))
    assert preterm_risk(means, moms) == pytest.approx(list(map(risk_by_quadrature, means, moms)), rel=1e-7)


def test_a_plgf_concentration_is_divided_by_its_published_median():
    # At 11+0, 69 kg and 35 years, a white woman's median is the analyser's intercept alone.
    hers = woman(gestation="11+0", age=35, plgf=0.5 * 10**1.542535524, plgf_analyser="Roche Cobas")
    assert preterm_risks(hers).moms["PlGF"][0] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("changes", "without", "code", "marker"),
    [
        ({"plgf": 20}, {}, "marker_needs", "PlGF"),
        ({"plgf_mom": "lost"}, {}, "marker_unread", "PlGF"),
        ({"uterine_pi": "22"}, {}, "marker_unread", "Uterine artery index"),
        ({"uterine_pi_left": "2.2"}, {}, "marker_needs", "Uterine artery index"),
        ({"diastolic": ""}, NO_PRESSURE, "marker_needs", "Mean arterial pressure"),
        ({"systolic": "168.112", "diastolic": ""}, NO_PRESSURE, "marker_unread", "Mean arterial pressure"),
        ({"smoker": ""}, NO_PRESSURE, "marker_needs", "Mean arterial pressure"),
        ({"gestation": "10+6"}, NO_PRESSURE, "marker_mistimed", "Mean arterial pressure"),
        ({"gestation": "14+2"}, NO_PRESSURE, "marker_mistimed", "Mean arterial pressure"),
    ],
)
def test_a_marker_that_cannot_be_used_is_left_out_and_named(changes, without, code, marker):
    hers = preterm_risks(woman(**changes))
    assert hers.risk[0] == preterm_risks(woman(**without)).risk[0]
    assert [(note.code, note.variable) for note in hers.notes.of(0) if note.variable] == [(code, marker)]


def test_before_12_weeks_a_normal_plgf_does_not_reassure_beside_a_uterine_index():
    def risk(**changes):
        hers = {"gestation": "11+4", "systolic": 128, "diastolic": 80, "uterine_pi": 2.2}
        return preterm_risks(woman(**hers | changes)).risk[0]

    assert risk(plgf_mom=1.0) == risk(plgf_mom=0.8) == risk() == pytest.approx(1 / 77, rel=0.01)
    assert risk(plgf_mom=0.79) != risk()
    assert risk(plgf_mom=1.0, gestation="12+0") < 0.7 * risk(gestation="12+0")
    assert risk(plgf_mom=1.0, uterine_pi="") < 0.9 * risk(uterine_pi="")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"gestation": "20+0"}, Note("outside_gestation")),
        ({"ivf": ""}, Note("needs", "Conceived by IVF")),
        ({"parity": 1}, Note("needs", "Gestation at the previous birth")),
        ({"hba1c": "48 mmol/mol"}, Note("undiagnosed_diabetes")),
        ({"ethnicity": "Any other ethnic group"}, Note("other_ethnicity")),
    ],
)
def test_outside_the_model_there_is_no_number_and_a_reason(changes, reason):
    result = preterm_risks(woman(**changes))
    assert np.isnan(result.risk[0])
    assert reason in result.notes.of(0)


def test_a_limit_is_never_applied_silently():
    at_limit, beyond = (preterm_risks(woman(age=age, systolic="", diastolic="")) for age in (55, 58))
    assert at_limit.risk == beyond.risk
    assert (at_limit.notes.of(0), beyond.notes.of(0)) == ((), (Note("limited", "Age", "55 years"),))


def test_bmi_of_exactly_30_is_not_over_30():
    assert checklist(NICE_GDM, woman(height=160, weight=76.8)).verdict == "negative"
    assert checklist(NICE_GDM, woman(height=160, weight=76.9)).high == ("BMI over 30",)


def test_a_checklist_names_what_would_settle_it():
    assert checklist(ACOG, woman(kidney_disease="")).questions == ("Kidney disease",)
    assert checklist(ACOG, woman(systolic=142)).questions == ("Confirming chronic hypertension",)
    assert checklist(ACOG, woman(parity=1, interval=2, low_income="yes")).may_consider


def test_undetermined_means_that_the_unknown_answers_could_change_it():
    """Against trying every way of filling in the blanks."""
    rng = np.random.default_rng(0)
    answers = [key for key in on_form("history", "previous_pregnancy") if MEASURES[key].kind == "binary"]
    choices = dict.fromkeys(answers, ("no", "yes")) | {
        "age": (30, 41),
        "fetuses": (1, 2),
        "interval": (2, 12),
    }
    rows = []
    for case in range(150):
        hers = (
            LOW_RISK | {key: pair[int(rng.random() < 0.06)] for key, pair in choices.items()} | {"parity": 1}
        )
        hers["ethnicity"] = "mixed"
        blanks = rng.choice(list(choices), 3, replace=False)
        for filling in [("",) * 3, *product(*(choices[key] for key in blanks))]:
            rows.append(hers | dict(zip(blanks, filling, strict=True)) | {"id": case})
    headers = {key: header for header, key in TEMPLATE.items()}
    choices = ReadingChoices().with_column("parity", from_one=False)
    women = read_visits(read_table(pd.DataFrame(rows).astype(str).rename(columns=headers), choices=choices))
    for guideline in GUIDELINES:
        for with_blanks, *filled in guideline.verdicts(women).reshape(150, 9):
            assert with_blanks == (filled[0] if len(set(filled)) == 1 else "undetermined")


@pytest.mark.parametrize("changes", [{"parity": "1,5"}, {"fetuses": "1.5"}])
def test_a_count_must_be_a_whole_number(changes):
    assert woman(**changes).is_faulty(*changes)


@pytest.mark.parametrize("header", ["Systolic BP 1", "SBP", "HbA1c result", "FBC", "Blood sugar"])
def test_a_column_that_could_raise_an_alert_is_never_passed_over(header):
    with pytest.raises(OpenQuestion, match="can raise an alert"):
        screened(CASES.assign(**{header: "170"}))


@pytest.mark.parametrize(
    ("column", "value", "alerts"),
    [
        ("haemoglobin_g_dl", "<7", "severe_anaemia check_value"),
        ("haemoglobin_g_dl", ">7", "check_value"),
        ("fasting_glucose_mmol_l", ">11", "overt_diabetes check_value"),
        ("haemoglobin_g_dl", "68", "severe_anaemia check_value"),
        ("haemoglobin_g_dl", "5/1 due", "check_value"),
        ("haemoglobin_g_dl", "awaited", ""),
        ("systolic", "165/112", "severe_hypertension check_value"),
        ("systolic", "138/88 rpt 158/104", "hypertension check_value"),
        ("systolic", "165 (anxious)", "severe_hypertension check_value"),
    ],
)
def test_an_unreadable_value_that_may_be_dangerous_is_an_alert(column, value, alerts):
    women = CASES.copy()
    women.loc[0, column] = value
    assert screened(women)["alerts"][0] == alerts


def test_an_ethnicity_outside_the_five_settles_the_checklist():
    verdicts = [checklist(ACOG, woman(parity=0, ethnicity=given)).verdict for given in ("", "Other", "black")]
    assert verdicts == ["undetermined", "negative", "positive"]


def test_either_systolic_box_takes_a_whole_reading():
    hers = woman(systolic="104/62", diastolic="", systolic_earlier="110/70")
    keys = ("systolic", "diastolic", "systolic_earlier", "diastolic_earlier")
    assert [hers[key][0] for key in keys] == [104, 62, 110, 70]
    assert (
        "clear one" in woman(systolic_earlier="110/70", diastolic_earlier="75").faults["diastolic_earlier"][0]
    )


def test_common_spellings_of_ethnicity():
    assert woman(ethnicity="Afro-Caribbean")["black"] == 1
    spellings = {"White Irish": "white", "Black British": "black", "White and Black Caribbean": "mixed"}
    spellings |= {"Asian British - Pakistani": "south_asian", "Chinese": "east_asian", "West Indian": ""}
    assert {typed: woman(ethnicity=typed).values["ethnicity"][0] for typed in spellings} == spellings


@pytest.mark.parametrize("name", INVENTED_WOMEN)
def test_the_guidelines_disagree_on_each_invented_woman(name):
    hers = read_visit(INVENTED_WOMEN[name])
    assert {checklist(guideline, hers).verdict for guideline in GUIDELINES[:2]} == {"positive", "negative"}


def test_a_long_list_is_asked_about_a_haemoglobin_that_carries_the_laboratorys_flags():
    listed = pd.DataFrame({"Age (years)": 30, "Haemoglobin": ["6.1 L", "11.0 N", "12.5 N"] * 20})
    with pytest.raises(InputError, match="Haemoglobin"):
        screen(read_table(listed))


@pytest.mark.parametrize(
    ("lines", "alerts"),
    [
        (
            "systolic,diastolic\n120/70,\n172/114,\n138/112,112",
            ["", "severe_hypertension", "severe_hypertension"],
        ),
        ("Systolic BP,age\n120/70,30\n138 / 112,31", ["", "severe_hypertension"]),
        (
            "sbp,dbp\n" + "120,70\n" * 5 + "172/114,\n130/95,70",
            [""] * 5 + ["severe_hypertension", "hypertension check_value"],
        ),
    ],
)
def test_a_whole_reading_in_the_systolic_column_is_parted(lines, alerts):
    assert screen(read_table(lines.encode()))["alerts"].tolist() == alerts


def test_a_fasting_glucose_from_the_limit_for_gestational_diabetes_is_remarked_on():
    listed = screen(read_table(b"age,fasting_glucose_mmol_l\n30,5.5\n30,5.6\n30,7"))
    assert listed["note"].str.contains("diagnoses gestational diabetes").tolist() == [False, True, False]


def test_a_list_warns_of_a_late_raised_pressure_and_names_the_columns_that_it_did_not_use():
    table = read_table(b"id,gestation,BP,Previous PET,Hx of GDM\nA,19+6,155/105,Y,Y\nB,20+0,155/105,N,N")
    listed = screen(table)
    assert listed["acog"].tolist() == ["positive", "undetermined"]
    for notes in (listed["note"], notes_unasked(table)):
        assert ["may be pre-eclampsia" in note for note in notes] == [False, True]
    assert match_columns(table).unused == ["Hx of GDM"]


def test_a_woman_with_diabetes_gets_no_remark_on_gestational_diabetes_beside_a_local_model():
    notes = notes_unasked(read_table(b"diabetes,fasting_glucose_mmol_l\ntype 1,6\nnone,6\nperhaps,5"))
    assert [bool(note) for note in notes] == [False, True, False]


def test_a_checklist_names_the_part_of_a_factor_that_she_has_and_asks_only_what_the_form_shows():
    assert checklist(ACOG, woman(parity=1, interval=11)).moderate == ("Over 10 years since the last birth",)
    blank = dict.fromkeys(("parity", "height", "interval", *on_form("previous_pregnancy")), "")
    assert checklist(NICE_GDM, woman(**blank)).questions == ("Height", "Previous births")
