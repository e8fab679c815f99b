import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from gravida import (
    EXAMPLES,
    CrossValidation,
    Exclusion,
    InputError,
    assess,
    make_cohort,
    read_table,
    score,
    validate,
)
from gravida.notes import Note
from tests.invented import planted

SYSTOLIC, DIASTOLIC = "Systolic pressure (mmHg)", "Diastolic pressure (mmHg)"
HER = {SYSTOLIC: 141, DIASTOLIC: 91, "Haemoglobin (g/dL)": 11.8, "Smoker": "no"}


@pytest.fixture(scope="module", params=["graph", "logistic"])
def validated(request):
    """Women near 110/70 and near 140/90."""
    rng = np.random.default_rng(0)
    raised = rng.random(400) < 0.3
    women = {
        SYSTOLIC: rng.normal(110 + 30 * raised, 4).round(),
        DIASTOLIC: rng.normal(70 + 20 * raised, 3).round(),
        "Haemoglobin (g/dL)": rng.normal(12.5, 0.9, 400).round(1),
        "Smoker": rng.choice(["no", "yes"], 400),
    }
    table = read_table(pd.DataFrame(women).assign(affected=1 * (rng.random(400) < expit(-3.5 + 3 * raised))))
    cohort = make_cohort(table, "affected", list(women))
    return validate(cohort, [request.param], CrossValidation(repeats=1))[request.param]


def test_her_risk_is_near_the_truth_however_her_values_are_typed(validated):
    assessment = assess(validated, HER)
    assert assessment.risk == pytest.approx(expit(-0.5), abs=0.12)
    assert assessment.flagged == (assessment.risk >= validated.operating_point.threshold)
    assert assess(validated, HER | {"Haemoglobin (g/dL)": " 11,8", "Smoker": "N"}).risk == assessment.risk


@pytest.mark.parametrize(("systolic", "diastolic"), [(190, 120), (170, 110)])
def test_a_woman_far_from_everyone_gets_no_estimate_and_never_a_low_one(validated, systolic, diastolic):
    assessment = assess(validated, HER | {SYSTOLIC: systolic, DIASTOLIC: diastolic})
    assert (assessment.risk, assessment.flagged) == (None, None)
    assert "unlike anyone in the cohort" in assessment.note
    assert SYSTOLIC in assessment.note


def test_a_gap_is_filled_and_said_but_a_nearly_blank_form_gets_nothing(validated):
    hers = assess(validated, HER | {"Smoker": None})
    assert hers.notes == (Note("alert", value="hypertension"), Note("filled_in", "Smoker"))
    assert "too few of her values" in assess(validated, {"Smoker": "no"}).note


def test_one_bad_row_gets_its_note_and_the_others_are_scored(validated):
    women = pd.DataFrame([HER, HER | {"Haemoglobin (g/dL)": "<7"}, HER])
    scored = score(validated, read_table(women.to_csv(index=False).encode()))
    assert scored["risk"].iloc[[0, 2]].tolist() == [assess(validated, HER).risk] * 2
    assert scored[["risk", "flagged"]].iloc[1].isna().all()
    assert "<7" in scored["note"].iloc[1]


def test_a_list_carries_its_alerts_and_leads_back_to_its_rows(validated):
    lines = pd.DataFrame([HER | {SYSTOLIC: 112, DIASTOLIC: 70}, HER]).to_csv(index=False).splitlines()
    scored = score(validated, read_table("\n".join([*lines[:2], ",,,", lines[2]]).encode()))
    assert scored["row"].tolist() == [2, 4]
    assert scored["note"].tolist() == ["", "ALERT: raised blood pressure."]


def test_a_list_turns_away_a_level_that_the_cohort_never_had_and_names_an_unchecked_exclusion():
    rng = np.random.default_rng(0)
    women = {
        "x": rng.normal(size=300),
        "How": rng.choice(["natural", "ivf"], 300),
        "ill": rng.random(300) < 0.3,
    }
    left_out = [Exclusion("How", "is not", "natural")]
    cohort = make_cohort(read_table(pd.DataFrame(women)), "ill", ["x"], exclusions=left_out)
    model = validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"]
    scored = score(model, read_table(pd.DataFrame({"x": 0.5, "How": ["natural", "ivf", "icsi", ""]})))
    assert scored["risk"].notna().tolist() == [True, False, False, True]
    assert scored["note"].str.contains("How is not natural").tolist() == [False, True, True, True]


def test_a_haemoglobin_with_no_unit_still_raises_its_alert():
    cohort, _ = planted(300)
    model = validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"]
    scored = score(model, read_table(cohort.values[:3].assign(Hb=[6.5, 12.5, 65])))
    assert scored["alerts"].tolist() == ["severe_anaemia", "", "severe_anaemia"]
    assert 'if "6.5", under "Hb", is today' in scored["note"][0]


def test_a_misspelt_name_is_not_a_gap(validated):
    with pytest.raises(InputError, match='no variable "Smokr"'):
        assess(validated, {SYSTOLIC: 141, DIASTOLIC: 91, "Smokr": "yes"})


def test_a_list_with_the_guidelines_headers_gives_what_follows_from_them():
    cohort = EXAMPLES["opt-trial"].cohort().only(["Age (years)", "Black", "Previous pregnancy"])
    model = validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"]
    own = score(model, read_table(b"age,Black,Previous pregnancy\n30,yes,yes\n30,no,"))
    derived = score(model, read_table(b"age,ethnicity,parity\n30,black,2\n30,white,0"))
    assert derived["risk"].tolist() == own["risk"].tolist()
    assert own["risk"].nunique() == 2
