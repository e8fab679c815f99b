import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from gravida.errors import InputError
from gravida.reading.choices import ColumnChoices, ReadingChoices
from gravida.reading.questions import OpenQuestion
from gravida.reading.table import read_table
from tests.reading.small import answered, table_of

GAP = np.nan


@pytest.mark.parametrize(
    ("cells", "kind", "levels"),
    [
        ("None|+|++", "category", ("+", "++", "None")),
        ("-|+|++", "category", ("+", "++", "-")),
        ("b|A|c|a|A", "category", ("A", "b", "c")),
        ("F|F|F", "category", ("F",)),
        ("no|former|current|no", "category", ("current", "former", "no")),
        ("T|F|F", "binary", ()),
        ("Checked|Unchecked", "binary", ()),
        ("0.0|1.0", "binary", ()),
        ("1|2", "number", ()),
    ],
)
def test_kinds(cells, kind, levels):
    table = table_of({"x": cells.split("|")})
    assert (table.variable("x").kind, table.variable("x").levels) == (kind, levels)
    assert table.values["x"].notna().all()


@pytest.mark.parametrize(
    ("header", "cells", "code", "answer", "expected"),
    [
        ("Hb", "12.1|11,8|<7", "bound", 0, [12.1, 11.8, 7]),
        ("Hb", "12.1|11,8|<7", "bound", 1, [12.1, 11.8, GAP]),
        ("x", "12.1|clotted|13", "stray_text", 0, [12.1, GAP, 13]),
        ("x", "Yes|No|-Yes", "stray_text", 0, [1, 0, 1]),
        ("x", "31|999.0|28", "missing_code", 0, [31, GAP, 28]),
        ("x", "31|999|28", "missing_code", 1, [31, 999, 28]),
        ("x", "0|1|9", "missing_code", 0, [0, 1, GAP]),
        ("x", "3|-9|5", "missing_code", 0, [3, GAP, 5]),
        ("x", "1,234|2,500", "decimal", 0, [1234, 2500]),
        ("x", "1,234|2,500", "decimal", 1, [1.234, 2.5]),
        ("x", "1.7|1,734|2.1", "decimal", 1, [1.7, 1.734, 2.1]),
        ("x", "1.7|1,734|1.234|2,1", "decimal", 1, [1.7, 1.734, 1.234, 2.1]),
        ("Weight", "70 kg|154 lb|65", "mixed_units", 0, [70, 69.853225, 65]),
        ("Height (cm)", "164|1.7 m|5'6\"", "mixed_units", 0, [164, 170, 167.64]),
        ("Height (cm)", "164|1.64|170", "impossible", 0, [164, GAP, 170]),
        ("Gestational age", "12,1|13,6|11", "weeks_and_days", 0, [12 + 1 / 7, 13 + 6 / 7, 11]),
        ("Gestational age", "12,1|13,6|11", "weeks_and_days", 1, [12.1, 13.6, 11]),
    ],
)
def test_an_ambiguity_is_asked_and_its_answer_settles_it(header, cells, code, answer, expected):
    table = answered({header: cells.split("|")}, code, answer)
    assert_allclose(table.values[header], expected)
    assert ReadingChoices.from_json(json.loads(json.dumps(table.choices.to_json()))) == table.choices


def test_a_point_in_a_file_of_semicolons_is_asked_unless_another_column_tells():
    assert read_table(b"a;b\n1e308;5\n1.234;6\n").questions[0].code == "decimal"
    assert read_table(b"a;b\n1.234;5\n2.500;6\n").questions[0].code == "decimal"
    assert list(read_table(b"a;b\n1.234;5,5\n2.500;6\n").values["a"]) == [1234, 2500]
    assert list(read_table(b"a,b\n1.234,5\n2.500,6\n").values["a"]) == [1.234, 2.5]


@pytest.mark.parametrize(("answer", "expected"), [(0, "2021-02-01"), (1, "2021-01-02")])
def test_day_or_month_first(answer, expected):
    table = answered({"Seen": ["01/02/2021", "03/04/2021"]}, "day_first", answer)
    assert table.values["Seen"].iloc[0] == pd.Timestamp(expected)


def test_a_question_lists_its_rows_and_blocks_only_its_column():
    table = table_of({"Hb": ["12.1", "<7", "11", "<7"], "x": ["1", "2", "3", "4"]})
    assert table.variable("hb ").kind == table.settled("x").kind == "number"
    with pytest.raises(OpenQuestion, match='"<7" in row 3') as raised:
        table.settled("Hb")
    assert raised.value.question.rows == (3, 5)


def test_a_spreadsheets_day_numbers_can_be_read_as_dates():
    table = table_of({"Seen": ["44269"]}, ReadingChoices().with_column("Seen", kind="date"))
    assert table.values["Seen"].iloc[0] == pd.Timestamp("2021-03-14")


def test_99_is_a_possible_pressure():
    assert not table_of({"Diastolic": ["60", "62", "65", "70", "71", "99"]}).questions


