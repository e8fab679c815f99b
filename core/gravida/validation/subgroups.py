"""Held-out results within groups of women."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from gravida.cohorts.cohort import Cohort
from gravida.decisions.rules import Rule
from gravida.metrics.clusters import clusters
from gravida.metrics.confusion import count_flags
from gravida.metrics.discrimination import auroc_interval
from gravida.metrics.estimate import Estimate
from gravida.metrics.intervals import Rates, design_effects, rates, share_affected
from gravida.models.splits import LEAST_EVENTS_A_SIDE, MOST_CENTRES
from gravida.reading.table import Table
from gravida.validation.held_out import HeldOutPredictions
from gravida.validation.screeners import Screener

LEAST_WOMEN = 10
MOST_VALUES = 6
SMALL, UNKNOWN = "Smaller groups, together", "Not recorded"


@dataclass(frozen=True)
class Subgroup:
    name: str
    women: int
    events: int
    auroc: Estimate | None
    """None where there are too few of either outcome."""
    observed_expected: Estimate | None
    """Only for risks, and not in a sample drawn by outcome, where a group's own prevalence is unknown."""


def grouping_columns(table: Table | None, cohort: Cohort) -> list[str]:
    """The file's, or with no file the cohort's own. Identifiers and free text group nobody."""
    variables = table.variables if table else cohort.variables
    return [v.name for v in variables if v.kind != "text" and v.name != cohort.outcome_name]


def subgroups(screener: Screener, groups: pd.Series, cohort: Cohort) -> list[Subgroup]:
    """`groups` is indexed like the cohort's values. Measurements go in thirds, and dates by year."""
    held_out = screener.held_out
    named = _grouped(groups.loc[cohort.values.index].iloc[held_out.rows])
    results = []
    for code, name in enumerate(named.categories):
        outcome, risk = held_out.outcome[named.codes == code], held_out.risk[:, named.codes == code]
        mothers = clusters(held_out.mothers, named.codes == code)
        women, events, ratio = len(outcome), int(outcome.sum()), None
        if screener.scale == "risk" and held_out.prevalence is None and (expected := float(risk.mean())):
            share = share_affected(outcome, mothers)
            ratio = Estimate(share.value / expected, share.low / expected, share.high / expected)
        enough = min(events, women - events) >= LEAST_EVENTS_A_SIDE
        auroc = auroc_interval(outcome, risk, mothers=mothers) if enough else None
        results.append(Subgroup(name, women, events, auroc, ratio))
    return results


def subgroup_rates(
    held_out: HeldOutPredictions, rule: Rule, groups: pd.Series, cohort: Cohort
) -> list[Rates]:
    """For each of `subgroups`, in their order. Every group is flagged by the whole cohort's threshold."""
    named, flagged = _grouped(groups.loc[cohort.values.index].iloc[held_out.rows]), held_out.flagged(rule)
    results = []
    for here in (named.codes == code for code in range(len(named.categories))):
        outcome, flags = held_out.outcome[here], flagged[:, here]
        effects = design_effects(outcome, flags, clusters(held_out.mothers, here))
        results.append(rates(count_flags(outcome, flags), effects=effects))
    return results


def _grouped(column: pd.Series) -> pd.Categorical:
    """Small groups are pooled, and a pool that is still small is left out, so that none points to a woman."""
    named = pd.Series(_named(column))
    sizes = named.value_counts().head(MOST_CENTRES)
    kept = [name for name in named.cat.categories if sizes.get(name, 0) >= LEAST_WOMEN]
    names = np.where(named.isna(), UNKNOWN, np.where(named.isin(kept), named.astype(object), SMALL))
    shown = [name for name in dict.fromkeys([*kept, SMALL, UNKNOWN]) if (names == name).sum() >= LEAST_WOMEN]
    return pd.Categorical(names).set_categories(shown)


def _named(column: pd.Series) -> pd.Categorical:
    if pd.api.types.is_datetime64_any_dtype(column):
        return pd.Categorical(column.dt.year).rename_categories("{:.0f}".format)
    if not pd.api.types.is_numeric_dtype(column):
        return pd.Categorical(column).rename_categories(str)
    if column.dropna().isin([0, 1]).all():
        return pd.Categorical(column.astype(float).map({0: "no", 1: "yes"}))
    if column.nunique() <= MOST_VALUES:
        return pd.Categorical(column).rename_categories("{:.12g}".format)
    cuts = sorted({float(f"{cut:.4g}") for cut in column.quantile([1 / 3, 2 / 3])})
    between = [f"over {low:g}, up to {high:g}" for low, high in pairwise(cuts)]
    labels = [f"up to {cuts[0]:g}", *between, f"over {cuts[-1]:g}"]
    return pd.Categorical(pd.cut(column, [-np.inf, *cuts, np.inf], labels=labels))
