"""Lists as a clinic keeps them."""

import pandas as pd
import pytest

from gravida import ReadingChoices, read_table, screen
from gravida.clinical.form import read_visit
from gravida.clinical.screening import TEMPLATE, absent_measures, blank_headers
from gravida.matching import corrections
from gravida.matching.columns import match_columns
from gravida.reading.questions import OpenQuestion
from gravida.variables.known import on_form
from gravida.variables.variable import Variable
from tests.clinical.lists import notes_unasked, read_visits, screened_list
from tests.clinical.test_screening import CASES
from tests.matching.women import read_woman
from tests.reading.test_formats import workbook


def answered(content, *picks):
    """The table, with each question answered by its place among the answers."""
    choices = ReadingChoices()
    for pick in picks:
        with pytest.raises(OpenQuestion) as asked:
            screen(read_table(content, choices=choices))
        choices = choices.answer(asked.value.question.answers[pick])
    return read_table(content, choices=choices)


@pytest.mark.parametrize(("headers", "picks"), [("BP,Repeat BP", [0]), ("BP 1,BP 2", [0, 0])])
def test_the_worse_of_two_pressures_raises_the_alert(headers, picks):
    table = answered(f"id,{headers}\nA,168/112,\nB,138/88,162/112\nC,120/70,118/70".encode(), *picks)
    rows = screen(table)
    assert rows["alerts"].tolist() == ["severe_hypertension", "severe_hypertension", ""]
    source = f'Her blood pressure alert is from "{headers.split(",")[1]}".'
    assert [note.count(source) for note in rows["note"]] == [0, 1, 0]
    assert ["severe hypertension" in note for note in notes_unasked(table)] == [True, True, False]


def test_a_further_pressure_is_averaged_for_her_risk_and_can_be_left_out():
    content = CASES.assign(**{"Repeat BP": "150/95"}).to_csv(index=False).encode()
    alone, beside = screen(answered(content, -1)), screen(answered(content, 0))
    assert alone.equals(screen(read_table(CASES.to_csv(index=False).encode())))
    # Case A's 125/80 and this 150/95.
    mean = screen(read_table(CASES.head(1).assign(systolic="137.5", diastolic="87.5")))
    assert beside["preterm_preeclampsia_risk"].iloc[0] == mean["preterm_preeclampsia_risk"].iloc[0]
    assert beside["alerts"].str.contains("hypertension").all()
    assert "negative" not in beside["acog"].tolist()


def test_a_second_sheet_of_women_is_asked_about_and_a_sheet_of_codes_is_not():
    header = ["id", "age", "BP"]
    monday, tuesday = [header, ["A", 30, "110/70"]], [["Tuesday"], header, ["B", 31, "170/115"]]
    assert screen(answered(workbook(Mon=monday, Tue=tuesday), 1))["alerts"].tolist() == [
        "severe_hypertension"
    ]
    codes = [[name, "what it means"] for name in header]
    assert screen(read_table(workbook(Mon=monday, Codes=codes)))["id"].tolist() == ["A"]


@pytest.mark.parametrize("header", ["FBG (mmol/L)", "FBS mmol/L", "Fasting blood sugar (mmol/L)"])
def test_other_names_for_a_fasting_glucose(header):
    assert screen(read_table(f"age,{header}\n30,7.8".encode()))["alerts"].tolist() == ["overt_diabetes"]


def test_a_midwifes_shorthand():
    lines = b"Gest,Para,Prev PET,Chronic HTN,Twins,Diabetes,Smoker\n"
    lines += b"12/40,0+1,N,Y,Y,T2DM,ex\n12+3/40,G3P2,Y,N,N,no,Y"
    women = read_visits(read_table(lines))
    assert not women.is_faulty(*women.faults).any()
    expected = {"gestation": [12, 12 + 3 / 7], "parity": [0, 2], "previous_preeclampsia": [0, 1]}
    expected |= {"chronic_hypertension": [1, 0], "fetuses": [2, 1], "diabetes": [1, 0], "smoker": [0, 1]}
    assert {key: women[key].tolist() for key in expected} == expected
    assert (
        read_visit({"diabetes": "perhaps"})
        .faults["diabetes"][0]
        .startswith('"perhaps" is not one of None, Type 1')
    )


def test_beside_a_2_a_1_is_not_taken_for_yes():
    assert read_visits(read_table(b"age,Twins\n30,1\n31,2")).is_faulty("twins").all()


def test_a_column_with_a_strange_header_can_be_matched():
    content = b"age,Renal?,Comments\n30,Y,\n31,N,"
    [row] = corrections.rows(match_columns(read_table(content)), ["kidney_disease"])
    assert "Renal?" in corrections.possible_columns(row)
    [answer] = corrections.choose_column(row, "Renal?")
    matched = read_table(content, choices=ReadingChoices().answer(answer))
    assert screen(matched)["acog"].tolist() == ["positive", "undetermined"]


def test_namesakes_are_told_apart_and_a_subheading_is_no_woman():
    lines = "First name,Surname,BP\nAnn,Ash,110/70\nWalk-in,,\nAnn,Elm,170/115\n"
    listed = screened_list(read_table(lines.encode()))
    assert listed.shown["Surname"].tolist() == ["Elm", "Ash", ""]
    assert listed.headline.startswith("2 women: 1 with an alert (1 URGENT)")
    assert listed.headline.endswith("Also 1 row with no values.")
    assert screened_list(read_table(lines.replace("Elm", "Ash").encode())).shown["Row"].tolist() == [4, 2, 3]


