import io
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

from gravida import CrossValidation, read_table, validate
from gravida.clinical.policy import Policy
from gravida.matching.columns import match_columns
from gravida.reporting.clinic import list_wording
from gravida.reporting.clinic.list_wording import MOST_SHOWN
from gravida.reporting.clinic.workbook import workbook
from tests.clinical.lists import scored_list, screened_list
from tests.clinical.test_screening import CASES
from tests.invented import planted

CLINICAL = Path(__file__).parents[1] / "clinical"


def test_the_end_of_a_long_list_cannot_hide_an_alert():
    cohort, _ = planted(300)
    model = validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"]
    usual = cohort.values.iloc[[model.model.predict(cohort.values).risk.argsort()[100]] * (MOST_SHOWN + 3)]
    women = usual.reset_index(drop=True).assign(id=range(len(usual)), systolic=110, haemoglobin_g_dl=12.0)
    women.loc[MOST_SHOWN + 1, cohort.values.columns] = None
    women.loc[MOST_SHOWN + 2, "systolic"] = 172
    women.loc[1, "haemoglobin_g_dl"] = 9.8
    listed = scored_list(model, read_table(women))
    assert listed.shown["id"].astype(int).tolist()[:4] == [MOST_SHOWN + 2, 1, MOST_SHOWN + 1, 0]
    assert listed.shown["Alerts"].tolist()[:3] == [
        "URGENT: Severe hypertension (systolic 172)",
        "Anaemia (Hb 9.8 g/dL)",
        "",
    ]
    assert (len(listed.shown), len(listed.everyone)) == (MOST_SHOWN, MOST_SHOWN + 3)
    assert "first 1,000" in listed.order
    assert "2 with an alert (1 URGENT)" in listed.headline


def test_a_high_preterm_risk_is_counted_and_marked():
    expected = pd.read_csv(CLINICAL / "cases.expected.csv")["preterm_preeclampsia_risk"]
    listed = screened_list(read_table(CLINICAL / "cases.csv"))
    assert (listed.everyone["1 in 100 or more"] == "yes").tolist() == (expected >= 0.01).tolist()
    assert f"{(expected >= 0.01).sum()} with a preterm pre-eclampsia risk" in listed.headline


def test_a_row_has_her_own_gaps_and_those_of_the_whole_file_are_said_once():
    lines = b"id,age,BMI (kg/m2),parity,kidney_disease,BP\n"
    lines += b"A,30,24,0,yes,110/70\nB,30,24,0,,110/70\nC,30,24,1,no,110/70"
    listed = screened_list(read_table(lines))
    has_it, not_asked, has_not = listed.everyone["Note"]
    assert has_it.startswith("Risk factors: Kidney disease; No previous birth.")
    assert "To settle: Kidney disease." in not_asked
    assert has_not == ""
    assert listed.about_the_file.count("chronic hypertension") == 1


def test_a_row_has_the_policys_plan_with_her_own_dates():
    women = CASES.set_index("id").loc[["A", "low_risk", "too_early"]].assign(visit_date="2027-01-01")
    matching = match_columns(read_table(women.reset_index()))
    rows = list_wording.screened_list(matching, Policy("competing_risks", glucose="us")).everyone
    # From 12+0 on 1 January, 24+0 is 84 days on, and 36+0 is 168.
    assert "18 Jun" in rows["Aspirin"].iloc[0]
    assert rows["Aspirin"].str.split().str[0].tolist() == ["Offer", "Not", "Markers"]
    assert "26 Mar to 23 Apr" in rows["Glucose"].iloc[1]


def test_the_workbook_has_her_own_columns_as_typed_and_no_formula():
    women = CASES.head(2).assign(id=["007", "=1+1"], **{"=remark": ["=HYPERLINK(1)", "http://a.example"]})
    listed = screened_list(read_table(women.assign(visit_date="2027-01-01").to_csv(index=False).encode()))
    sheet = load_workbook(io.BytesIO(workbook(listed)))["Women"]
    columns = {header.value: cells for header, *cells in sheet.columns}
    assert list(columns)[: women.shape[1]] == list(women)
    assert [cell.value for cell in (*columns["id"], *columns["=remark"])] == [*women["id"], *women["=remark"]]
    assert not [cell for row in sheet for cell in row if cell.data_type == "f" or cell.hyperlink]
    assert columns["Pre-eclampsia before 37 weeks (FMF model)"][0].value == pytest.approx(0.033699, rel=1e-4)
    assert (columns["Due"][0].value, columns["age"][0].value) == (datetime(2027, 7, 16), 30.5)


def test_a_glucose_under_the_alerts_limit_is_still_seen_and_a_break_is_no_woman():
    listed = screened_list(read_table(b"Name,Time,FPG (mmol/L)\nAnn,am,4.5\nLUNCH,noon,\nBea,pm,5.9"))
    assert listed.shown["Alerts"].tolist() == ["To review: fasting glucose 5.9 mmol/L", "", ""]
    assert listed.headline.startswith("2 women: NO blood pressure was read")
    assert "1 with a glucose to review" in listed.headline


def test_a_late_raised_pressure_says_today_beside_its_alert():
    alerts = screened_list(read_table(b"gestation,BP\n19+6,142/80\n21+0,142/80")).everyone["Alerts"]
    assert alerts.str.contains("TODAY").tolist() == [False, True]
