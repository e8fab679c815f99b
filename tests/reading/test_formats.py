import gzip
import io
import subprocess
import sys
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from gravida.errors import InputError
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import OpenQuestion
from gravida.reading.table import read_table
from tests.reading.small import HEADER, ROWS, with_column, written

EXPECTED = pd.DataFrame(
    {
        "Clinic": pd.Categorical(["Zürich", "Leeds", "Zürich", "Leeds", "Leeds"]),
        "Age (years)": [31.0, 28, 40, 22, 35],
        "BMI": [22.5, 31.25, np.nan, 19.8, 27.1],
        "Income": [34500.0, 2980, 41000, 1250000, 18900],
        "Booked": np.array([row[4] for row in ROWS], "datetime64[s]"),
        "Smoker": [1.0, 0, 0, 1, 0],
        "Outcome": [0.0, 1, 0, 0, 1],
    }
)
CLEAN = written().encode()


def zipped(**files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def open_document():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in [HEADER, *ROWS]
    )
    sheet = f'<table:table table:name="Women">{rows}</table:table>'
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content>{sheet}</office:document-content>",
    }
    return zipped(**files)


def column(name, cells, delimiter=";"):
    return written(with_column(name, cells.split("|")), delimiter=delimiter)


TYPED = [[r[0], int(r[1]), r[2] and float(r[2]), int(r[3]), date.fromisoformat(r[4]), *r[5:]] for r in ROWS]
FORMS = {
    "clean": CLEAN,
    **{f"delimiter {mark!r}": written(delimiter=mark) for mark in ";\t|"},
    "Excel's sep line": "sep=;\n" + written(delimiter=";"),
    **{f"line end {end!r}": written(end=end) for end in ("\r\n", "\r")},
    "no last line end": CLEAN.rstrip(),
    **{code: written().encode(code) for code in ("utf-8-sig", "utf-16", "cp1252")},
    "decimal commas": column("BMI", "22,5|31,25||19,8|27,1"),
    "quoted decimal commas": column("BMI", '"22,5"|"31,25"||"19,8"|27.1', ","),
    "thousands commas": column("Income", '"34,500"|"2,980"|"41,000"|"1,250,000"|"18,900"', ","),
    "thousands points": column("Income", "34.500|2.980|41.000|1.250.000|18.900"),
    "thousands spaces": column("Income", "34 500|2\u00a0980|41'000|1 250 000|18\u202f900"),
    "titles": written(above=["Booking audit", "Exported:,2022-08-01", ""]),
    "wide title": written(above=["Audit,of,booking,visits"]),
    "units row": written([["", "years", "kg/m2", "", "dd/mm/yyyy", "yes/no", ""], *ROWS]),
    "row of no units": written([["", "-", "-", "-", "", "", ""], *ROWS]),
    "totals": written(below=["Total,156,,1347380,,,2"]),
    "totals with no label": written(below=[",156,,1347380,,,2"]),
    "notes": written(below=["", "Source: the booking clinic, 2022", "* BMI is self-reported"]),
    "ruled off": written(below=["-----"]),
    "empty rows": written([ROWS[0], [""], [" "] * 7, *ROWS[1:]], below=["", ""]),
    "empty columns": written([["", *row, ""] for row in ROWS], ["", *HEADER, ""]),
    "trailing delimiter": written([[*row, ""] for row in ROWS]),
    "repeated header": written([*ROWS[:2], HEADER, *ROWS[2:]]),
    "spaces": written([[f" {cell} " for cell in row] for row in ROWS], [f" {name} " for name in HEADER]),
    "yes and no": column("Smoker", "Yes|N|FALSE|y |no"),
    "letter case": column("Clinic", "Zürich|Leeds|zürich|LEEDS|Leeds"),
    **{f"gap {gap}": column("BMI", f"22.5|31.25|{gap}|19.8|27.1") for gap in ("NA", "n/a", "-", ".", " ")},
    "day first": column("Booked", "14/03/2021|2/4/2021|25.11.2021|05-01-22|30/06/2022 09:15"),
    "month first": column("Booked", "3/14/2021|4/2/2021|11/25/2021|1/5/22|6/30/2022 9:15 AM"),
    "month names": column("Booked", "14 Mar 2021|April 2nd, 2021|25-Nov-21|05JAN2022|2022-06-30T10:00:00Z"),
    "unit in the cell": column("Age (years)", "31 years|28yrs|40|22|35"),
    "gzip": gzip.compress(CLEAN),
    "zip": zipped(**{"women.csv": CLEAN, "__MACOSX/._women.csv": b"x"}),
    "xlsx": workbook(Notes=[["About this file"]], Women=[["Audit"], [], HEADER, *TYPED]),
    "ods": open_document(),
    "parquet": EXPECTED.to_parquet(),
    "data frame": EXPECTED,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_cohort(form):
    source = FORMS[form]
    table = read_table(source.encode() if isinstance(source, str) else source)
    assert table.questions == ()
    pd.testing.assert_frame_equal(table.values.reset_index(drop=True), EXPECTED)


@pytest.mark.parametrize("encoding", ["gb18030", "cp949"])
def test_east_asian_encodings(encoding):
    names = {"gb18030": ["孕妇年龄", "妊娠高血压"], "cp949": ["산모 나이", "임신성 고혈압"]}[encoding]
    assert list(read_table(written([["31", "0"], ["28", "1"]], names).encode(encoding)).values) == names


def test_accented_utf_8_is_not_taken_for_another_encoding():
    name = "Zoë Lîlü-Façtîmü"
    assert read_table(written(with_column("Clinic", [name] * 5)).encode()).variable("Clinic").levels == (
        name,
    )


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels(write, tmp_path):
    frame = pd.DataFrame({"age": [30.0, 41.0, 25.0], "pe": [1, 2, 2]})
    write(frame, tmp_path / "women", variable_value_labels={"pe": {1: "Yes", 2: "No"}})
    assert read_table(tmp_path / "women").values.to_numpy().tolist() == [[30, 1], [41, 0], [25, 0]]


def test_statas_single_precision_gives_the_numbers_that_were_typed(tmp_path):
    typed = [5.1, 4.9, 5.6, 7.0]
    pd.DataFrame({"marker": np.float32(typed)}).to_stata(tmp_path / "women", write_index=False)
    assert read_table(tmp_path / "women").values["marker"].tolist() == typed


def test_rows_keep_their_numbers_and_every_other_row_is_counted():
    text = written([ROWS[0], [""], *ROWS[1:]], above=["Audit", ""], below=["Total,156", "Seen by: A. B."])
    table = read_table(text.encode())
    assert list(table.values.index) == [4, 6, 7, 8, 9]
    assert len(table) + 1 + sum(change.count for change in table.changes) == text.count("\n")


def test_a_woman_with_only_her_number_is_not_a_note():
    table = read_table(b"id,age,bmi\nA1,30,22\nA2,31,25\nA3,,\n")
    assert list(table.cells["id"]) == ["A1", "A2", "A3"]


def test_the_foot_can_be_kept():
    assert len(read_table(written(below=["Total,156"]).encode(), choices=ReadingChoices(keep_foot=True))) == 6


def test_blank_and_repeated_headers_are_named():
    assert list(read_table(b",a,a,b\n1,2,3,4\n5,6,7,8\n").values) == ["Column 1", "a", "a (2)", "b"]


def test_a_file_with_no_header_asks():
    data = written(ROWS[1:], ROWS[0]).encode()
    with pytest.raises(OpenQuestion, match="Row 1 holds values") as raised:
        read_table(data)
    assert len(read_table(data, choices=ReadingChoices().answer(raised.value.question.answers[0]))) == 5


def test_sheets():
    data = workbook(First=[["a", "b"], [1, 2]], Second=[["c", "d"], [3, 4]])
    assert read_table(data).sheets == ("First", "Second")
    assert list(read_table(data, choices=ReadingChoices(sheet="second")).values) == ["c", "d"]
    with pytest.raises(OpenQuestion, match="First, Second"):
        read_table(data, choices=ReadingChoices(sheet="Third"))
    with pytest.raises(OpenQuestion, match="several files"):
        read_table(zipped(a=CLEAN, b=CLEAN))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b",,\n,,\n", "empty"),
        (b"age,bmi\n", "no rows"),
        (b"age,bmi\n30,22\n31,22,5\n32,24\n", "more cells than headers in row 3"),
        (b'age,bmi\n30,22\n31,"23\n32,24\n', "quotation mark in row 3"),
        (b'age,bmi\n30,22\n"31,23\n32,24\n', "quotation mark in row 3"),
        (b"%PDF-1.7", "document"),
        (bytes(range(256)), "not a table"),
        (FORMS["xlsx"][:900], "damaged"),
        (FORMS["gzip"][:60], "damaged"),
    ],
    ids=range(10),
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_table(tmp_path / "absent.csv")


