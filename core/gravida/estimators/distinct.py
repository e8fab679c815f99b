"""Women who share all their values need be worked on only once."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Floats, Ints

LARGEST_KEY = 2**62


@dataclass(frozen=True, eq=False)
class DistinctRows:
    rows: Floats
    """In order of first appearance."""
    counts: Ints
    inverse: Ints
    """Each woman's place in `rows`, so that `rows[inverse]` is the table again."""

    def total(self, values: Floats) -> Floats:
        """For each distinct row, the sum of its women's values."""
        return np.bincount(self.inverse, values, len(self.rows)).astype(float)


def distinct_rows(*columns: Floats | Ints) -> DistinctRows:
    """Of these tables or single columns, side by side. It is exact, and a gap equals a gap."""
    table = np.column_stack(columns).astype(float, copy=False)
    inverse = number_rows(map(np.ascontiguousarray, table.T), len(table))
    counts = np.bincount(inverse)
    example = np.empty(len(counts), dtype=np.int64)
    example[inverse] = np.arange(len(table))
    return DistinctRows(table[example], counts, inverse)


def number_rows(columns: Iterable[np.ndarray | pd.Series], rows: int) -> Ints:
    """Equal rows get one number, in order of first appearance. It stops once all rows differ."""
    key, keys = np.zeros(rows, dtype=np.int64), 1
    # With so many possible keys, the rows may well all differ already.
    largest = min(LARGEST_KEY, 16 * rows**2)
    for column in columns:
        codes, levels = pd.factorize(column)
        if keys * (len(levels) + 1) > largest > 0:
            key, keys = pd.factorize(key)[0], rows
            if key[-1] == rows - 1:
                return key
        key, keys = key * (len(levels) + 1) + codes + 1, keys * (len(levels) + 1)
    return pd.factorize(key)[0]
