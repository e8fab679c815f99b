"""A sheet as text, before anything is known about it, and the limits on its size."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from gravida.cohorts.questions import Change
from gravida.errors import InputError

MOST_BYTES = 200 * 2**20
MOST_UNPACKED = 2**30
MOST_ROWS = 2_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 100_000_000
MARGIN = 100
"""How many rows at the top may hold the header, and how many at the foot may hold notes."""
TEXT = pa.large_string()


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


def check_size(rows: int, columns: int) -> None:
    sizes = (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    )
    for size, most, what in sizes:
        if size > most:
            raise InputError(f"The table has more than {most:,} {what}. Export only the part that you need.")