def test_gestation():
    table = table_of({"Gestation": ["12+3", "12w3d", "12 weeks 3 days", "13"]})
    assert_allclose(table.values["Gestation"], [87 / 7] * 3 + [13])


def test_a_blood_pressure_is_split():
    table = table_of({"BP": ["120/80", "135 / 85 mmHg", ""]})
    assert_allclose(table.values[["BP systolic", "BP diastolic"]], [[120, 80], [135, 85], [GAP, GAP]])
    assert [variable.measure for variable in table.variables[2:]] == ["systolic", "diastolic"]


def test_swapped_pressures_are_listed():
    table = table_of({"SBP (mmHg)": ["120", "70"], "DBP (mmHg)": ["80", "110"]})
    assert [(question.code, question.rows) for question in table.questions] == [("impossible", (3,))] * 2


@pytest.mark.parametrize(
    ("header", "value", "measure", "unit"),
    [
        ("Systolic pressure at 12 weeks (mmHg)", "112", "systolic", "mmHg"),
        ("Diastolic pressure at 8 weeks (mmHg)", "65", "diastolic_earlier", "mmHg"),
        ("Systolic pressure at 36 weeks (mmHg)", "112", "", "mmHg"),
        ("Mother's pre-pregnancy BMI (kg/m2)", "24", "bmi_before", "kg/m²"),
        ("Weight before pregnancy [lbs]", "150", "weight_before", "lb"),
        ("haemoglobin_g_l", "120", "haemoglobin", "g/L"),
        ("HbA1c (%)", "5.4", "hba1c", "%"),
        ("Baby birth weight (kg)", "3.2", "", "kg"),
        ("Weight (kg)", "3.2", "", "kg"),
        ("Weight gain (kg)", "25", "", "kg"),
        ("Father's age (years)", "33", "", "years"),
        ("Weight", "150", "", ""),
        ("Age", "4", "", ""),
        ("Gestational diabetes", "yes", "", ""),
        ("Pre-eclampsia", "yes", "", ""),
    ],
)
def test_a_header_confirms_a_measure_only_when_it_is_plain(header, value, measure, unit):
    table = table_of({header: [value]})
    assert (table.variable(header).measure, table.variable(header).unit) == (measure, unit)
    assert not table.questions


def test_bmi_is_derived_once_the_suggestions_are_confirmed():
    columns = {"Height": ["64", "66"], "Weight": ["150", "170"]}
    table, choices = table_of(columns), ReadingChoices()
    assert len(table.variables) == 3
    for suggestion in table.suggestions:
        choices = choices.answer(suggestion.answers[0])
    # 703.07 lb / in² is the customary formula.
    expected = [703.07 * 150 / 64**2, 703.07 * 170 / 66**2]
    assert_allclose(table_of(columns, choices).values["BMI (kg/m²)"], expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("header", "cells", "identifies"),
    [
        *((name, "7|8|9", True) for name in ("MRN", "PatientID", "NHS number", "Surname", "D.O.B.", "Tel")),
        ("x", "00001|00002|00003", True),
        ("x", "(415) 555-0100|+44 7700 900123|07700 900456", True),
        ("x", "01-02-2021|03-04-2021|25-04-2021", False),
        *(
            (name, "7|8|9", False)
            for name in ("Number of fetuses", "Drug name", "Folic acid", "Birth weight")
        ),
    ],
)
def test_identifiers(header, cells, identifies):
    table = table_of({header: cells.split("|")})
    assert (header in table.identifiers) is identifies
    assert list(table.cells[header]) == cells.split("|")


def test_choices_keep_nothing_of_an_identifier():
    choices = ReadingChoices().with_column("Name", replacements={"Zebedee": "x"})
    assert "Zebedee" not in str(table_of({"Name": ["Zebedee", "Q"]}, choices).choices.to_json())


def test_saved_choices_of_version_1_read_next_months_export():
    saved = {
        "version": 1,
        "decimal": ",",
        "columns": {"Hb": {"missing": ["999"], "replacements": {"<7": "7"}}},
    }
    choices = ReadingChoices.from_json(saved)
    assert choices.column("hb") == ColumnChoices(missing=("999",), replacements={"<7": "7"})
    assert_allclose(table_of({"HB ": ["999", "<7", "11,250"]}, choices).values["HB"], [GAP, 7, 11.25])


@pytest.mark.parametrize(
    "saved",
    [None, 3, {"version": 2}, {"decimal": ";"}, {"colour": 1}, {"columns": {"x": {"measure": "luck"}}}],
)
def test_damaged_choices_are_refused(saved):
    with pytest.raises(InputError, match="reading choices"):
        ReadingChoices.from_json(saved)


def test_a_mistyped_name_gets_a_hint():
    with pytest.raises(InputError, match='Did you mean "Smoker"'):
        table_of({"Smoker": ["yes"]}).variable("smokr")


@pytest.mark.parametrize(("cells", "expected"), [(["yes", "yes"], True), (["yes", "no"], False)])
def test_simulated(cells, expected):
    assert table_of({"simulated": cells}).simulated is expected