UNDER_A_CAP = """
import resource, sys
from gravida.reading.table import read_table
from gravida.errors import InputError
resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**29, 3 * 2**29))
for path in sys.argv[1:]:
    try:
        read_table(path)
    except InputError as error:
        print(error)
print(sorted({"scipy", "sklearn"} & set(sys.modules)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")
def test_limits_are_refused_under_a_memory_cap_and_no_modelling_library_is_loaded(tmp_path):
    corner = openpyxl.Workbook()
    corner.active["A1"], corner.active["BXA1000000"] = "age", 1
    corner.save(tmp_path / "100,000,000 cells")
    with (tmp_path / "200 MB").open("wb") as file:
        file.truncate(201 * 2**20)
    (tmp_path / "1 GB").write_bytes(gzip.compress(b"0" * 2**24) * 65)
    (tmp_path / "2,000,000 rows").write_bytes(b"a,b\n" + b"1,2\n" * 2_000_001)
    (tmp_path / "2,000 columns").write_bytes(b"a," * 2000 + b"a\n" + b"1," * 2000 + b"1\n")
    paths = list(tmp_path.iterdir())
    run = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, text=True, check=True
    )
    *messages, libraries = run.stdout.splitlines()
    assert all(f"than {path.name}" in message for path, message in zip(paths, messages, strict=True)), (
        messages
    )
    assert libraries == "[]"


def test_formula_errors_are_counted_on_their_own_sheet():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, ratio in ((book.active, 2), (book.create_sheet("Faulty"), "#DIV/0!")):
        for row in (["Dose", "Ratio"], [1, ratio], [2, 0.5], [3, ratio], [4, 1.5]):
            sheet.append(row)
    book.save(file)
    for name, counts in (("Sheet", []), ("Faulty", [2])):
        table = read_table(file.getvalue(), choices=ReadingChoices(sheet=name))
        assert [change.count for change in table.changes if "formula" in change.message] == counts
        assert table.values["Ratio"].isna().sum() == sum(counts)


def test_a_formula_that_was_never_calculated_is_counted(tmp_path):
    pd.DataFrame({"a": [1, 2, 3], "b": ["=A2*2", 4, 6]}).to_excel(
        tmp_path / "f.xlsx", index=False, engine="openpyxl"
    )
    [change] = read_table(tmp_path / "f.xlsx").changes
    assert ("no result" in change.message, change.count) == (True, 1)
