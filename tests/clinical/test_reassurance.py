"""What must not settle a question, or pass for a low risk."""

import numpy as np
import pytest

from gravida import screen
from gravida.clinical.published.registry import MODELS, RISK_MODELS
from tests.clinical.test_screening import CASES, woman

LOW_RISK = CASES[CASES["id"] == "low_risk"].drop(columns="high_diabetes_ethnicity")


@pytest.mark.parametrize("group", ["White (Middle Eastern)", "White - Turkish", "Other white: Arab"])
def test_white_does_not_settle_the_glucose_test_for_a_middle_eastern_woman(group):
    white, hers = (screen(LOW_RISK.assign(ethnicity=name)).iloc[0] for name in ("White British", group))
    assert (white["nice_gdm"], hers["nice_gdm"]) == ("negative", "undetermined")
    assert hers["preterm_preeclampsia_risk"] == white["preterm_preeclampsia_risk"]


@pytest.mark.parametrize(("answer", "codes"), [("yes", ["likely_higher"]), ("no", [])])
def test_the_fmf_risk_says_that_it_leaves_out_kidney_disease(answer, codes):
    notes = MODELS["competing_risks"].risks(woman(kidney_disease=answer)).notes.of(0)
    assert [note.code for note in notes] == codes


@pytest.mark.parametrize(("gestation", "is_withheld"), [("19+6", False), ("20+0", True)])
def test_no_booking_risk_is_given_from_20_weeks(gestation, is_withheld):
    assert {np.isnan(model.risks(woman(gestation=gestation)).risk[0]) for model in RISK_MODELS} == {
        is_withheld
    }


def test_a_program_finds_the_alerts_in_the_sixth_column():
    assert list(screen(LOW_RISK))[4:7] == ["preterm_preeclampsia_risk", "alerts", "note"]
