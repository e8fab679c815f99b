"""Each predictor among affected and unaffected women, with its gaps. Heights are shares of each group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.reporting.cohort_tables import FEWEST_SHOWN, titles
from gravida.reporting.templates import render
from gravida.reporting.wording import UNDEFINED, four_figures, percent
from gravida.variables.variable import Variable
from gravida.wording import in_natural_order

MOST_BINS = 18
MOST_LEVELS = 5


@dataclass(frozen=True, eq=False)
class Distribution:
    title: str
    labels: Sequence[str]
    """Each level, or where each bin of a number starts."""
    shares: Floats
    """A row for the affected and one for the unaffected, among those who have a value."""
    medians: tuple[str, str] | None
    """For a number."""
    missing: float
    missing_by_outcome: tuple[float, float]


def distributions(cohort: Cohort) -> list[Distribution]:
    return [_distribution(cohort, variable, title) for variable, title in titles(cohort).items()]


def distributions_html(shown: Sequence[Distribution]) -> str:
    return render("distributions.html", shown=shown, percent=percent)


def _distribution(cohort: Cohort, variable: Variable, title: str) -> Distribution:
    column = cohort.values[variable.name]
    affected, unaffected = column[cohort.outcome == 1], column[cohort.outcome == 0]
    groups, medians = (affected.dropna(), unaffected.dropna()), None
    if variable.kind == "number":
        starts = _bin_starts(column.dropna().to_numpy(float))
        labels, medians = [*map(four_figures, starts)], (_median(affected), _median(unaffected))
        bins = [np.searchsorted(starts[1:], group, "right") for group in groups]
        counts = [np.bincount(group, minlength=len(starts)).tolist() for group in bins]
    else:
        levels = {"Yes": [1]} if variable.kind == "binary" else _levels(column)
        labels, counts = [*levels], [[group.isin(each).sum() for each in levels.values()] for group in groups]
    shares = np.array(counts) / [[max(len(group), 1)] for group in groups]
    gaps = (affected.isna().mean(), unaffected.isna().mean())
    return Distribution(title, labels, shares, medians, column.isna().mean(), gaps)


def _bin_starts(values: Floats) -> Floats:
    """Of a round width, over the middle 98%. The outer bins hold the rest, so a slip squashes nothing."""
    if len(values) == 0:
        return np.zeros(1)
    low, high = np.quantile(values, [0.01, 0.99])
    # Bins narrower than the steps between values, as for heights taken in inches, would look like a comb.
    steps = np.diff(np.unique(values[(low <= values) & (values <= high)]))
    least = max((high - low) / MOST_BINS, np.median(steps).round(12) if len(steps) else 1, 1e-9)
    width = next(w for step in (1, 2, 5, 10) if (w := step * 10.0 ** math.floor(math.log10(least))) >= least)
    return (width * np.arange(math.floor(low / width + 1e-9), math.floor(high / width + 1e-9) + 1)).round(12)


def _levels(column: pd.Series) -> dict[str, list[object]]:
    """The commonest. One that very few women have would point to them."""
    counts = column.value_counts().loc[lambda counts: counts > 0]
    most = MOST_LEVELS if len(counts) <= MOST_LEVELS else MOST_LEVELS - 1
    own = in_natural_order([*counts[counts >= FEWEST_SHOWN].index[:most]])
    rest = [level for level in counts.index if level not in own]
    return {**{level: [level] for level in own}, **({"Rarer levels": rest} if rest else {})}


def _median(column: pd.Series) -> str:
    return four_figures(column.median()) if column.count() >= FEWEST_SHOWN else UNDEFINED
