"""What each screener does at its threshold."""

from collections.abc import Mapping, Sequence

import pandas as pd

from gravida.cohorts.cohort import Cohort
from gravida.decisions.rules import Rule
from gravida.metrics.bootstrap import bootstrap
from gravida.metrics.confusion import SENSITIVITY_WEIGHT
from gravida.metrics.estimate import Estimate
from gravida.metrics.intervals import net_benefit_interval
from gravida.reporting.models.model_tables import subgroup_table
from gravida.reporting.wording import (
    UNDEFINED,
    describe_rule,
    figure,
    percent,
    share_with_interval,
    with_interval,
)
from gravida.validation.analysis import ValidatedModel
from gravida.validation.comparison import flag_difference
from gravida.validation.evaluation import Evaluation, evaluate_external
from gravida.validation.external import ExternalValidation
from gravida.validation.own_point import rule_counts
from gravida.validation.screeners import Screener
from gravida.validation.subgroups import LEAST_WOMEN, subgroup_rates

FLAGGING = (
    "With 95% intervals. G-mean is the geometric mean of sensitivity and specificity, and weighted accuracy "
    f"their mean with {SENSITIVITY_WEIGHT} for sensitivity. MCC is the correlation of flag and outcome."
)
CROSS_FITTED = (
    "Cross-fitted figures come from a threshold set anew in each training set, so quote them for the target, "
    "and not for the threshold at which new women are flagged."
)
AGAINST = (
    "Paired differences in percentage points, with 95% intervals, in the women whom both have scored. "
    "The intervals take the threshold as given."
)
BY_GROUP = (
    "With 95% intervals. Every group is flagged by the same threshold. "
    f"No row is given for fewer than {LEAST_WOMEN} women."
)


def evaluation_table(results: Mapping[Screener, Evaluation]) -> pd.DataFrame:
    """A column for each screener."""
    cost_at = next((result.point.threshold for c, result in results.items() if c.scale == "risk"), None)
    columns = {c.label: _overall(result) | _at_threshold(c, result, cost_at) for c, result in results.items()}
    return pd.DataFrame(columns).reset_index(names="Measure")


def flagging_table(results: Mapping[Screener, Evaluation], cost_at: float | None) -> pd.DataFrame:
    columns = {
        screener.label: _at_threshold(screener, result, cost_at) for screener, result in results.items()
    }
    return pd.DataFrame(columns).reset_index(names="Measure")


def external_table(external: ExternalValidation) -> pd.DataFrame:
    """The model unchanged, at the threshold that was set before it met these women."""
    result, women = evaluate_external(external), external.screener.held_out
    found = bootstrap(women.outcome, women.risk, mothers=women.mothers)
    column = {
        "AUROC": with_interval(result.auroc),
        "Observed / expected": _shown(found.observed_expected, 2),
        "Calibration intercept": _shown(found.intercept, 2),
        "Calibration slope": _shown(found.slope, 2),
        "Brier score": _shown(found.brier, 4),
    } | _at_threshold(external.screener, result, external.threshold)
    column["Set by"] = "the first cohort"
    return pd.DataFrame({f"In {external.cohort.name}": column}).reset_index(names="Measure")


def _overall(result: Evaluation) -> dict[str, str]:
    return {
        "AUROC": with_interval(result.auroc),
        "Observed / expected": figure(result.calibration.observed_expected),
        "Calibration intercept": figure(result.calibration.intercept),
        "Calibration slope": figure(result.calibration.slope),
        "Brier score": figure(result.calibration.brier, 4),
    }


