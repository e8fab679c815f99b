"""No dangerous reading is missed."""

import io

import pandas as pd
import pytest

from gravida import (
    CrossValidation,
    ReadingChoices,
    assess,
    make_cohort,
    read_table,
    save,
    score,
    screen,
    validate,
)
from gravida.clinical.plausible import in_cell, in_text
from gravida.reading.questions import OpenQuestion
from tests.cli.commands import gravida
from tests.clinical.lists import scored_list, screened_list
from tests.faults import FAULTS
from tests.matching.answering import first_answers
from tests.reading.test_formats import workbook

SHORT_HEADERS = ["", "severe_hypertension", "severe_hypertension", "severe_anaemia", "overt_diabetes", ""]


@pytest.fixture(scope="module")
def by_age():
    cohort = make_cohort(read_table(FAULTS / "small.csv"), "PE", ["Age (years)"])
    return validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"]


def test_short_headers_are_asked_about_together_and_the_likeliest_answers_are_right():
    with pytest.raises(OpenQuestion) as asked:
        screen(read_table(FAULTS / "list-short-headers.csv"))
    guesses = {q.column: q.answers[0].value for q in (asked.value.question, *asked.value.others)}
    assert guesses == {
        "Syst": "systolic:mmHg",
        "Diast": "diastolic:mmHg",
        "Haem": "haemoglobin:g/L",
        "Fasting BM": "fasting_glucose:mmol/L",
    }
    table, _ = first_answers(FAULTS / "list-short-headers.csv", screen)
    assert screen(table)["alerts"].tolist() == SHORT_HEADERS


def test_the_command_names_an_option_for_each():
    refused = gravida("screen", FAULTS / "list-short-headers.csv")
    assert (refused.code, refused.out) == (2, "")
    assert "--measure Syst systolic:mmHg" in refused.err
    assert "--measure 'Fasting BM' fasting_glucose:mmol/L" in refused.err


def test_a_local_model_gets_the_same_matching_and_alerts(by_age):
    table, asked = first_answers(FAULTS / "list-short-headers.csv", lambda table: scored_list(by_age, table))
    assert asked == ["Syst", "Diast", "Haem", "Fasting BM"]
    assert score(by_age, table)["alerts"].tolist() == SHORT_HEADERS
    # With no answer given, a program still gets every risk and every alert.
    unasked = score(by_age, read_table(FAULTS / "list-short-headers.csv"))
    assert unasked["alerts"].tolist() == SHORT_HEADERS
    assert unasked["risk"].equals(score(by_age, table)["risk"])


def test_both_halves_of_a_pressure_are_found_and_the_women_keep_their_names():
    table, asked = first_answers(FAULTS / "list-two-halves.csv", screen)
    assert asked == ["BP (S)", "BP (D)"]
    rows = screen(table)
    assert rows.loc[rows["alerts"] == "severe_hypertension", "Client"].tolist() == ["Woman B", "Woman C"]
    assert screened_list(table).shown["Client"].tolist()[:2] == ["Woman B", "Woman C"]


@pytest.mark.parametrize("second", ["", "BP"])
def test_a_header_that_spans_both_halves(second):
    rows = pd.read_csv(FAULTS / "list-two-halves.csv").to_numpy().tolist()
    table, _ = first_answers(workbook(List=[["Client", "Age", "Gest", "BP", second], *rows]), screen)
    assert screen(table)["alerts"].tolist() == ["", "severe_hypertension", "severe_hypertension", ""]


def test_each_slip_alerts_by_its_worst_reading_and_is_quoted_as_typed():
    table = read_table(FAULTS / "list-slips.csv")
    rows, shown = screen(table), screened_list(table).shown
    assert rows["Hosp No"].tolist() == [f"041230{n}" for n in range(1, 6)]
    assert rows["alerts"].tolist() == [
        "",
        "severe_anaemia check_value",
        "severe_hypertension",
        "anaemia",
        "severe_hypertension check_value",
    ]
    assert [number[-1] for number in shown["Hosp No"]] == ["2", "5", "3", "4", "1"]
    for typed, alert in zip(('"6.5"', '"168.112"', "170/112", "104 g/L"), shown["Alerts"], strict=False):
        assert typed in alert
    assert "10.47" not in shown.to_string()
    assert "Primip" not in rows["note"].iloc[1]
    assert "No previous birth" in shown["Note"].iloc[0]


