"""One variable in two groups of women, compared by the test that fits it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from gravida.variables.variable import Variable

FEWEST_EXPECTED = 5
FIRST_ROWS = 1000


@dataclass(frozen=True)
class Difference:
    test: str
    """Empty where there is nothing to compare."""
    p: float = np.nan


def is_symmetric(column: pd.Series) -> bool:
    """Whether a mean and SD describe it. Counts and skewed measurements take a median."""
    return _varies(column, 10) and abs(column.skew()) < 1


def _varies(column: pd.Series, beyond: int = 1) -> bool:
    """Whether it has more values than this, which its first rows mostly settle."""
    return column.iloc[:FIRST_ROWS].nunique() > beyond or column.nunique() > beyond


def compare_groups(variable: Variable, first: pd.Series, second: pd.Series) -> Difference:
    first, second = first.dropna(), second.dropna()
    both = pd.concat([first, second])
    if min(len(first), len(second)) < 2 or not _varies(both):
        return Difference("")
    if variable.kind == "number":
        if is_symmetric(both) and _varies(first) and _varies(second):
            return Difference("Welch", stats.ttest_ind(first, second, equal_var=False).pvalue)
        return Difference("Mann-Whitney", stats.mannwhitneyu(first, second).pvalue)
    codes, levels = pd.factorize(both, sort=True)
    counts = np.array([np.bincount(part, minlength=len(levels)) for part in np.split(codes, [len(first)])])
    if stats.contingency.expected_freq(counts).min() >= FEWEST_EXPECTED:
        return Difference("Chi-square", stats.chi2_contingency(counts, correction=False).pvalue)
    if len(levels) == 2:
        return Difference("Fisher", stats.fisher_exact(counts).pvalue)
    sampled = stats.MonteCarloMethod(rng=np.random.default_rng(0))
    return Difference("Fisher (Monte Carlo)", stats.fisher_exact(counts, method=sampled).pvalue)
