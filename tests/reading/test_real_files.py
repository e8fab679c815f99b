from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from gravida.cohorts.building import make_cohort
from gravida.reading.choices import ReadingChoices
from gravida.reading.table import read_table
from gravida.variables.known import MEASURES
from tests.matching.women import read_women
from tests.shared_files import shared

OPT = "Age,BMI,Black,Hypertension,Diabetes,Use.Tob,Prev.preg"
CAMBRIDGE = "Mother's age (years),Mother's pre-pregnancy BMI (kg/m2),Mother's height (cm),Parity"
FAT = (
    "age (years),mean diastolic bp (mmhg),mean systolic bp (mmhg),central armellini fat (mm),"
    "bmi pregestational (kg/m),first fasting glucose (mg/dl)"
)
BIRTHS_2022 = "mage,mheight,wt_pre,interval,plurality"
BIRTHS_2014 = "mager,m_ht_in,pwgt_r,priorlive,dplural,cig_0"


@cache
def table(path):
    return read_table(shared(path))


@pytest.mark.parametrize(
    ("file", "outcome", "predictors", "counts"),
    [
        ("opt_trial.csv", "Pre.eclamp", OPT, (823, 52, 28)),
        ("opt_trial.csv", "Gest.diab", OPT, (823, 47, 28)),
        ("cambridge_baby_growth.xlsx", "Gestational diabetes?", CAMBRIDGE, (970, 66, 304)),
        ("visceral_fat_study.csv", "gestational dm", FAT, (133, 18, 0)),
        ("lupus_gse108497.csv", "fd", "age,apl,lac", (92, 10, 0)),
        ("us_births_2022.csv.gz", "hbp_gest", BIRTHS_2022, (20_000, 1728, 11)),
        ("us_births_2022.csv.gz", "diabetes_gest", BIRTHS_2022, (20_000, 1527, 11)),
        ("us_births_2014.csv.gz", "urf_phyper", BIRTHS_2014, (100_000, 5131, 201)),
        ("us_births_2014.csv.gz", "urf_eclam", BIRTHS_2014, (100_000, 260, 201)),
        ("brfss2015_5050.csv.zip", "Diabetes_binary", "HighChol,BMI,Smoker,Sex,Age", (70_692, 35_346, 0)),
    ],
)
def test_real_cohorts_give_their_known_counts_and_read_back_as_new_women(file, outcome, predictors, counts):
    cohort = make_cohort(table(f"data/{file}"), outcome, predictors.split(","))
    assert (len(cohort), cohort.events, cohort.unknown_outcomes) == counts
    women = read_women(table(f"data/{file}"), cohort.variables)
    assert women.usable.all()
    pd.testing.assert_frame_equal(women.values, cohort.values)


def test_hypertension_in_diabetes():
    survey = table("data/brfss2015_5050.csv.zip")
    cohort = make_cohort(survey, "HighBP", ["HighChol", "BMI", "Smoker", "PhysActivity", "Sex", "Age"])
    assert cohort.take(survey.values["Diabetes_binary"].to_numpy() == 1).events == 26_604
    assert "Age" not in [suggestion.column for suggestion in survey.suggestions]


def test_weeks_and_days_with_a_comma_are_asked_about():
    assert {question.code for question in table("data/visceral_fat_study.csv").questions} == {
        "weeks_and_days"
    }


def test_every_column_of_the_clinical_cases_is_a_known_measure():
    absent = {"hba1c", "plgf", "weight_before", "bmi_before", "systolic_earlier", "diastolic_earlier"}
    absent |= {"map_mom", "uterine_pi_mom", "plgf_analyser", "black", "nulliparous", "previous_pregnancy"}
    absent |= {"twins", "birth_date", "visit_date", "last_period", "crl", "scan_date"}
    absent |= {"transfer_date", "embryo_days", "uterine_pi_left", "uterine_pi_right", "other_autoimmune"}
    cases = table("clinical/cases.csv")
    women = read_women(
        cases, [measure.variable(key) for key, measure in MEASURES.items() if key not in absent]
    )
    assert women.usable.all()
    assert women.values.shape == cases.cells.shape  # BMI in place of the identifier
    assert list(women.values.iloc[0][["age", "gestation", "diabetes"]]) == [30.5, 12, "type_2"]


def test_titles_groups_and_pressures():
    pressures = table("files/medicaldata/messy_bp.xlsx")
    assert (len(pressures), pressures.questions) == (20, ())
    assert list(pressures.values.loc[5, ["Visit 1 BP systolic", "Visit 3 BP diastolic"]]) == [167, 71]


def test_a_legend_at_the_foot():
    glucose = table("files/medicaldata/messy_glucose.xlsx")
    assert (len(glucose), glucose.questions, glucose.identifiers) == (24, (), ("pat_id", "DofB"))


@pytest.mark.parametrize("suffix", ["xls", "xlsx"])
def test_offset_tables_and_mixed_cells(suffix):
    assert table(f"files/readxl/geometry.{suffix}").cells.loc[6].to_dict() == {
        "B3": "B6",
        "C3": "C6",
        "D3": "D6",
    }
    mixed = read_table(shared(f"files/readxl/type-me.{suffix}"), choices=ReadingChoices("logical_coercion"))
    assert mixed.questions[0].rows == (5, 8, 10)


@pytest.mark.parametrize("file", ["sample.sav", "sample.zsav", "sample.dta", "sample_missing.sav"])
def test_spss_and_stata(file):
    values = table(f"files/pyreadstat/{file}").values
    assert_array_equal(values["mynum"].dropna(), [1.1, 1.2, -1000.3, -1.4, 1000.3])
    assert list(values["myord"].dropna()) == ["low", "medium", "high", "low", "low"]
    assert values["mydate"].iloc[0] == pd.Timestamp("2018-05-06")


def test_statas_lettered_gaps():
    assert_array_equal(table("files/pyreadstat/missing_test.dta").values, [[np.nan] * 8 + [1]])


def test_redcap():
    assert list(table("files/redcapr/decimal-comma/data.csv").values["weight"])[:3] == [52.3, 92.3, 123.4]
    assert list(table("files/redcapr/checkboxes-1/data.csv").values["check_one___1"])[:3] == [1, 0, 1]
    question = table(path := "files/redcapr/longitudinal/data.csv").questions[0]
    wide = read_table(shared(path), choices=ReadingChoices().answer(question.answers[0]))
    assert (len(wide), wide.values["age"].iloc[0]) == (3, 31)
    assert wide.values["vld1 [visit_1]"].iloc[0] == 5.6
    assert {"study_id", "first_name", "telephone_1", "email", "dob"} <= set(wide.identifiers)
