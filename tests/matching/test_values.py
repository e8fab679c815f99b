import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from gravida.errors import InputError
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import OpenQuestion
from gravida.variables.known import MEASURES
from gravida.variables.variable import Variable
from tests.matching.women import read_woman, read_women
from tests.reading.small import table_of

WEIGHT = MEASURES["weight"].variable("Weight (kg)")
CLINIC = Variable("Clinic", "category", ("1", "2", "North"))
SMOKER = Variable("Smoker", "binary")


def typed(variable, text):
    return read_woman({variable.name: text}, [variable])


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        ("haemoglobin", "11,8", 11.8),
        ("haemoglobin", "118 g/L", 11.8),
        ("haemoglobin", " ", np.nan),
        ("haemoglobin", None, np.nan),
        ("weight", "220.462 lb", 100),
        ("weight", np.float64(99), 99),
        ("height", "5 ft 5 in", 165.1),
        ("hba1c", "48 mmol/mol", 6.54),
        ("fasting_glucose", "126 mg/dL", 7),
        ("gestation", "12+3", 87 / 7),
        ("gestation", 12.5, 12.5),
        ("systolic", "250", 250),
        ("parity", "1", 1),
        ("uterine_pi", "1.734", 1.734),
        ("smoker", True, 1),
        ("smoker", "unknown", np.nan),
    ],
)
def test_a_typed_value(key, text, expected):
    woman = typed(MEASURES[key].variable(), text)
    assert woman.problems == ("",)
    assert_allclose(woman.values.iloc[0], [expected], rtol=1e-3)


@pytest.mark.parametrize(
    ("variable", "text", "problem"),
    [
        (MEASURES["height"].variable(), "1.64", "it may be in m"),
        (MEASURES["haemoglobin"].variable(), "118", "it may be in g/L"),
        (MEASURES["haemoglobin"].variable(), "<7", "is a limit"),
        (MEASURES["gestation"].variable(), "12.3", "12+3"),
        (MEASURES["uterine_pi"].variable(), "1,734", "decimal mark"),
        (WEIGHT, "164 cm", "cannot be converted to kg"),
        (WEIGHT, "inf", "not a number"),
        (Variable("wt", "number"), "150 LB", "number alone"),
        (SMOKER, "2", "neither yes nor no"),
        (CLINIC, "South", "not one of 1, 2, North"),
    ],
)
def test_a_refused_value(variable, text, problem):
    woman = typed(variable, text)
    assert problem in woman.problems[0]
    assert woman.values.isna().all(axis=None)


def test_swapped_pressures():
    variables = [MEASURES[key].variable(key) for key in ("systolic", "diastolic")]
    assert "swapped" in read_woman({"systolic": 70, "diastolic": 110}, variables).problems[0]


def test_a_list_is_matched_and_converted_and_one_bad_row_stops_no_other():
    columns = {
        "clinic ": ["2.0", "north", "East"],
        "Wt (lb)": ["220.462", "heavy", "150"],
        "SMOKER": ["Y", "", "0"],
    }
    women = read_women(table_of(columns), [WEIGHT, CLINIC, SMOKER])
    expected = {
        "Weight (kg)": [100, np.nan, 68.0389],
        "Clinic": pd.Categorical(["2", "North", None], CLINIC.levels),
        "Smoker": [1, np.nan, 0],
    }
    pd.testing.assert_frame_equal(women.values, pd.DataFrame(expected, pd.Index([2, 3, 4], name="row")))
    assert list(women.usable) == [True, False, False]


def test_a_weight_with_no_unit_is_asked_about():
    columns = {"Weight": ["150"]}
    with pytest.raises(OpenQuestion, match=r"such as 150.*lb, kg") as raised:
        read_women(table_of(columns), [WEIGHT])
    table = table_of(columns, ReadingChoices().answer(raised.value.question.answers[0]))
    assert_allclose(read_women(table, [WEIGHT]).values, [[68.0388555]])


def test_a_unit_in_a_few_cells_does_not_spread_to_the_others():
    women = read_women(table_of({"Weight (kg)": ["70", "220.462 lb"]}), [WEIGHT])
    assert_allclose(women.values, [[70], [100]], rtol=1e-5)


def test_bmi_comes_from_height_and_weight():
    table = table_of({"height_cm": ["200", "1.6"], "weight_kg": ["100", "60"]})
    women = read_women(table, [MEASURES["bmi"].variable()])
    assert_allclose(women.values["BMI"], [25, np.nan])
    assert list(women.usable) == [True, False]


def test_a_missing_column():
    with pytest.raises(InputError, match='no column "Weight'):
        read_women(table_of({"Weight before pregnancy (kg)": ["70"]}), [WEIGHT])
