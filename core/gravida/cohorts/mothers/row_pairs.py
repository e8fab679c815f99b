"""Pairs of rows that share a column's value, with controls that have the next value instead.

Whatever merely correlates with the column is as alike in the controls. One woman's rows are alike only
where the value is the very same.
"""

from dataclasses import dataclass

import numpy as np

from gravida.arrays import Flags, Ints


@dataclass(frozen=True, eq=False)
class RowPairs:
    row: Ints
    partner: Ints
    control: Ints
    total: int
    """How many pairs share a value, of which these may be a sample."""

    def take(self, kept: Flags) -> "RowPairs":
        return RowPairs(self.row[kept], self.partner[kept], self.control[kept], self.total)


def row_pairs(codes: Ints, most: int) -> RowPairs:
    """`codes` number two or more values in their order, with none skipped, and are -1 for a gap."""
    rng, sizes = np.random.default_rng(0), np.bincount(codes[codes >= 0])
    order = np.argsort(codes.astype(np.min_scalar_type(-len(sizes))), kind="stable")[(codes < 0).sum() :]
    ends = sizes.cumsum()
    later = np.repeat(ends, sizes) - np.arange(len(order)) - 1
    through = later.cumsum()
    total = int(through[-1])
    chosen = np.sort(rng.integers(total, size=most)) if total > most else np.arange(total)
    place = np.searchsorted(through, chosen, "right")
    own = codes[order[place]]
    step = np.where(own == 0, 1, np.where(own == len(sizes) - 1, -1, rng.choice([-1, 1], len(own))))
    control = ends[own + step] - 1 - rng.integers(sizes[own + step])
    return RowPairs(order[place], order[place + through[place] - chosen], order[control], total)