@pytest.mark.parametrize(
    ("cell", "key", "unit", "worst"),
    [
        ("168,112", "systolic", "mmHg", 168),
        ("168112", "systolic", "mmHg", 168),
        ("168 112", "systolic", "mmHg", 168),
        ("17/11", "systolic", "mmHg", 170),
        ("1700", "systolic", "mmHg", 170),
        ("12/03/24", "systolic", "mmHg", None),
        ("121, rpt 66", "haemoglobin", "g/L", 66 / 10),
        ("Hb 121, WCC 6.5", "haemoglobin", "g/L", 12.1),
        ("82", "fasting_glucose", "mmol/L", 8.2),
        ("7.5", "hba1c", "mmol/mol", 9.013),
    ],
)
def test_what_a_doubtful_cell_could_mean(cell, key, unit, worst):
    values = [value for found, value in in_cell(cell, key, unit) if found == key]
    found = (min if key == "haemoglobin" else max)(values, default=None)
    assert found == (worst and pytest.approx(worst, abs=0.01))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("RR 170/112 bei Kontrolle", {"systolic": 170, "diastolic": 112}),
        ("FBC back, Hb 64", {"haemoglobin": 6.4}),
        *(
            (f"Hb {when} 6.4", {"haemoglobin": 6.4})
            for when in ("12/03", "12.03", "on 3rd March 2026:", "3-Mar-26", "Mar 3", "at 28 wks", "28+2")
        ),
        ("Hb 2026-03-12 09:30 was 6.4", {"haemoglobin": 6.4}),
        ("Hb 3 Mar 64", {"haemoglobin": 6.4}),
        ("glucose 3 Mar 11.8", {"fasting_glucose": 11.8}),
        ("Hb 6.4 12/03", {"haemoglobin": 6.4}),
        ("Hb 6.4 may need blood", {"haemoglobin": 6.4}),
        ("BP on 3 Mar 170/112", {"systolic": 170, "diastolic": 112}),
        ("BP 12/03 168", {"systolic": 168}),
        ("glucose (12.03.26) 14", {"fasting_glucose": 14}),
        ("glucose 8.10 12/03", {"fasting_glucose": 8.1}),
        ("repeat Hb 3 Mar; Hb 12/03, 2 units given; BP 12 Mar 2026", {}),
        ("aspirin 150-75, labetalol 200-100", {}),
        ("on labetalol 150/100", {"systolic": 150, "diastolic": 100}),
        ("on aspirin 172-112", {"systolic": 172, "diastolic": 112}),
        ("rechecked 150-100", {"systolic": 150, "diastolic": 100}),
        ("scan 12/03, 14/40, tel 555-170-112, aspirin 150/75 mg", {}),
    ],
)
def test_what_is_found_in_a_comment(text, values):
    assert dict(in_text(text)) == pytest.approx(values)


def test_score_asks_about_a_second_sheet_of_women(by_age, tmp_path):
    header = ["Age (years)", "BP"]
    (tmp_path / "list.xlsx").write_bytes(
        workbook(Mon=[header, [30, "110/70"]], Tue=[header, [31, "175/110"]])
    )
    save(by_age, tmp_path / "m.gravida")
    files = (tmp_path / "m.gravida", tmp_path / "list.xlsx")
    refused = gravida("score", *files)
    assert (refused.code, "--sheet Tue" in refused.err) == (2, True)
    scored = pd.read_csv(io.StringIO(gravida("score", *files, "--sheet", "Tue").out))
    assert scored["alerts"].tolist() == ["severe_hypertension"]


@pytest.mark.parametrize(
    "pressure", [{"BP": "175/115"}, {"Systolic": 175, "Diastolic": 115}, {"RR": "175/115"}]
)
def test_assess_gives_the_alert_and_the_note_that_score_gives(by_age, pressure):
    hers = {"Age (years)": 31, **pressure}
    alone, [listed] = assess(by_age, hers), score(by_age, pd.DataFrame([hers])).to_dict("records")
    assert alone.alerts == ("severe_hypertension",)
    assert (alone.risk, alone.note) == (listed["risk"], listed["note"])


def test_the_headline_says_what_was_checked():
    choices = ReadingChoices().with_column("BP", measure="")
    lines = b"Age,BP,Hb (g/L)\n30,120/70,121\n31,,118\n"
    read, unread = (screened_list(read_table(lines, choices=c)).headline for c in (ReadingChoices(), choices))
    assert "0 with an alert" in read
    assert "blood pressure (in 1), haemoglobin. Not checked: glucose" in read
    assert "with an alert" not in unread
    assert "Not checked: blood pressure, glucose" in unread
