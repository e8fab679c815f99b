"""CSV and its relatives, as text."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes
from pyarrow import csv as arrow_csv

from gravida.cohorts.reading.grid import MARGIN, TEXT, Grid, check_size
from gravida.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030", "cp949"]


def read_delimited(data: bytes) -> Grid:
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)
    # Valid UTF-8 is no accident, however odd its accented names look.
    text = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    if text is None or "\0" in (head := str(text)[:130_000]):
        raise InputError("The file is not a table that Gravida can read. Save it as CSV (UTF-8) or xlsx.")
    data = data if text.encoding == "utf_8" else text.output()
    data = data.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a") + b"\n"
    if hint := re.match(rb'"?sep=(.)"?[\r\n]\n?', data):
        data, head = data[hint.end() :], head[hint.end() :]
    delimiter = max("\t;,|", key=lambda mark: _regularity(_lengths(head, mark)))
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
    return Grid(columns, delimiter, lengths={row: len(c) for row, c in uneven.items()}, usual_length=width)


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
