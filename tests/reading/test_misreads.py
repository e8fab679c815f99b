"""Files that could pass for clean ones, and would then give a wrong value or lose a woman."""

import pytest

from gravida import InputError, read_table


def read(*lines):
    return read_table("\n".join(lines).encode())


def test_a_last_woman_with_few_values_is_no_footnote():
    women = ["Ann Lee,30,120/80,70,164,no,no", "Bea Cho,31,118/76,60,160,no,no"]
    table = read("name,age,bp,weight,height,ivf,smoker", *women, "", "Mary Ann Smith,41,170/115,,,,")
    assert table.values["bp systolic"].tolist() == [120, 118, 170]


def test_summary_rows_are_no_women_but_initials_are():
    women = [f"A{row},{20 + row},{row % 2}" for row in range(9)]
    assert len(read("code,age,pe", *women, "Min,20,0", "Max,28,1", "SD,2.7,0.5", "N,9,9")) == 9
    assert len(read("initials,age,ivf", "AB,30,no", "CD,31,no", "SD,41,yes")) == 3


def test_two_stray_quotation_marks_swallow_no_rows():
    rows = [f"{20 + row},no," + ('"' if row in (2, 7) else "well") for row in range(10)]
    with pytest.raises(InputError, match="row 4 swallows"):
        read("age,pe,notes", *rows)
    assert len(read("age,pe,notes", '30,no,"seen,\nand well"', "31,no,well")) == 2


def test_a_label_above_the_header_keeps_its_meaning():
    header = ("Hospital number,Mother,,Partner,", ",Age (years),Weight (kg),Height (cm),Smoker")
    table = read(*header, *(f"{4000 + row},{25 + row},{60 + row},18{row},no" for row in range(6)))
    assert table.identifiers == ("Hospital number",)
    assert {variable.measure for variable in table.variables} == {"", "age", "weight"}


@pytest.mark.parametrize("header", ["Hosp No", "NHS", "UR number", "MR#", "Contact number", "Patient's name"])
def test_more_identifiers(header):
    assert read(f"{header},age", "4711,30", "4712,31", "4713,32").identifiers == (header,)


@pytest.mark.parametrize(
    ("header", "cells", "code"),
    [
        ("G/P", ["2+1", "0+0", "1+0"], "stray_text"),
        ("HbA1c (%)", ["0.054", "0.061", "0.05"], "impossible"),
        ("hCG", ["980", "2.450", "12.100", "640"], "decimal"),
        ("PAPP-A", ["0.3", "1.2", "2.9", "0.8", "1.1", "99.99"], "missing_code"),
    ],
)
def test_a_doubtful_column_is_asked_about(header, cells, code):
    table = read(f"{header}\tpe", *(f"{cell}\tno" for cell in cells))
    assert [question.code for question in table.questions] == [code]