@pytest.mark.parametrize(
    ("lines", "alert"),
    [
        ("BP\nL 118/72\nL 172/114\nR 110/68", "severe_hypertension"),
        ('FBC\n"Hb 121, plt 230"\n"Hb 66, plt 180"\n"Hb 130, plt 300"', "severe_anaemia"),
    ],
)
def test_a_column_of_readings_among_words_is_not_passed_over(lines, alert):
    content = "\n".join(
        f"{age},{line}" for age, line in zip(["age", 30, 31, 32], lines.split("\n"), strict=True)
    )
    alerts = screen(answered(content.encode(), 0))["alerts"]
    assert alerts.tolist() == ["check_value", f"{alert} check_value", "check_value"]
    notes = notes_unasked(read_table(content.encode()))
    assert [alert.replace("_", " ") in note for note in notes] == [False, True, False]


def test_a_lone_systolic_pressure_with_a_remark_is_not_also_her_diastolic():
    lines = b"age,BP\n30,120/70\n30,118/72\n30,150 (anxious)\n30,150 / 95 (x2)\n30,110/70"
    assert screen(read_table(lines))["alerts"].tolist()[2:4] == ["hypertension check_value"] * 2


@pytest.mark.parametrize("typed", ["168-112", "168 over 112", "112/168", "168 over 112, rpt due"])
def test_other_ways_to_write_a_pressure(typed):
    listed = screened_list(read_table(f'age,BP\n30,120/80\n30,118 over 72\n30,"{typed}"'.encode()))
    first, second, hers = listed.everyone["Alerts"]
    assert (first, second) == ("", "")
    assert hers.startswith(
        ("URGENT: Severe hypertension (168/112)", f'URGENT: Severe hypertension (typed as "{typed}")')
    )


def test_a_cell_with_its_own_unit_gives_the_same_result_in_a_list():
    women = CASES.head(3).assign(weight_kg=["79.378665", "70", "71"])
    risks = [
        screen(read_table(listed.to_csv(index=False).encode()))["preterm_preeclampsia_risk"].tolist()
        for listed in (women, women.replace("79.378665", "12 st 7"))
    ]
    assert risks[1] == pytest.approx(risks[0])


def test_a_header_gives_its_unit_though_every_cell_has_a_remark():
    assert (
        screen(read_table(b"age,Hb (g/L)\n30,66 (rpt)\n31,"))["alerts"]
        .tolist()[0]
        .startswith("severe_anaemia")
    )


def test_a_remark_after_a_pressure_changes_nothing():
    rows = screen(read_table(b"age,BP\n30,110/68 (L arm)\n30,150/95 mmHg anxious\n30,DNA\n30,120/70"))
    assert rows["alerts"].tolist() == ["", "hypertension", "", ""]


def test_a_pressure_in_her_notes_raises_its_alert():
    lines = b"age,BP,Notes\n30,138/88,BP rechecked 164/112\n31,110/70,150 mg aspirin\n32,112/70,scan 12/03"
    rows = screen(read_table(lines))
    assert rows["alerts"].tolist() == ["severe_hypertension", "", ""]
    assert '"BP rechecked 164/112", under "Notes"' in rows["note"].iloc[0]


def test_a_pressure_in_the_wrong_column_raises_its_alert():
    lines = b"age,BP,Smoker,Weight (kg)\n30,120/70,BP 170/112,60\n31,110/70,no,164/112\n32,112/70,yes,62"
    alerts = screen(read_table(lines + b"\n33,112/70,no,70\n34,112/70,no,75"))["alerts"]
    assert alerts.tolist() == ["severe_hypertension"] * 2 + [""] * 3


def test_the_blank_list_is_read_whole_with_no_question():
    headers = blank_headers()
    hers = {"Haemoglobin (g/dL)": "6.5", "HbA1c (%)": "7", "Previous births": "0", "PlGF MoM": "0.9"}
    table = read_table(f"{','.join(headers)}\n{','.join(hers.get(h, '') for h in headers)}".encode())
    assert (absent_measures(match_columns(table)), match_columns(table).unused) == ({}, [])
    assert screen(table)["alerts"].tolist() == ["overt_diabetes severe_anaemia"]


@pytest.mark.parametrize("typed", ["T1", "t2dm", "Type 1", "Type 2 on insulin", "Yes (type unknown)", "None"])
def test_diabetes_reads_alike_for_the_guidelines_and_a_model_that_asks_yes_or_no(typed):
    yes_or_no = Variable("Diabetes", "binary", measure="diabetes")
    for_model = read_woman({"Diabetes": typed}, [yes_or_no]).values["Diabetes"].iloc[0]
    assert for_model == read_visit({"diabetes": typed})["diabetes"][0] == (typed != "None")


@pytest.mark.parametrize("typed", ["41", "48", "53", "64", "75"])
def test_an_hba1c_in_the_wrong_unit_is_never_taken_first_for_a_lost_decimal_point(typed):
    fault = read_visit({"hba1c": typed}).faults["hba1c"][0]
    assert "; it may be in mmol/mol" in fault


def test_an_alert_from_an_unreadable_value_says_so():
    rows = screen(read_table(b"age,HbA1c (%)\n30,53\n31,5.2\n32,7.0"))
    assert ['alert is from the worst that "53"' in note for note in rows["note"]] == [True, False, False]


def test_a_list_says_where_aspirin_may_be_considered():
    hers = dict.fromkeys(TEMPLATE, "") | dict.fromkeys(on_form("history", "previous_pregnancy"), "no")
    hers |= {"age": 25, "height_cm": 165, "weight_kg": 60, "parity": 1, "fetuses": 1, "interval_years": 2}
    women = pd.DataFrame([hers | {"ethnicity": ethnicity} for ethnicity in ("black", "white")])
    verdicts = screened_list(read_table(women.to_csv(index=False).encode())).everyone.filter(like="ACOG")
    assert [*verdicts.iloc[:, 0]] == ["Criteria not met, but aspirin may be considered", "Criteria not met"]
