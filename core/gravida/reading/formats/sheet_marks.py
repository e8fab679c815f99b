"""What a sheet's XML says beyond its values: hidden rows, merged cells and formulas with no result."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from gravida.reading.formats.grid import MOST_ROWS, Merge, check_size

_HIDDEN_ROW = re.compile(rb'<row(?=[^>]* hidden="(?:1|true)")[^>]* r="(\d+)"')
# A formula of the type "str" has been calculated, even if its result is blank.
_FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]* t="(?:str|e)")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>)?'
)
_MERGE = re.compile(rb'<mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class SheetMarks:
    """Rows and columns are counted from 0."""

    errors: int = 0
    """Formulas whose result is an error, which calamine reads as blanks."""
    hidden: list[int] = field(default_factory=list)
    uncalculated: dict[int, list[int]] = field(default_factory=dict)
    """The rows of such formulas in each column."""
    merges: list[Merge] = field(default_factory=list)


def survey_sheets(workbook: ZipFile) -> dict[str, SheetMarks] | None:
    """By the sheet's name. None for a workbook that is not XML."""
    names = workbook.namelist()
    if "content.xml" in names:
        return _survey_ods(workbook)
    if "xl/workbook.xml" not in names:
        return None
    book = fromstring(workbook.read("xl/workbook.xml"))
    stale = any(tag.get("fullCalcOnLoad") in ("1", "true") for tag in book.iterfind("{*}calcPr"))
    marks = {
        Path(name).name: _survey_xlsx(workbook.open(name), stale)
        for name in names
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)
    }
    links = fromstring(workbook.read("xl/_rels/workbook.xml.rels"))
    files = {link.attrib["Id"]: Path(link.attrib["Target"]).name for link in links}
    return {
        sheet.attrib["name"]: marks.get(files.get(link, ""), SheetMarks())
        for sheet in book.iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _survey_xlsx(file: IO[bytes], stale: bool) -> SheetMarks:
    """Also refuses a cell in a far corner, for which calamine would allocate the whole rectangle."""
    marks, rows, letters = SheetMarks(), 0, set()
    results: dict[bytes, dict[int, bytes]] = defaultdict(dict)
    for part in _whole_cells(file):
        letters |= set(re.findall(rb'<c r="([A-Z]+)\d+"[^>]*(?<!/)>', part))
        last = re.match(rb'(?s).*<c r="[A-Z]+(\d+)"[^>]*(?<!/)>', part)
        rows = max(rows, int(last[1]) if last else 0)
        marks.errors += part.count(b' t="e"')
        if b' hidden="' in part:
            marks.hidden += [int(row) - 1 for row in _HIDDEN_ROW.findall(part)]
        for left, top, right, bottom in _MERGE.findall(part):
            corners = (int(top), _column_number(left), int(bottom), _column_number(right))
            marks.merges.append(Merge(*(number - 1 for number in corners)))
        if b"<f" in part:
            for column, row, result in _FORMULA.findall(part):
                if stale or not result:
                    results[column][int(row) - 1] = result
    check_size(rows, max(map(_column_number, letters), default=0))
    for column, stored in results.items():
        # A program that cannot calculate stores 0 for each result, and asks Excel to do it on opening.
        all_zero = set(stored.values()) <= {b"", b"0"}
        if lacking := [row for row, result in stored.items() if all_zero or not result]:
            marks.uncalculated[_column_number(column) - 1] = lacking
    return marks


def _whole_cells(file: IO[bytes]) -> Iterator[bytes]:
    """The file in parts that do not end inside a cell."""
    rest = b""
    with file:
        while part := file.read(2**22):
            # The list of merged cells, which follows the last cell, may itself fill several parts.
            whole, end, after = part.rpartition(b"</c>" if b"</c>" in part else b">")
            yield rest + whole + end
            rest = after
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _survey_ods(workbook: ZipFile) -> dict[str, SheetMarks]:
    sheets: dict[str, SheetMarks] = {}
    if not re.search(rb"table:visibility|-spanned=", workbook.read("content.xml")):
        return sheets
    marks, row = SheetMarks(), 0
    with workbook.open("content.xml") as file:
        for _, element in iterparse(file):
            if element.tag == f"{_ODS}table-row":
                end = min(row + _count(element, "rows-repeated"), MOST_ROWS)
                if element.get(f"{_ODS}visibility", "visible") != "visible":
                    marks.hidden += range(row, end)
                marks.merges += _merges(element, row)
                row = end
                element.clear()
            elif element.tag == f"{_ODS}table":
                sheets[element.get(f"{_ODS}name", "")], marks, row = marks, SheetMarks(), 0
    return sheets


def _merges(cells: Element, row: int) -> Iterator[Merge]:
    column = 0
    for cell in cells:
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height * width > 1:
            yield Merge(row, column, row + height - 1, column + width - 1)
        column += _count(cell, "columns-repeated")


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_ODS}number-{what}", 1))
