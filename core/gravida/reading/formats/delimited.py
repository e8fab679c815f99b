"""CSV and its relatives, as text."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice
from math import inf

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import iana_name
from pyarrow import csv as arrow_csv

from gravida.errors import InputError
from gravida.reading.formats.grid import MARGIN, TEXT, Grid, check_size
from gravida.reading.notation import folded, is_value
from gravida.reading.questions import Answer, Change, OpenQuestion, Question
from gravida.wording import quoted

HEAD = 130_000
"""How many characters show how the file is laid out."""
UNICODE = ["utf_8", "utf_16"]
USUAL_ENCODINGS = ["cp1252", "cp949", "gb18030", "cp1250"]
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac_roman": "Western European, on a Mac",
}
_SPARE_SPACES = re.compile(rb'("[^"]*")|^ +| +(?=[ \r\n])', re.MULTILINE)


def read_delimited(data: bytes, encoding: str | None = None) -> Grid:
    text, read_as = _decoded(data, encoding)
    if text is None and b"\0" not in data:
        raise OpenQuestion(_which_encoding(encoding))
    if text is None or "\0" in (head := str(text)[:HEAD]):
        raise InputError(
            "The file holds binary data, so it is not a table that Gravida can read. "
            "Save it as CSV (UTF-8) or xlsx."
        )
    data = data if text.encoding == "utf_8" else text.output()
    data = data.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a") + b"\n"
    if hint := re.match(rb'"?sep=(.)"?[\r\n]\n?', data):
        data, head = data[hint.end() :], head[hint.end() :]
    delimiter = max("\t;,|", key=lambda mark: _regularity(_lengths(head, mark)))
    if _is_spaced(head):
        delimiter, data = " ", _SPARE_SPACES.sub(rb"\1", data)
        head = data[: 4 * HEAD].decode(errors="ignore")[:HEAD]
    if _has_row_names(head, delimiter):
        data, head = delimiter.encode() + data, delimiter + head
    lengths = _lengths(head, delimiter)
    width = max(lengths, key=lambda length: (length > 1, lengths[length]), default=1)
    # Lines bound the rows before any is parsed; quoted cells may hold line breaks, hence the slack.
    parts, end = np.array_split(np.frombuffer(data, np.uint8), 100), ord("\n" if "\n" in head else "\r")
    check_size(sum(int(np.count_nonzero(part == end)) for part in parts) // 2, width)

    uneven: dict[int, list[str]] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number - 1] = next(csv.reader([row.text[:100_000]], delimiter=delimiter), [])
        return "skip"

    names = [str(place) for place in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(data),
        # Rows are numbered only without threads.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=2**21),
        arrow_csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
    )
    height, widest = len(table) + len(uneven), max([width, *map(len, uneven.values())])
    check_size(height - MARGIN, widest)
    columns = [column.combine_chunks() for column in table.columns]
    if uneven:
        columns += [pa.repeat(pa.scalar("", TEXT), len(table))] * (widest - width)
        order = np.argsort(np.r_[np.delete(np.arange(height), list(uneven)), list(uneven)])
        for place, column in enumerate(columns):
            rest = pa.array([row[place] if place < len(row) else "" for row in uneven.values()], TEXT)
            columns[place] = pa.concat_arrays([column, rest]).take(order)
    # The line break added above ends up inside a cell only if a quotation mark is never closed.
    if any(column[-1].as_py().endswith("\n") for column in columns) and not data.rstrip().endswith(b'"'):
        raise InputError(f"A quotation mark in row {height} is never closed. Close or remove it.")
    if b'"' in data:
        _refuse_swallowed_rows(columns, delimiter, width)
    if data.endswith(b"\n\n"):
        columns = [column[:-1] for column in columns]
    read_as = "" if read_as in UNICODE else read_as
    return Grid(
        columns,
        delimiter,
        lengths={row: len(cells) for row, cells in uneven.items()},
        usual_length=width,
        changes=(Change("", f"Read the text as {encoding_label(read_as)}", 0),) if read_as else (),
        encoding=read_as,
    )


def _decoded(data: bytes, encoding: str | None) -> tuple[CharsetMatch | None, str]:
    """A chosen encoding is for text that is not Unicode, so that it can be kept for the next file."""
    tried = [*UNICODE, *([iana_name(encoding, strict=False)] if encoding else USUAL_ENCODINGS)]
    readings = from_bytes(data, cp_isolation=tried, threshold=inf if encoding else 1.0)
    # Valid UTF-8 is no accident, however odd its accented names look. A tie goes to the one listed first.
    return min(
        ((reading, name) for name in tried for reading in readings if name in reading.could_be_from_charset),
        key=lambda pair: (pair[1] != "utf_8", pair[0].chaos),
        default=(None, ""),
    )


def encoding_label(name: str) -> str:
    return f"{ENCODINGS[name]} ({name})" if name in ENCODINGS else name


def _which_encoding(chosen: str | None) -> Question:
    problem = f"cannot be read as {quoted(chosen)}" if chosen else "is in an encoding that was not recognised"
    answers = tuple(Answer(script, "encoding", name) for name, script in ENCODINGS.items())
    message = f"The file's text {problem}. Say which it is in, or save the file as CSV (UTF-8) or xlsx."
    return Question("encoding", "", message, (), answers)


def _first_lines(head: str) -> list[str]:
    lines = head.splitlines()
    whole = lines if len(head) < HEAD else lines[:-1]
    return [line.strip(" ") for line in whole[:MARGIN] if line.strip()]


def _is_spaced(head: str) -> bool:
    """Spaces part every row alike, and the rows are not one column of such cells as 70 kg or Ann Lee."""
    lines = _first_lines(head)
    if len(lines) < 2 or re.search(r"[\t;,|]", re.sub(r'"[^"]*"', "", lines[0])):
        return False
    header, *rows = csv.reader(lines, delimiter=" ", skipinitialspace=True)
    widths = {len(row) for row in rows}
    return (
        len(header) > 1
        and (widths == {len(header)} or _has_row_names(head, " "))
        and any(is_value(folded(cell)) for row in rows for cell in row)
        and not all(is_value(folded(line)) for line in lines[1:])
    )


def _has_row_names(head: str, delimiter: str) -> bool:
    """R starts each row with its name, in quotation marks, and gives those names no header."""
    lines = _first_lines(head)
    if len(lines) < 2 or not all(line.startswith('"') for line in lines):
        return False
    header, *rows = csv.reader(lines, delimiter=delimiter)
    return (
        {len(row) for row in rows} == {len(header) + 1}
        and len({row[0] for row in rows}) == len(rows)
        and any(row[-1] for row in rows)
    )


def _refuse_swallowed_rows(columns: list[pa.Array], delimiter: str, width: int) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    for column in columns:
        for row in np.flatnonzero(pc.match_substring(column, "\n").to_numpy(False)):
            cell = column[row].as_py()
            lines, marks = cell.count("\n"), cell.count(delimiter)
            if width > 1 and (
                marks == lines * (width - 1) or (lines > 2 and marks > (lines - 1) * (width - 1))
            ):
                raise InputError(f"A quotation mark in row {row + 1} swallows the rows after it. Remove it.")


def _lengths(head: str, delimiter: str) -> Counter[int]:
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
    return Counter(len(row) for row in islice(rows, MARGIN) if row)


def _regularity(lengths: Counter[int]) -> int:
    """How many rows a delimiter splits alike. A comma that is a decimal mark does not split the header."""
    return max((count for length, count in lengths.items() if length > 1), default=0)
