"""From a file of any format, known by its content and not its name, to a grid of text."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from gravida.errors import InputError
from gravida.reading.formats.delimited import read_delimited
from gravida.reading.formats.grid import (
    MARGIN,
    MOST_BYTES,
    MOST_UNPACKED,
    TEXT,
    Declared,
    Grid,
    Merge,
    check_size,
    with_text,
)
from gravida.reading.formats.sheet_marks import SheetMarks, survey_sheets
from gravida.reading.formats.value_labels import doubtful_codes, names_categories
from gravida.reading.notation import find_name, name_key
from gravida.reading.questions import Answer, Change, OpenQuestion, Question
from gravida.wording import listed, quoted

HEADER_ROWS = 20


def read_grid(
    source: str | Path | bytes | pd.DataFrame, sheet: str | None, encoding: str | None = None
) -> Grid:
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    source = source if isinstance(source, bytes) else read_bytes(source)
    if len(source) > MOST_BYTES:
        raise InputError("The file is larger than 200 MB. Export only the part that you need, or zip it.")
    try:
        return _from_bytes(source, sheet, encoding)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    # Each library fails in its own way on a damaged file, and a panic in Rust is not even an Exception.
    except BaseException:
        raise InputError(
            "The file is damaged, cut short or protected by a password. Save it again as CSV or xlsx."
        ) from None


def read_bytes(path: str | Path) -> bytes:
    """No more of them than show that the file is too large."""
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open {path!s}: {error.strerror}.") from error


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)


def _from_bytes(data: bytes, sheet: str | None, encoding: str | None, packed: bool = False) -> Grid:
    if not data or data.isspace():
        raise InputError("The file is empty.")
    if data.startswith(b"\x1f\x8b") and not packed:
        with gzip.open(io.BytesIO(data)) as file:
            # Measured first, in constant memory.
            _check_unpacked(file.seek(MOST_UNPACKED + 1))
        return _from_bytes(gzip.decompress(data), sheet, encoding, packed=True)
    if data.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_unpacked(sum(member.file_size for member in archive.infolist()))
        if packed or {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
            return _from_workbook(data, sheet, survey_sheets(archive))
        files = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
        if len(files) == 1:
            return _from_bytes(archive.read(files[0]), sheet, encoding, packed=True)
        grid = _from_bytes(archive.read(_chosen(sheet, files)), None, encoding, packed=True)
        return replace(grid, sheets=tuple(files))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _from_workbook(data, sheet, None)
    if data.startswith(b"PAR1") and b"\0" in data[-8:]:
        return _from_parquet(data)
    if re.match(rb"\$FL[23]|<stata_dta>|[\x68-\x73][\x01\x02]\x01", data):
        return _from_labelled(data)
    if re.match(rb"\s*(%PDF|<\?xml|<html|<!doctype|<table|\{\s*\"|\[\s*\{)", data[:100], re.IGNORECASE):
        raise InputError(
            "The file is a document (PDF, HTML, XML or JSON), not a table. Save it as CSV or xlsx."
        )
    return read_delimited(data, encoding)


def _check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED:
        raise InputError("The file is larger than 1 GB unpacked. Export only the part that you need.")


def _chosen(sheet: str | None, names: Sequence[str]) -> str:
    if found := find_name(sheet or "", names):
        return found
    problem = (
        f"There is no sheet or file called {quoted(sheet)}" if sheet else "The archive holds several files"
    )
    answers = tuple(Answer(name, "sheet", name) for name in names)
    raise OpenQuestion(Question("sheet", "", f"{problem}. Choose one of: {listed(names)}.", (), answers))


def _from_workbook(data: bytes, wanted: str | None, surveyed: Mapping[str, SheetMarks] | None) -> Grid:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    # To find an xlsx's merged cells, calamine would read each sheet twice.
    load = partial(book.get_sheet_by_name, load_merged_cells=surveyed is None)
    tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
    names = tuple(tab.name for tab in tabs)
    alike: list[str] = []
    if wanted and len(names) > 1:
        sheet = load(_chosen(wanted, names))
    else:
        # A cover sheet of notes has one column.
        shown = (load(tab.name) for tab in tabs if tab.visible == SheetVisibleEnum.Visible)
        tables = (sheet for sheet in shown if min(sheet.height, sheet.width) > 1)
        sheet = next(tables, None) or load(names[0])
        alike = [other.name for other in tables if _share_headers(sheet, other)]
    check_size(sheet.height - MARGIN, sheet.width)
    columns = [_texts(cells) for cells in zip(*sheet.to_python(skip_empty_area=False), strict=True)]
    changes = []
    if len(names) > 1:
        unread = f", and not the women of {listed([*map(quoted, alike)])}" if alike else ""
        read = f"Read the sheet {quoted(sheet.name)}, one of {len(names)}{unread}"
        changes.append(Change("", read, 0, may_be_women=bool(alike or wanted)))
    if surveyed is None:
        marks = SheetMarks(merges=[Merge(*start, *end) for start, end in sheet.merged_cell_ranges])
    else:
        marks = surveyed.get(sheet.name, SheetMarks())
    if count := marks.errors + sum(map(len, marks.uncalculated.values())):
        changes.append(
            Change("", "Read cells with a formula error, such as #DIV/0!, or no result, as missing", count)
        )
    height, width = len(columns[0]) if columns else 0, len(columns)
    for place in marks.uncalculated.keys() & range(width):
        columns[place] = with_text(columns[place], marks.uncalculated[place], "")
    return Grid(
        columns,
        sheets=names,
        changes=tuple(changes),
        alike_sheets=(sheet.name, *alike) if alike else (),
        declared={
            place: Declared(uncalculated=tuple(row + 1 for row in rows))
            for place, rows in marks.uncalculated.items()
        },
        merges=tuple(
            Merge(top, left, min(bottom, height - 1), min(right, width - 1))
            for top, left, bottom, right in marks.merges
            if top < height and left < width
        ),
        hidden=tuple(marks.hidden),
    )


def _share_headers(*sheets: Any) -> bool:
    """A list of codes has the same names, but down a column."""
    first, second = (
        [
            {name_key(c) for c in row if isinstance(c, str)} - {""}
            for row in sheet.to_python(nrows=HEADER_ROWS)
        ]
        for sheet in sheets
    )
    widest = max(first, key=len)
    return any(len(widest & row) >= max(2, len(widest) / 2) for row in second)


def _from_parquet(data: bytes) -> Grid:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data))
    check_size(file.metadata.num_rows, file.metadata.num_columns)
    _check_unpacked(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)))
    return _from_frame(file.read().to_pandas(integer_object_nulls=True))


def _from_labelled(data: bytes) -> Grid:
    """SPSS and Stata, with their value labels and declared missing codes."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if data.startswith(b"$FL") else pyreadstat.read_dta
    _, about = read(io.BytesIO(data), metadataonly=True)
    check_size(about.number_rows or 0, about.number_columns)
    frame, about = read(io.BytesIO(data), user_missing=True)
    changes, declared = [], {}
    for place, (name, column) in enumerate(frame.items()):
        if about.readstat_variable_types[name] == "float":
            column = column.map(_as_typed)
        labels = about.variable_value_labels.get(name, {})
        codes = pd.Series(list(labels), dtype=object)
        if about.readstat_variable_types[name] != "string":
            # Stata's lettered gaps may have labels too.
            codes = codes[[not isinstance(code, str) for code in codes]]
        labels = {code: labels[code] for code in codes[~_is_missing(codes, name, about)]}
        missing = _is_missing(column, name, about)
        column = column.astype(object).mask(missing)
        labelled = column.isin(list(labels))
        changes.append(Change(name, "Read the file's declared missing codes as missing", int(missing.sum())))
        if labels and names_categories(column, labels):
            column = column.mask(labelled, column.map(labels))
            declared[place] = Declared(codes=tuple((cell_text(code), labels[code]) for code in labels))
            changes.append(Change(name, "Read codes as their value labels", int(labelled.sum())))
        elif labels:
            declared[place] = Declared(doubtful=tuple((c, labels[c]) for c in doubtful_codes(column, labels)))
            changes.append(Change(name, "Kept the numbers, since only some have labels", int(labelled.sum())))
        frame[name] = column
    return replace(_from_frame(frame), changes=tuple(c for c in changes if c.count), declared=declared)


