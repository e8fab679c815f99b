"""A sheet as text, before anything is known about it, and the limits on its size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gravida.arrays import Flags, Ints
from gravida.errors import InputError
from gravida.reading.questions import Change
from gravida.variables.variable import Kind

MOST_BYTES = 200 * 2**20
MOST_UNPACKED = 2**30
MOST_ROWS = 2_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 100_000_000
MARGIN = 100
"""How many rows at the top may hold the header, and how many at the foot may hold notes."""
TEXT = pa.large_string()


class Merge(NamedTuple):
    """The first and last row and column of a merged cell, counted from 0."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Declared:
    """What a file's format says of a column, beyond its cells."""

    kind: Kind | None = None
    codes: tuple[tuple[str, str], ...] = ()
    """Each code, with the label that the cells hold in its place."""
    doubtful: tuple[tuple[float, str], ...] = ()
    """Numbers whose labels suggest that they are no measurements."""
    uncalculated: tuple[int, ...] = ()
    """The rows, from 1, of formulas that have no result."""


@dataclass(frozen=True)
class Grid:
    columns: list[pa.Array]
    """Every row from the first, with "" for an empty cell."""
    delimiter: str = ""
    """Empty where the format stores numbers as numbers."""
    named: bool = False
    """The format itself names the columns, and the names are the first row."""
    lengths: Mapping[int, int] = field(default_factory=dict)
    """The number of cells in each row (from 0) of a text file that has more or fewer than `usual_length`."""
    usual_length: int = 0
    sheets: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    alike_sheets: tuple[str, ...] = ()
    declared: Mapping[int, Declared] = field(default_factory=dict)
    """By the column's place."""
    encoding: str = ""
    """Of a text file that is not Unicode."""
    merges: tuple[Merge, ...] = ()
    hidden: tuple[int, ...] = ()
    """The rows, from 0, that the sheet does not show."""


def filled(cells: pa.Array) -> Flags:
    return pc.not_equal(pc.utf8_trim_whitespace(cells), "").to_numpy(zero_copy_only=False)


def with_text(cells: pa.Array, places: Sequence[int] | Ints, text: str) -> pa.Array:
    return pc.if_else(np.isin(np.arange(len(cells)), places), pa.scalar(text, TEXT), cells)


def check_size(rows: int, columns: int) -> None:
    sizes = (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    )
    for size, most, what in sizes:
        if size > most:
            raise InputError(f"The table has more than {most:,} {what}. Export only the part that you need.")