def _at_threshold(screener: Screener, result: Evaluation, cost_at: float | None) -> dict[str, str]:
    """Net benefits can be compared only at one cost of a false alarm, which the risk `cost_at` sets."""
    point, counts, rates = result.point, result.population, result.rates
    benefit = {}
    if cost_at:
        interval = net_benefit_interval(point.counts, cost_at, screener.held_out.prevalence, point.effects)
        benefit[f"Net benefit per 1,000, at {percent(cost_at)}"] = _scaled(interval, 1000)
    basis = "cross-fitted" if point.cross_fitted else "apparent"
    basis += f"; missed, at {percent(point.missed_target)}" if point.missed_target is not None else ""
    return {
        "Set by": "its own criteria"
        if screener.scale == "rule"
        else f"{describe_rule(point.rule)} ({basis})",
        "Flags new women at": _cut(screener, point.threshold),
        "Women": f"{point.counts.women:,.0f}",
        "Flagged per 1,000": figure(1000 * counts.flagged_share, 0),
        "Missed per 1,000": figure(1000 * counts.missed_share, 1),
        "Sensitivity": share_with_interval(rates.sensitivity),
        "Specificity": share_with_interval(rates.specificity),
        "Positive predictive value": share_with_interval(rates.ppv),
        "Negative predictive value": share_with_interval(rates.npv),
        **benefit,
        "G-mean": figure(counts.g_mean),
        f"Weighted accuracy ({SENSITIVITY_WEIGHT})": figure(counts.weighted_accuracy(SENSITIVITY_WEIGHT)),
        "MCC": figure(counts.mcc),
        "F1": figure(counts.f1),
    }


def _cut(screener: Screener, threshold: float) -> str:
    if screener.scale == "marker" and screener.cut_form:
        value = screener.in_own_values(threshold)
        return screener.cut_form.replace("{value}", f"{value:.4g}").replace("{risk}", f"{value:.2%}")
    return f"a risk of {percent(threshold)}" if screener.scale == "risk" else UNDEFINED


def _scaled(estimate: Estimate, factor: float) -> str:
    return _shown(Estimate(factor * estimate.value, factor * estimate.low, factor * estimate.high), 1)


def _shown(estimate: Estimate, decimals: int) -> str:
    return UNDEFINED if figure(estimate.value) == UNDEFINED else with_interval(estimate, decimals)


def guideline_table(validated: ValidatedModel, comparators: Sequence[Screener]) -> pd.DataFrame:
    """Two rows for each yes-or-no rule: at the chosen threshold, and at the rule's false-positive rate."""
    rows = []
    for guideline in (comparator for comparator in comparators if comparator.scale == "rule"):
        rules = {"As chosen": validated.rule}
        if 0 < (rate := float(rule_counts(guideline.held_out).false_positive_rate)) < 1:
            rules[f"At its false-positive rate, {percent(rate)}"] = Rule("false-positive-rate", rate)
        for threshold, rule in rules.items():
            gap = flag_difference(validated.held_out, rule, guideline.held_out)
            rows.append(
                {
                    "Comparison": f"{validated.model.recipe.label} minus {guideline.label}",
                    "Threshold": threshold,
                    "Sensitivity": _scaled(gap.sensitivity, 100),
                    "False-positive rate": _scaled(gap.false_positive_rate, 100),
                }
            )
    return pd.DataFrame(rows)


def group_table(
    tested: Screener, validated: ValidatedModel, groups: pd.Series, cohort: Cohort, column: str = ""
) -> pd.DataFrame:
    """The subgroup table, with what the model's threshold does in each group of that column."""
    table = subgroup_table(tested, groups, cohort).rename(
        columns=lambda name: name.removesuffix(" (95% interval)")
    )
    if table.empty:
        return table
    found = subgroup_rates(validated.held_out, validated.rule, groups, cohort)
    alarms = (Estimate(1 - r.specificity.value, 1 - r.specificity.high, 1 - r.specificity.low) for r in found)
    table["Sensitivity"] = [share_with_interval(rates.sensitivity) for rates in found]
    table["False-positive rate"] = [*map(share_with_interval, alarms)]
    table.iloc[:, 0] = [cohort.choices.level_title(column, level) for level in table.iloc[:, 0]]
    return table
