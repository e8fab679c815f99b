import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gravida.cohorts.building import make_cohort, outcome_values, read_outcome
from gravida.errors import InputError
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import OpenQuestion
from gravida.reading.table import read_table
from tests.reading.small import table_of

COLUMNS = {
    "MRN": ["b7", "A1", "B7 ", ""],
    "Age": ["30", "41", "25", "33"],
    "Height (cm)": ["164", "1.64", "170", "158"],
    "Hb": ["12", "11", "clotted", "13"],
    "Empty": ["", "NA", "", ""],
    "Seen": ["2020-01-01", "2021-07-02", "", "2020-07-02"],
    "Year": ["2020", "2021", "", "2020"],
    "PE": ["No", "Yes", "", "no"],
    "Coded": ["1", "2", "2", "1"],
    "None": ["no", "no", "", "no"],
}
TABLE = table_of(COLUMNS)


def test_a_woman_with_no_outcome_stays_unlabelled():
    cohort = make_cohort(TABLE, "pe", ["age"])
    assert_array_equal(cohort.outcome, [0, 1, np.nan, 0])
    assert (cohort.outcome_name, cohort.event, list(cohort.values)) == ("PE", "Yes", ["Age"])
    assert outcome_values(TABLE, "PE") == ("No", "Yes")


@pytest.mark.parametrize(
    ("outcome", "predictors", "message"),
    [
        ("None", ["Age"], "only one value"),
        ("Coded", ["Age"], 'which of "1", "2"'),
        ("MRN", ["Age"], "cannot be the outcome"),
        ("PE", [], "no predictors"),
        ("PE", ["Age", "pe"], "is the outcome"),
        ("PE", ["MRN"], "identifier"),
        ("PE", ["Seen"], "dates"),
        ("PE", ["Empty"], "is empty"),
        ("PE", ["Hb"], '"clotted" in row 4 is not a number'),
        ("PE", ["Height (cm)"], '"1.64" in row 3 is outside .* it may be in m'),
    ],
)
def test_refusals(outcome, predictors, message):
    with pytest.raises(InputError, match=message):
        make_cohort(TABLE, outcome, predictors)


def test_the_event_is_named_or_answered():
    assert_array_equal(read_outcome(TABLE, "Coded", "2.0").values, [0, 1, 1, 0])
    assert_array_equal(read_outcome(TABLE, "PE", "N").values, [1, 0, np.nan, 1])
    with pytest.raises(OpenQuestion) as raised:
        read_outcome(TABLE, "Coded")
    table = table_of(COLUMNS, ReadingChoices().answer(raised.value.question.answers[0]))
    assert_array_equal(read_outcome(table, "Coded").values, [1, 0, 0, 1])


@pytest.mark.parametrize(
    "cells", ["yes|no|no|unknown", "Y|N|N|U", "1|0|0|lost", "1|0|0|9", "PE|well|well|lost"]
)
def test_a_third_outcome_never_counts_as_healthy(cells):
    columns, event = {"y": cells.split("|")}, cells.split("|")[0]
    with pytest.raises(OpenQuestion) as raised:
        read_outcome(table_of(columns), "y", event)
    assert raised.value.question.rows == (5,)
    table = table_of(columns, ReadingChoices().answer(raised.value.question.answers[0]))
    assert_array_equal(read_outcome(table, "y", event).values, [1, 0, 0, np.nan])


def test_dates_and_years():
    assert_allclose(make_cohort(TABLE, "PE", ["Age"], date="Year").dates, [2020, 2021, np.nan, 2020])
    dates = make_cohort(TABLE, "PE", ["Age"], date="Seen").dates
    assert_allclose(dates, [2020, 2021.5, np.nan, 2020.5], atol=0.002, rtol=0)
    with pytest.raises(InputError, match="no dates or years"):
        make_cohort(TABLE, "PE", ["Age"], date="Age")


def test_mothers_do_not_depend_on_the_order_of_rows():
    backwards = table_of({name: cells[::-1] for name, cells in COLUMNS.items()})
    assert list(make_cohort(TABLE, "PE", ["Age"], mother="MRN").mothers) == [1, 0, 1, 2]
    assert list(make_cohort(backwards, "PE", ["Age"], mother="MRN").mothers) == [2, 1, 0, 1]


def test_a_column_of_pressure_readings_stands_for_both_halves():
    table = read_table(b"BP,PE\n120/80,no\n141/92,yes\n110/70,no\n")
    assert make_cohort(table, "PE", ["bp"]).values.to_numpy().tolist() == [[120, 80], [141, 92], [110, 70]]