def _is_missing(values: pd.Series, name: str, about: Any) -> pd.Series:
    missing = values.isin(about.missing_user_values.get(name, []))
    for span in about.missing_ranges.get(name, []):
        missing |= values.between(span["lo"], span["hi"])
    return missing


def _as_typed(value: object) -> object:
    """Stata's default type is single precision, and pyreadstat widens its 5.1 to 5.0999999, under a cut."""
    return float(str(np.float32(value))) if isinstance(value, float) and not value.is_integer() else value


def _from_frame(frame: pd.DataFrame) -> Grid:
    check_size(*frame.shape)
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for name, column in frame.items():
        typed = column.dtype.kind in "iuf" or isinstance(column.dtype, pd.StringDtype)
        cells = pa.table({"": column})[0].combine_chunks().cast(TEXT) if typed else _texts(column)
        columns.append(pa.concat_arrays([_texts([name]), cells.fill_null("")]))
    coded = [place for place, dtype in enumerate(frame.dtypes) if _is_coded(dtype)]
    return Grid(columns, named=True, declared=dict.fromkeys(coded, Declared("category")))


def _is_coded(dtype: Any) -> bool:
    """A categorical of numbers. With two values it may be an outcome, and reads better as it stands."""
    return (
        isinstance(dtype, pd.CategoricalDtype)
        and dtype.categories.dtype.kind in "iuf"
        and len(dtype.categories) > 2
    )


def _texts(values: Iterable[Any]) -> pa.Array:
    return pa.array([cell_text(value) for value in values], TEXT)
