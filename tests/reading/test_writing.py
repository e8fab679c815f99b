import csv
import io

import pandas as pd
import pytest

from gravida.reading.csv_export import to_csv


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@A1", " =A1", "\t=A1", "a;=A1", "a\r=A1"])
@pytest.mark.parametrize("dtype", ["str", "category", object])
@pytest.mark.parametrize("separator", ",;")
def test_no_cell_starts_a_formula(text, dtype, separator):
    written = to_csv(pd.DataFrame({text: pd.Series([text], dtype=dtype)}))
    cells = [
        cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row
    ]
    assert cells
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_numbers_identifiers_and_gaps_are_left_alone():
    frame = pd.DataFrame({"id": ["007", "-3", None], "z": [-1.5, None, 2]}, index=[5, 6, 7])
    assert to_csv(frame) == "id,z\n007,-1.5\n-3,\n,2.0\n"
