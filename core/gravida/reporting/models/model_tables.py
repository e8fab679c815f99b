"""Models and comparators side by side, in numbers. No table holds a row for a woman."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from gravida.cohorts.cohort import Cohort
from gravida.metrics.bootstrap import Bootstrap, bootstrap
from gravida.metrics.calibration import Calibration
from gravida.metrics.discrimination import average_precision
from gravida.metrics.estimate import Estimate
from gravida.progress import Progress, no_progress, stage
from gravida.reporting.wording import UNDEFINED, figure, with_interval
from gravida.validation.comparison import Difference, differences
from gravida.validation.screeners import Screener, best_first
from gravida.validation.standing import Standing
from gravida.validation.subgroups import subgroups

AUROC = "AUROC (95% interval)"
NO_GROUP_PREVALENCE = (
    "Observed / expected needs a group's own prevalence, which a sample drawn by outcome does not show."
)
INTERVALS = "With 95% intervals: DeLong's for the AUROC, and from 2,000 resamples of the women for the rest."


def model_table(screeners: Sequence[Screener]) -> pd.DataFrame:
    """A row each, the best first. Women are counted where a comparator lacks a value for some."""
    rows = []
    for screener in best_first(screeners):
        held_out = screener.held_out
        precision = [average_precision(held_out.outcome, risk, held_out.prevalence) for risk in held_out.risk]
        rows.append(_row(screener, float(np.mean(precision)), screener.calibration, figure))
    return _as_far_as_applies(pd.DataFrame(rows), screeners)


def interval_table(screeners: Sequence[Screener], progress: Progress = no_progress) -> pd.DataFrame:
    """The measures of `model_table`, with 95% intervals: but for the AUROC's, from 2,000 resamples."""
    rows = []
    for done, screener in enumerate(best_first(screeners)):
        held_out = screener.held_out
        found = bootstrap(
            held_out.outcome,
            held_out.risk,
            held_out.prevalence,
            mothers=held_out.mothers,
            are_risks=screener.scale == "risk",
            progress=stage(progress, done / len(screeners), (done + 1) / len(screeners)),
        )
        rows.append(_row(screener, found.average_precision, found, _shown))
    return _as_far_as_applies(pd.DataFrame(rows).rename(columns={AUROC: "AUROC"}), screeners)


def _row(
    screener: Screener, precision: float | Estimate, fit: Calibration | Bootstrap, written: Callable[..., str]
) -> dict[str, str]:
    return {
        "Model": screener.label,
        "Women": f"{len(screener.held_out.rows):,}",
        AUROC: with_interval(screener.held_out.auroc),
        "Average precision": written(precision, 3),
        "Calibration intercept": written(fit.intercept),
        "Calibration slope": written(fit.slope),
        "Observed / expected": written(fit.observed_expected),
        "Brier score": written(fit.brier, 4),
    }


def _as_far_as_applies(table: pd.DataFrame, screeners: Sequence[Screener]) -> pd.DataFrame:
    table = table if table["Women"].nunique() > 1 else table.drop(columns="Women")
    has_risks = any(screener.scale == "risk" for screener in screeners)
    return table if has_risks else table.iloc[:, : list(table).index("Average precision") + 1]


def with_differences(table: pd.DataFrame, standing: Standing) -> pd.DataFrame:
    """`model_table` or `interval_table`, with how far each AUROC lies from the leader's."""
    table = table.rename(columns={"AUROC": AUROC})
    if not standing.gaps:
        return table
    gaps = {gap.second: gap for gap in standing.gaps}
    cells = [_behind(gaps[screener]) if screener in gaps else "reference" for screener in standing.ranked]
    table.insert(list(table).index(AUROC) + 1, "Difference in AUROC", cells)
    return table


def _behind(gap: Difference) -> str:
    lead = gap.auroc
    return _shown(Estimate(-lead.value, -lead.high, -lead.low), 3)


def difference_table(screeners: Sequence[Screener]) -> pd.DataFrame:
    """Empty for a single screener. DeLong's p is given only between fixed scores."""
    found = differences(screeners)
    table = pd.DataFrame(
        {
            "Comparison": [f"{gap.first.label} minus {gap.second.label}" for gap in found],
            "Women": [f"{gap.women:,}" for gap in found],
            "Difference in AUROC (95% interval)": [_shown(gap.auroc, 3) for gap in found],
            "DeLong's p": ["under 0.001" if gap.p < 0.001 else figure(gap.p, 3) for gap in found],
            "Reading": [_reading(gap) for gap in found],
        }
    )
    return table.drop(columns="DeLong's p") if all(np.isnan(gap.p) for gap in found) else table


def describe_differences(screeners: Sequence[Screener]) -> str:
    rule = " A yes-or-no rule that flags few women has a low AUROC, however good it is."
    return (
        "Each pair is compared on the women whom both have scored. DeLong's p holds only for fixed scores on "
        "one test set, so a cross-validated model has none. Nothing is adjusted for making many comparisons."
    ) + (rule if any(screener.scale == "rule" for screener in screeners) else "")


def _reading(gap: Difference) -> str:
    if np.isnan(gap.auroc.value):
        return "too few women in common"
    return f"{gap.better.label} ranks better" if gap.better else "no clear difference"


def subgroup_table(screener: Screener, groups: pd.Series, cohort: Cohort) -> pd.DataFrame:
    """`groups` is indexed like the cohort's values."""
    return pd.DataFrame(
        {
            "Group": group.name,
            "Women": f"{group.women:,}",
            "Affected": f"{group.events:,}",
            AUROC: with_interval(group.auroc) if group.auroc else "too few to say",
            "Observed / expected (95% interval)": _shown(group.observed_expected),
        }
        for group in subgroups(screener, groups, cohort)
    )


def _shown(estimate: Estimate | None, decimals: int = 2) -> str:
    return UNDEFINED if estimate is None or np.isnan(estimate.value) else with_interval(estimate, decimals)
