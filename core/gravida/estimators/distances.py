"""Distances by one matrix product, which is several times quicker than pair by pair."""

from collections.abc import Iterator

import numpy as np

from gravida.arrays import Floats

# So many distances fit the processor's cache.
AT_ONCE = 100_000
# Taken off every square, so that equal women are exactly 0 apart however the product rounds.
ROUNDING = 1e-11


def squared_distances(women: Floats, others: Floats) -> Iterator[Floats]:
    """A row a woman, in blocks of rows that the caller may write over. Both are standardised."""
    left = np.column_stack([women, np.vecdot(women, women), np.ones(len(women))])
    right = np.vstack([-2 * others.T, np.ones(len(others)), np.vecdot(others, others) - ROUNDING])
    for block in np.array_split(left, 1 + len(women) * len(others) // AT_ONCE):
        squares = block @ right
        yield squares.clip(0, np.inf, out=squares)
