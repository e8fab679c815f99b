import csv
import io
from contextlib import suppress

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gravida.cohorts.building import make_cohort
from gravida.errors import InputError
from gravida.reading.choices import ReadingChoices
from gravida.reading.table import read_table
from gravida.variables.known import MEASURES
from tests.matching.women import read_woman, read_women
from tests.reading.test_formats import FORMS

seeded = settings(
    max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
AWKWARD = st.text(max_size=6) | st.sampled_from(
    [
        *(
            "",
            "0",
            "1",
            "2",
            "yes",
            "no",
            "NA",
            "999",
            "<7",
            "1,234",
            "1.234",
            "11,8",
            "12+3",
            "12.3",
            "120/80",
        ),
        *(
            "70 kg",
            "150 lb",
            "164",
            "1e308",
            "1e999",
            "-inf",
            "1/2/2020",
            "2020-02-30",
            "Total",
            "kg",
            "²",
            "٣",
        ),
    ]
)
HEADERS = st.text(max_size=4) | st.sampled_from(
    ["id", "Weight (kg)", "Height (cm)", "BP", "Gestation", "date", "Diabetes", "redcap_event_name", "y"]
)


def as_csv(rows, delimiter=",", end="\r\n"):
    csv.writer(buffer := io.StringIO(), delimiter=delimiter, lineterminator=end).writerows(rows)
    return buffer.getvalue()


@seeded
@given(
    st.lists(
        st.tuples(st.none() | st.integers(-5000, 5000), st.booleans(), st.dates()), min_size=1, max_size=20
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["An audit"], []]]),
)
def test_random_tables_come_back(rows, delimiter, mark, end, encoding, title):
    numbers = [np.nan if number is None else number + 0.25 for number, _, _ in rows]
    cells = [
        [str(number).replace(".", mark), "Yes" if answer else "no", day.isoformat()]
        for number, (_, answer, day) in zip(numbers, rows, strict=True)
    ]
    table = read_table(as_csv([*title, ["Größe", "b", "c"], *cells], delimiter, end).encode(encoding))
    assert table.cells.to_numpy().tolist() == cells
    np.testing.assert_array_equal(table.values["Größe"], numbers)
    assert list(table.values["b"]) == [answer for _, answer, _ in rows]
    assert list(table.values["c"]) == [pd.Timestamp(day) for _, _, day in rows]


@seeded
@given(
    st.lists(HEADERS, min_size=3, max_size=3), st.lists(st.lists(AWKWARD, min_size=3, max_size=3), max_size=6)
)
def test_awkward_tables_and_any_answer_raise_nothing_but_input_errors(header, rows):
    data = as_csv([header, *rows]).encode()
    with suppress(InputError):
        table = read_table(data)
        read_women(table, [variable for variable in table.variables if variable.kind != "text"])
        for question in (*table.questions, *table.suggestions):
            for answer in question.answers:
                read_table(data, choices=ReadingChoices().answer(answer))
        make_cohort(table, table.variables[0].name, [table.variables[-1].name])


@seeded
@given(st.sampled_from(["clean", "utf-16", "gzip", "zip", "xlsx", "ods", "parquet"]), st.data())
def test_damaged_files_raise_nothing_but_input_errors(form, data):
    start = data.draw(st.integers(0, len(FORMS[form])))
    end = start + data.draw(st.sampled_from([0, 1, 10, 10**6]))
    with suppress(InputError):
        read_table(FORMS[form][:start] + data.draw(st.binary(max_size=4)) + FORMS[form][end:])


@seeded
@given(st.sampled_from([m for m in MEASURES.values() if m.variable().is_usable]), AWKWARD)
def test_a_form_never_yields_an_impossible_value(measure, text):
    value = read_woman({measure.label: text}, [measure.variable()]).values.iloc[0, 0]
    assert pd.isna(value) or value in measure.levels or measure.low <= value <= measure.high
