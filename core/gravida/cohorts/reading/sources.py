"""From a file of any format, known by its content and not its name, to a grid of text."""

import gzip
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pyarrow as pa

from gravida.cohorts.questions import Answer, Change, OpenQuestion, Question
from gravida.cohorts.reading.delimited import read_delimited
from gravida.cohorts.reading.grid import MARGIN, MOST_BYTES, MOST_UNPACKED, TEXT, Grid, check_size
from gravida.cohorts.reading.notation import find_name, name_key
from gravida.cohorts.wording import listed, quoted
from gravida.errors import InputError

HEADER_ROWS = 20


def read_grid(source: str | Path | bytes | pd.DataFrame, sheet: str | None) -> Grid:
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    if not isinstance(source, bytes):
        try:
            with Path(source).expanduser().open("rb") as file:
                source = file.read(MOST_BYTES + 1)
        except OSError as error:
            raise InputError(f"Cannot open {source!s}: {error.strerror}.") from error
    if len(source) > MOST_BYTES:
        raise InputError("The file is larger than 200 MB. Export only the part that you need, or zip it.")
    try:
        return _from_bytes(source, sheet)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    # Each library fails in its own way on a damaged file, and a panic in Rust is not even an Exception.
    except BaseException:
        raise InputError(
            "The file is damaged, cut short or protected by a password. Save it again as CSV or xlsx."
        ) from None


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


def _from_bytes(data: bytes, sheet: str | None, packed: bool = False) -> Grid:
    if not data or data.isspace():
        raise InputError("The file is empty.")
    if data.startswith(b"\x1f\x8b") and not packed:
        with gzip.open(io.BytesIO(data)) as file:
            # Measured first, in constant memory.
            _check_unpacked(file.seek(MOST_UNPACKED + 1))
        return _from_bytes(gzip.decompress(data), sheet, packed=True)
    if data.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_unpacked(sum(member.file_size for member in archive.infolist()))
        if packed or {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
            return _from_workbook(data, sheet, _survey_sheets(archive))
        files = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
        if len(files) == 1:
            return _from_bytes(archive.read(files[0]), sheet, packed=True)
        return replace(_from_bytes(archive.read(_chosen(sheet, files)), None, True), sheets=tuple(files))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _from_workbook(data, sheet, {})
    if data.startswith(b"PAR1") and b"\0" in data[-8:]:
        return _from_parquet(data)
    if re.match(rb"\$FL[23]|<stata_dta>|[\x68-\x73][\x01\x02]\x01", data):
        return _from_labelled(data)
    if re.match(rb"\s*(%PDF|<\?xml|<html|<!doctype|<table|\{\s*\"|\[\s*\{)", data[:100], re.IGNORECASE):
        raise InputError(
            "The file is a document (PDF, HTML, XML or JSON), not a table. Save it as CSV or xlsx."
        )
    return read_delimited(data)


def _check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED:
        raise InputError("The file is larger than 1 GB unpacked. Export only the part that you need.")


def _survey_sheets(workbook: zipfile.ZipFile) -> dict[str, int]:
    """Each xlsx sheet's formulas with an error or no stored result, which calamine reads as blanks.

    Also refuses a cell in a far corner, for which calamine would allocate the whole rectangle.
    """
    errors: Counter[str] = Counter()
    for name in workbook.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            rows, letters, tail = 0, set(), b""
            with workbook.open(name) as file:
                while part := file.read(2**22):
                    letters |= set(re.findall(rb'<c r="([A-Z]+)\d+"[^>]*(?<!/)>', part))
                    last = re.match(rb'(?s).*<c r="[A-Z]+(\d+)"[^>]*(?<!/)>', part)
                    rows = max(rows, int(last[1]) if last else 0)
                    errors[Path(name).name] += (tail + part).count(b' t="e"')
                    errors[Path(name).name] += len(re.findall(rb"</f>(?:<v ?/>|<v></v>)?</c>", part))
                    tail = part[-5:]
            places = (sum((c - 64) * 26**i for i, c in enumerate(reversed(word))) for word in letters)
            check_size(rows, max(places, default=0))
    if not errors.total():
        return {}
    links = fromstring(workbook.read("xl/_rels/workbook.xml.rels"))
    files = {link.attrib["Id"]: Path(link.attrib["Target"]).name for link in links}
    return {
        sheet.attrib["name"]: errors[files[link]]
        for sheet in fromstring(workbook.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _chosen(sheet: str | None, names: Sequence[str]) -> str:
    if found := find_name(sheet or "", names):
        return found
    problem = (
        f"There is no sheet or file called {quoted(sheet)}" if sheet else "The archive holds several files"
    )
    answers = tuple(Answer(name, "sheet", name) for name in names)
    raise OpenQuestion(Question("sheet", "", f"{problem}. Choose one of: {listed(names)}.", (), answers))


def _from_workbook(data: bytes, wanted: str | None, errors: Mapping[str, int]) -> Grid:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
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
        unread = f", and not the women of {listed([*map(quoted, alike)])}" * bool(alike)
        read = f"Read the sheet {quoted(sheet.name)}, one of {len(names)}{unread}"
        changes.append(Change("", read, 0, may_be_women=bool(alike or wanted)))
    if count := errors.get(sheet.name):
        changes.append(
            Change("", "Read cells with a formula error, such as #DIV/0!, or no result, as missing", count)
        )
    return Grid(
        columns, sheets=names, changes=tuple(changes), alike_sheets=(sheet.name, *alike) * bool(alike)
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
    changes = []
    for name, column in frame.items():
        if about.readstat_variable_types[name] == "float":
            column = column.map(_as_typed)
        declared = column.isin(about.missing_user_values.get(name, []))
        for span in about.missing_ranges.get(name, []):
            declared |= column.between(span["lo"], span["hi"])
        labels = about.variable_value_labels.get(name, {})
        labelled = column.isin(list(labels)) & ~declared
        frame[name] = column.astype(object).mask(declared).mask(labelled, column.map(labels))
        changes += [
            Change(name, "Read the file's declared missing codes as missing", int(declared.sum())),
            Change(name, "Read codes as their value labels", int(labelled.sum())),
        ]
    return replace(_from_frame(frame), changes=tuple(change for change in changes if change.count))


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
    return Grid(columns, named=True)


def _texts(values: Iterable[Any]) -> pa.Array:
    return pa.array([cell_text(value) for value in values], TEXT)
