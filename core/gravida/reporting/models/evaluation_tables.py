"""What each screener does at its threshold."""

from collections.abc import Mapping

import pandas as pd

from gravida.metrics.confusion import SENSITIVITY_WEIGHT
from gravida.metrics.estimate import Estimate
from gravida.reporting.wording import UNDEFINED, describe_rule, figure, percent, with_interval
from gravida.validation.evaluation import Evaluation, evaluate_external
from gravida.validation.external import ExternalValidation
from gravida.validation.screeners import Screener

FLAGGING = (
    "With 95% intervals. G-mean is the geometric mean of sensitivity and specificity, and weighted accuracy "
    f"their mean with {SENSITIVITY_WEIGHT} for sensitivity. MCC is the correlation of flag and outcome."
)
CROSS_FITTED = (
    "Cross-fitted figures come from a threshold set anew in each training set, so quote them for the target, "
    "and not for the threshold at which new women are flagged."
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
    result = evaluate_external(external)
    column = _overall(result) | _at_threshold(external.screener, result, external.threshold)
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
        benefit[f"Net benefit per 1,000, at {percent(cost_at)}"] = figure(
            1000 * counts.net_benefit(cost_at), 1
        )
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
        "Sensitivity": _share(rates.sensitivity),
        "Specificity": _share(rates.specificity),
        "Positive predictive value": _share(rates.ppv),
        "Negative predictive value": _share(rates.npv),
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


def _share(estimate: Estimate) -> str:
    value = percent(estimate.value)
    return value if value == UNDEFINED else f"{value} ({percent(estimate.low)} to {percent(estimate.high)})"
