"""Rows that copy another row exactly, and not by chance."""

import numpy as np
import pandas as pd

from gravida.arrays import Ints
from gravida.cohorts.leaks import is_running_number
from gravida.reading.table import Table

# Strict, because columns that depend on each other make a match likelier than their product says.
CHANCE_MATCHES = 1e-6
LEAST_PATTERNS = 20


def copied_rows(table: Table) -> Ints:
    """A code for each row, which it shares with its copies."""
    everyone = np.arange(len(table))
    rows, pattern = everyone, np.zeros(len(table), np.int64)
    log_chance, gaps, compared = np.zeros(len(table)), np.zeros(len(table)), 0
    for variable in table.variables:
        column = table.values[variable.name]
        # A copy may have been given a number of its own.
        if (variable.kind == "text" and column.is_unique) or is_running_number(variable, column):
            continue
        codes = pd.factorize(column)[0] + 1
        log_chance[rows] += np.log(np.bincount(codes)[codes[rows]] / len(table))
        gaps[rows] += codes[rows] == 0
        compared += 1
        pattern = pd.factorize(pattern * (len(table) + 1) + codes[rows])[0]
        matched = np.bincount(pattern)[pattern] > 1
        rows, pattern = rows[matched], pattern[matched]
        if not len(rows):
            return everyone
    # A row that is mostly gaps matches another too easily.
    sure = (log_chance[rows] < np.log(CHANCE_MATCHES / len(table) ** 2)) & (gaps[rows] < compared / 2)
    sizes = np.bincount(pattern)
    if len(rows) == len(table) and len(sizes) >= LEAST_PATTERNS and (times := np.gcd.reduce(sizes)) > 1:
        # The whole file was pasted several times, which shows even where women are alike by chance.
        place = np.where(sure, 0, pd.Series(pattern).groupby(pattern).cumcount() // times)
        return pd.factorize(pattern * len(table) + place)[0]
    everyone[rows[sure]] = len(table) + pattern[sure]
    return everyone
