"""A merged cell stores its text once, in its top left corner, and shows it over the whole of its area."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from gravida.arrays import Flags
from gravida.reading.formats.grid import Grid, filled, with_text
from gravida.reading.questions import Change


def last_header_row(grid: Grid, header: int) -> int:
    """Of a header in two tiers, where some names are merged down and others across finer ones."""
    merges = [merge for merge in grid.merges if merge.top == header]
    if any(merge.bottom == header and merge.right > merge.left for merge in merges):
        return max(merge.bottom for merge in merges)
    return header


def fill_merged_cells(grid: Grid, header: int, used: Flags) -> Grid:
    """A header names each column of values under it, and a value belongs to each woman beside it.

    A row that holds nothing else is no woman. A value is not copied across, since it may be a remark.
    """
    if not grid.merges:
        return grid
    columns, changes = list(grid.columns), list(grid.changes)
    sources: dict[int, dict[int, int]] = defaultdict(dict)
    across = 0
    for top, left, bottom, right in grid.merges:
        if not grid.columns[left][top].as_py().strip():
            continue
        if top <= header <= bottom:
            for place in range(left, right + 1):
                if place == left or filled(columns[place][header + 1 :]).any():
                    columns[place] = with_text(columns[place], [header], grid.columns[left][top].as_py())
        elif top > header:
            sources[left] |= {row: top for row in range(top + 1, bottom + 1) if used[row]}
            across += right > left
    for place, rows in sources.items():
        order = np.arange(len(used))
        order[list(rows)] = list(rows.values())
        columns[place] = columns[place].take(order)
    if down := sum(map(len, sources.values())):
        changes.append(Change("", "Gave a merged cell's value to each row that it covers", down))
    if across:
        changes.append(Change("", "Read cells that are merged across columns in the first one only", across))
    return replace(grid, columns=columns, changes=tuple(changes))
