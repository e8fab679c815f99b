"""Files that were once misread or refused, and their relatives."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from gravida import InputError, ReadingChoices, make_cohort, read_table
from gravida.reading.questions import OpenQuestion
from gravida.variables.known import MEASURES
from tests.cli.commands import gravida
from tests.faults import FAULTS
from tests.matching.women import read_woman, read_women
from tests.reading.small import table_of
from tests.reading.test_formats import zipped
from tests.shared_files import shared


def sheet(rows, *merges):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    book.save(file := io.BytesIO())
    return read_table(file.getvalue())


def answering(source, question, answer):
    return read_table(source, choices=ReadingChoices().answer(question.answers[answer]))


def test_a_cell_merged_down_belongs_to_each_row():
    assert read_table(FAULTS / "merged-down.xlsx").values["PE"].tolist() == [1] * 3 + [0] * 5


def test_a_woman_merged_over_two_rows_is_one_woman():
    table = sheet([["Age", "PE"], [30, "yes"], [], [31, "no"]], "A2:A3", "B2:B3")
    assert table.values.to_numpy().tolist() == [[30, 1], [31, 0]]


def test_a_header_merged_across_names_each_column_of_values():
    rows = [
        ["Audit"],
        ["Age", "BP", None, "Hb", None, "PE"],
        [30, 136, 112, 11, None, 1],
        [31, 120, 80, 12, None, 0],
    ]
    table = sheet(rows, "A1:F1", "B2:C2", "D2:E2")
    assert table.values.loc[3].to_dict() == {"Age": 30, "BP": 136, "BP (2)": 112, "Hb": 11, "PE": 1}


def test_the_lower_tier_of_a_header_is_no_woman():
    rows = [["Age", "Hb", "PE", "BP"], [None, None, None, "Systolic", "Diastolic"], [30, 11, 1, 136, 90]]
    table = sheet(rows, "A1:A2", "B1:B2", "C1:C2", "D1:E1")
    assert table.values.to_dict("records") == [
        {"Age": 30, "Hb": 11, "PE": 1, "Systolic": 136, "Diastolic": 90}
    ]


def test_hidden_rows_are_asked_about_for_each_file():
    table = read_table(file := FAULTS / "hidden-rows.xlsx")
    [question] = table.questions
    assert (question.code, question.column, question.rows) == ("hidden_rows", "", (6, 7))
    assert gravida("screen", file).code == 2
    every, shown = (answering(file, question, answer) for answer in (0, 1))
    assert (len(every), every.questions, shown.values["Age (years)"].tolist()) == (6, (), [25, 26, 27, 28])
    assert [change.count for change in shown.changes if change.may_be_women] == [2]
    assert read_table(file, choices=shown.choices.for_another_file()).questions == (question,)


def test_an_open_documents_merged_cells_and_hidden_rows():
    def cell(text, more=""):
        return (
            f'<table:table-cell office:value-type="string"{more}><text:p>{text}</text:p></table:table-cell>'
        )

    rows = [
        ("", cell("Age") + cell("PE")),
        ("", cell(30) + cell("yes", ' table:number-rows-spanned="2"')),
        ("", cell(31) + "<table:covered-table-cell/>"),
        (' table:visibility="filter"', cell(32) + cell("no")),
    ]
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row{more}>{cells}</table:table-row>" for more, cells in rows)
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:document-content {" ".join(spaces)}><table:table table:name="Women">{body}'
        "</table:table></office:document-content>",
    }
    table = read_table(zipped(**files))
    assert (table.values["PE"].tolist(), table.questions[0].rows) == ([1, 1, 0], (4,))


def test_a_formula_that_was_never_calculated_is_no_zero():
    table = read_table(file := FAULTS / "uncalculated-formula.xlsx")
    [question] = table.questions
    assert (question.code, question.column, question.rows) == (
        "uncalculated",
        table.variables[2].name,
        (2, 3, 4),
    )
    with pytest.raises(OpenQuestion):
        table.settled(question.column)
    settled = answering(file, question, 0)
    assert (settled.questions, settled.values[question.column].count()) == ((), 0)


def test_a_stored_result_of_zero_among_others_is_kept():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["Gravidity", "Earlier"])
        for row in (1, 2, 3):
            page.write(row, 0, row)
            page.write_formula(row, 1, f"=A{row + 1}-1", None, row - 1)
    table = read_table(file.getvalue())
    assert (table.values["Earlier"].tolist(), table.questions) == ([0, 1, 2], ())


@pytest.mark.parametrize(
    "error",
    ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#SPILL!", "#WERT!", "Err:502"],
)
def test_a_spreadsheets_error_is_a_gap(error):
    table = read_table((FAULTS / "null-category.csv").read_text().replace("#NULL!", error).encode())
    assert (table.variable("ethnicity").levels, table.values["ethnicity"].count()) == (("Asian", "White"), 3)


def test_partly_labelled_numbers_stay_numbers():
    table = read_table(FAULTS / "partly-labelled.sav")
    assert (table.values.mean().tolist(), table.questions) == ([4.375, 5.125], ())
    assert [variable.codes for variable in table.variables] == [(), ()]


@pytest.fixture(params=[pyreadstat.write_sav, pyreadstat.write_dta])
def labelled(request, tmp_path):
    def read(values, labels):
        request.param(pd.DataFrame({"x": values}), tmp_path / "x", variable_value_labels={"x": labels})
        return read_table(tmp_path / "x")

    return read


@pytest.mark.parametrize(("code", "label"), [(0, "Not weighed"), (998, "Scales broken"), (-1, "Home visit")])
def test_a_labelled_number_that_may_be_no_measurement_is_asked_about(labelled, code, label):
    [question] = labelled([40, 62, 180, code], {code: label}).questions
    assert (question.code, question.rows) == ("missing_code", (5,))


def test_a_scale_with_three_anchors_is_numbers_and_a_stray_code_unmakes_no_category(labelled):
    assert labelled([1, 2, 3, 4, 5], {1: "Never", 3: "Often", 5: "Always"}).values["x"].mean() == 3
    variable = labelled([1, 2, 3, 1, 7], {1: "White", 2: "Black", 3: "Asian"}).variable("x")
    assert variable.levels == ("7", "Asian", "Black", "White")
    assert variable.codes == (("1", "White"), ("2", "Black"), ("3", "Asian"))


def test_a_yes_or_no_column_keeps_its_codes():
    variable = read_table(FAULTS / "labelled-codes.sav").variable("htn")
    assert (variable.kind, variable.codes) == ("binary", (("1", "No"), ("2", "Yes")))


def test_polish():
    assert list(read_table(FAULTS / "polish-cp1250.csv").cells) == ["Wiek", "Ciąża"]


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        *((name, "cp1252") for name in ("Creatinine (µmol/L)", "BMI (kg/m²)", "Año", "Gestação", "Højde")),
        *(("Ciąża", "cp1250"), ("孕妇年龄与妊娠高血压", "gb18030"), ("체중", "cp949")),
    ],
)
def test_a_usual_encoding_needs_no_choice(header, encoding):
    assert list(read_table(f"Age,{header}\n30,55\n28,61\n".encode(encoding)).cells) == ["Age", header]


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("Miejscowość", "cp1250"),
        ("孕妇年龄", "gb18030"),
        ("Těhotenství", "windows-1250"),
        ("Беременность", "cp1251"),
    ],
)
def test_a_chosen_encoding_is_used_and_does_not_garble_a_later_file_in_utf_8(header, encoding, tmp_path):
    for actual in (encoding, "utf-8"):
        (file := tmp_path / "women.csv").write_text(f"Age;{header}\n30;1\n28;0\n", actual)
        shown = json.loads(gravida("inspect", file, "--json", "--encoding", encoding).out)
        assert shown["columns"][1]["name"] == header


@pytest.mark.parametrize("encoding", ["klingon", "base64", "ascii"])
def test_an_encoding_that_does_not_fit_is_asked_again(encoding):
    with pytest.raises(OpenQuestion) as raised:
        read_table(FAULTS / "polish-cp1250.csv", choices=ReadingChoices(encoding=encoding))
    assert raised.value.question.code == "encoding"


def test_a_form_that_was_never_opened_is_not_unaffected():
    table = read_table(file := FAULTS / "redcap-unfilled-form.csv")
    with pytest.raises(OpenQuestion) as raised:
        make_cohort(table, "complications___1", ["age"])
    question = raised.value.question
    assert (question.code, question.rows) == ("unfilled_form", (6, 7, 8, 9))
    cohorts = [
        make_cohort(answering(file, question, answer), "complications___1", ["age"]) for answer in (0, 1)
    ]
    assert [(cohort.events, cohort.unknown_outcomes) for cohort in cohorts] == [(2, 4), (2, 0)]


def test_an_incomplete_form_that_holds_an_answer_was_opened():
    table = read_table(shared("files/redcapr/checkboxes-1/data.csv"))
    assert_array_equal(table.values["check_one___1"], [1, 0, 1, nan])


def test_unfilled_forms_in_an_export_of_labels():
    boxes = ["Checked", "Unchecked", "Unchecked"]
    table = table_of({"Outcome (choice=PE)": boxes, "Complete?": ["Complete", "Unverified", "Incomplete"]})
    assert_array_equal(table.values["Outcome (choice=PE)"], [1, 0, nan])


def tallied(header, women, lowest=0):
    return table_of({header: np.repeat(np.arange(len(women)) + lowest, women).astype(str).tolist()})


@pytest.mark.parametrize(
    ("header", "women", "lowest"),
    # The second is race in Hosmer and Lemeshow's study of low birth weight.
    [("Herkunft", [6, 40, 4, 60, 190], 0), ("grp", [96, 26, 67], 1), ("Race", [60, 20, 10, 6, 4], 0)],
)
def test_likely_codes_are_asked_about_before_they_predict(header, women, lowest):
    table = tallied(header, women, lowest)
    assert table.settled(header).kind == "number"
    with pytest.raises(OpenQuestion) as raised:
        table.settled_predictor(header)
    answered = [table.read_with(table.choices.answer(answer)) for answer in raised.value.question.answers]
    assert [each.settled_predictor(header).kind for each in answered] == ["category", "number"]
    assert answered[0].values[header].value_counts(sort=False).tolist() == women


def test_numbers_that_could_be_either_are_pointed_out_and_block_nothing():
    table = tallied("Gruppe", [60, 20, 10, 6, 4])
    assert [question.column for question in table.possible_codes] == ["Gruppe"]
    assert table.settled_predictor("Gruppe").kind == "number"


@pytest.mark.parametrize("header", ["Parity", "Gravidity", "Number of fetuses", "Cigarettes", "Apgar5"])
def test_a_named_count_is_not_asked_about(header):
    assert tallied(header, [90, 5, 60, 3, 40], 1).possible_codes == ()


def test_an_ordered_scale_of_a_real_survey_predicts_unasked():
    survey = read_table(shared("data/brfss2015_5050.csv.zip"))
    assert {survey.settled_predictor(name).kind for name in ("Age", "GenHlth", "Education", "Income")} == {
        "number"
    }


@pytest.mark.parametrize(
    "text",
    [
        (FAULTS / "space-separated.txt").read_text(),
        "pe risk\r\n1 0,5\r\n0 0,1\r\n1 0,3\r\n0 0,2\r\n",
        "  pe   risk\n   1    0.5\n   0    0.1 \n   1    0.3\n   0    0.2\n",
        '"pe" "risk"\n"1" 1 0.5\n"2" 0 0.1\n"5" 1 0.3\n"9" 0 0.2\n',
    ],
    ids=["quoted", "decimal commas", "aligned", "row names"],
)
def test_columns_parted_by_spaces(text):
    values = read_table(text.encode()).values[["pe", "risk"]]
    assert values.to_numpy().tolist() == [[1, 0.5], [0, 0.1], [1, 0.3], [0, 0.2]]


@pytest.mark.parametrize("text", ["Weight today\n70 kg\n61 kg\n", "Her name\nAnn Lee\nBea Cho\n"])
def test_one_column_with_spaces_stays_one(text):
    assert read_table(text.encode()).cells.shape == (2, 1)


def test_rs_row_names_shift_no_column():
    values = read_table(FAULTS / "r-row-names.tsv").values[["age", "pe"]]
    assert values.to_numpy().tolist() == [[30, 0], [35, 1], [28, 0]]
    with pytest.raises(InputError, match="more cells"):
        read_table(b"id,bmi\n1,22,5\n2,23,1\n")


def test_compact_dates():
    dates = ReadingChoices().with_column("Booked", kind="date")
    expected = pd.to_datetime(["2023-04-29", "2023-05-31", "2024-02-19"]).tolist()
    assert read_table(FAULTS / "compact-dates.csv", choices=dates).values["Booked"].tolist() == expected
    assert (
        table_of({"Booked": ["29042023", "31052023", "19022024"]}, dates).values["Booked"].tolist()
        == expected
    )


def test_risks_of_one_in_n():
    assert_allclose(read_table(FAULTS / "one-in-n.csv").values["Risk"], [1 / 20, 1 / 400, 1 / 75, 1 / 1500])
    assert gravida("evaluate", FAULTS / "one-in-n.csv", "--outcome", "PE", "--risk", "Risk").code == 0


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("FMF", ["1:20", "1 : 75", "1:1,500"], [0.05, 1 / 75, 1 / 1500]),
        ("Risk", ["1:20", "1/40", "0.1"], [0.05, 0.025, 0.1]),
        ("Risk (%)", ["1 in 20", "2 in 100", "7"], [5, 2, 7]),
    ],
)
def test_other_ways_to_write_a_risk(header, cells, expected):
    assert_allclose(table_of({header: cells}).values[header], expected)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Seen", ["1:20", "1:45", "1:05"]),
        ("Seen", ["1:20", "11:45", "9:30"]),
        ("ANA", ["1:40", "1:160", "1:640"]),
        ("Antibody titre", ["1:40", "1:100", "1:160"]),
        ("Risk", ["1 in 20", "1 in 50", "250"]),
    ],
)
def test_what_only_looks_like_a_risk_is_no_number(header, cells):
    assert table_of({header: cells}).variable(header).kind == "category"


def test_a_risk_beyond_a_limit_is_asked_about():
    table = table_of({"Risk": ["1 in 20", "1 in 50", "<1 in 10000"]})
    [question] = table.questions
    assert_allclose(
        table.read_with(table.choices.answer(question.answers[0])).values["Risk"], [0.05, 0.02, 1e-4]
    )


def test_bands_are_a_category():
    table = read_table(FAULTS / "bands.csv")
    assert (set(table.variable("BMI group").levels), table.questions) == ({"<25", "25-30", ">30"}, ())


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("Age (years)", ["<35", "≥35", "<35"], "category"),
        ("BMI", ["<18.5", "18.5–24.9", "30+"], "category"),
        ("Cigarettes", ["0", "0", "0", "0", "1-9", ">=10"], "category"),
        ("hCG", ["<5", ">1000", "20"], "number"),
    ],
)
def test_bands_and_the_limits_of_a_test(header, cells, kind):
    assert table_of({header: cells}).variable(header).kind == kind


@pytest.mark.parametrize("typed", ["12+7", "12w9d", "12+10", "12+7/40"])
def test_too_many_days_are_named(typed):
    gestation = [MEASURES["gestation"].variable()]
    listed = read_women(table_of({"Gestation": ["12+3", typed]}), gestation)
    assert listed.usable.tolist() == [True, False]
    assert "0 to 6" in listed.problems[1]
    assert "0 to 6" in read_woman({"Gestation": typed}, gestation).problems[0]


def test_a_data_frame_is_taken_as_it_is_typed():
    frame = pd.DataFrame(
        {
            "Site": ["years", "Site", "north", "Total"],
            "hCG": [980, 2.451, 12.105, 640],
            "Sum": [1, 20, 30, 51],
            "Group": pd.Categorical([0, 4, 2, 0]),
        },
        index=[7, 3, 9, 1],
    )
    table = read_table(frame)
    assert (table.questions, table.changes, table.values.index.tolist()) == ((), (), [2, 3, 4, 5])
    assert_array_equal(table.values[["hCG", "Sum"]], frame[["hCG", "Sum"]])
    assert table.variable("Group").levels == ("0", "2", "4")


def test_a_frames_numbers_do_not_settle_the_comma_in_its_text():
    table = read_table(pd.DataFrame({"BMI": [22.5, 30.1], "Dose": ["1,234", "2,345"]}))
    assert [(question.code, question.column) for question in table.questions] == [("decimal", "Dose")]
