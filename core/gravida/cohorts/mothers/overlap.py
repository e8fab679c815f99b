"""Which women of a second cohort are in the first too. Each sign gives their rows, or none."""

from collections.abc import Iterator
from itertools import combinations, product
from zlib import crc32

import numpy as np
import pandas as pd

from gravida.arrays import Flags
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.mothers.grouping import is_varied
from gravida.cohorts.mothers.identifier import ALIKE, MANY_FOR_A_WOMAN, SURE, identifier_codes, likeness
from gravida.reading.headers import is_record_number
from gravida.reading.notation import find_name
from gravida.reading.table import Table

MOST_SHARED = 0.1
MOST_COLUMNS = 8


def with_same_values(first: pd.DataFrame, second: pd.DataFrame) -> list[int]:
    """In all predictors, in all but one, or in two or three that stay when the others drift."""
    seen, new = (pd.util.hash_pandas_object(values, index=False) for values in (first, second))
    shared, by_chance = new.isin(seen), seen.duplicated(keep=False).mean()
    # About as many match by chance as have a twin within the first cohort.
    if shared.mean() > by_chance + MOST_SHARED + 3 * np.sqrt(by_chance * (1 - by_chance) / len(new)):
        return second.index[shared].tolist()
    found = (_pairs_across(pattern, len(first)) for pattern in _patterns(first, second))
    surprise, paired = max(found, key=lambda pairs: pairs[0])
    return second.index[paired].tolist() if surprise > SURE else []


def with_same_number(first: Cohort, first_table: Table, second: Cohort, table: Table) -> list[int]:
    """Two hospitals may both count from 1, so rows with one number must be alike in a measurement too."""
    values = pd.concat([first.values, second.values], ignore_index=True)
    values = values[[v.name for v in first.variables if v.kind == "number" and is_varied(values[v.name])]]
    is_second = np.arange(len(values)) >= len(first)
    for ours, theirs in product(_numbers(first, first_table, first), _numbers(second, table, first)):
        codes = identifier_codes(pd.concat([ours, theirs]))
        both = np.intersect1d(codes[~is_second & (codes >= 0)], codes[is_second])
        shared = np.isin(codes, both)
        rows = shared & ~pd.Index(2 * codes + is_second).duplicated()
        if len(both) > 1 and not values.empty:
            ratio, sure = likeness(np.searchsorted(both, codes[rows]), values[rows], len(both))
            if (sure & (ratio < ALIKE)).any():
                return second.values.index[shared[is_second]].tolist()
    return []


def _numbers(cohort: Cohort, table: Table, first: Cohort) -> list[pd.Series]:
    named = find_name(first.named.mother, table.cells) if first.named.mother else None
    names = dict.fromkeys(filter(None, (named, *filter(is_record_number, table.identifiers))))
    columns = (table.cells[name].reindex(cohort.values.index) for name in names)
    return [column for column in columns if column.nunique() * MANY_FOR_A_WOMAN > len(column)]


def _patterns(first: pd.DataFrame, second: pd.DataFrame) -> Iterator[np.ndarray]:
    """For each set of columns, a hash of every row of both."""
    yield np.sum([_hashes(first[name], second[name], spare=1) for name in first], axis=0)
    columns = [_hashes(first[name], second[name]) for name in first]
    finest = sorted(columns, key=lambda column: -len(pd.unique(column)))[:MOST_COLUMNS]
    yield (whole := np.sum(columns, axis=0))
    if len(columns) > 4:
        yield from (whole - column for column in finest)
    yield from (np.sum(some, axis=0) for size in (2, 3) for some in combinations(finest, size))


def _hashes(first: pd.Series, second: pd.Series, spare: int = 0) -> np.ndarray:
    """Of both, to the decimals of the coarser. Sparing one more allows for rounding in only some rows."""
    both = pd.concat([first, second])
    if both.dtype == float:
        decimals = (d for d in range(6) for one in (first, second) if not (one - one.round(d)).abs().sum())
        both = both.round(max(next(decimals, 6) - spare, 0))
    # Salted by the name, or 1 and 2 in two columns would match 2 and 1.
    return pd.util.hash_array(pd.factorize(both)[0] + (crc32(str(first.name).encode()) << 24))


def _pairs_across(pattern: np.ndarray, in_first: int) -> tuple[float, Flags]:
    """Among patterns that just two rows have, the z-score of those with a row in each cohort.

    This is the test for an excess of heterozygotes. Chance pairs fall within the cohorts as readily as
    across them, however the columns depend on each other, and more readily if the populations differ.
    """
    codes = pd.factorize(pattern)[0]
    sizes = np.bincount(codes)
    seconds = np.bincount(codes[in_first:], minlength=len(sizes))
    ours, across, theirs = np.bincount(seconds[sizes == 2], minlength=3).tolist()
    excess = (across**2 - 4 * ours * theirs) / max((2 * ours + across) * (2 * theirs + across), 1)
    return excess * (ours + across + theirs) ** 0.5, ((sizes == 2) & (seconds == 1))[codes[in_first:]]
