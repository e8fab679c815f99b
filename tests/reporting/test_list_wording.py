from pathlib import Path

import pandas as pd

from gravida import CrossValidation, read_table, validate
from gravida.reporting.clinic.list_wording import MOST_SHOWN
from tests.clinical.lists import scored_list, screened_list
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


def test_a_list_says_why_and_what_is_still_to_ask():
    lines = b"id,age,parity,kidney_disease,BP\nA,30,0,yes,110/70\nB,30,0,,110/70\nC,30,0,no,110/70"
    notes = screened_list(read_table(lines)).everyone["Note"].tolist()
    assert notes[0].startswith("Risk factors: Kidney disease; No previous birth. To settle: Diabetes; ")
    assert notes[1].startswith("Risk factors: No previous birth. To settle: Kidney disease; ")
    assert "Kidney disease" not in notes[2]
    assert "To settle: Chronic hypertension; Diabetes; " in notes[2]


def test_a_glucose_under_the_alerts_limit_is_still_seen_and_a_break_is_no_woman():
    listed = screened_list(read_table(b"Name,Time,FPG (mmol/L)\nAnn,am,4.5\nLUNCH,noon,\nBea,pm,5.9"))
    assert listed.shown["Alerts"].tolist() == ["To review: fasting glucose 5.9 mmol/L", "", ""]
    assert listed.headline.startswith("2 women: NO blood pressure was read")
    assert "1 with a glucose to review" in listed.headline


def test_a_late_raised_pressure_says_today_beside_its_alert():
    alerts = screened_list(read_table(b"gestation,BP\n19+6,142/80\n21+0,142/80")).everyone["Alerts"]
    assert alerts.str.contains("TODAY").tolist() == [False, True]
