"""A threshold and its consequences in words, and the rule that a user's typing asks for."""

import re

import numpy as np

from gravida.arrays import Floats
from gravida.decisions.operating_point import OperatingPoint, cost_ratio, expected_cost, threshold_shift
from gravida.decisions.rescaling import Rescaling
from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.metrics.confusion import SENSITIVITY_WEIGHT, Confusion
from gravida.metrics.estimate import Estimate
from gravida.metrics.intervals import INDEPENDENT, DesignEffects, net_benefit_interval, rates
from gravida.reporting.wording import describe_rule, figure, limits, one_in, percent

MOST_WOMEN = 10_000
GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
DECIMAL = re.compile(r"[+-]?\d*[.,]?\d+")
MARGIN = 1e-9


def within_margin(threshold: float) -> float:
    """A user's own risks may be exactly 0 or 1, and such a threshold has no cost ratio."""
    return min(max(threshold, MARGIN), 1 - MARGIN)


def risk_words(threshold: float) -> str:
    """A round number, such as one that was typed or dragged to, is given exactly."""
    is_round = threshold > MARGIN and float(f"{threshold:.4g}") == threshold
    return f"{100 * threshold:.4g}%" if is_round else percent(threshold)


def cost_ratio_words(threshold: float) -> str:
    return _short(cost_ratio(threshold))


def shift_words(threshold: float) -> str:
    """To the threshold's third figure, since low thresholds all have a shift of nearly 50%."""
    shift = 100 * threshold_shift(float(f"{threshold:.3g}"))
    return f"{shift:+.6g}%".replace("-", "−") if shift else "0%"


def consequences(
    threshold: float, counts: Confusion[float], prevalence: float | None = None
) -> dict[str, str]:
    """Counts are means over repeats. One cell of each outcome is rounded, so that the table adds up.

    The table is of the women counted; every other figure is for the `prevalence`, if one is stated.
    """
    population = counts.at_prevalence(prevalence)
    affected, unaffected = round(counts.tp + counts.fn), round(counts.fp + counts.tn)
    tp, fp = round(counts.tp), round(counts.fp)
    table = {"tp": tp, "fp": fp, "fn": affected - tp, "tn": unaffected - fp}
    totals = {"flagged": tp + fp, "unflagged": affected + unaffected - tp - fp}
    return {
        "risk": risk_words(threshold),
        "cut": f"Flag from {risk_words(threshold)}, or {one_in(threshold)}",
        "per-cent": _short(100 * threshold),
        "women": _short(1 / threshold),
        "cost-ratio": cost_ratio_words(threshold),
        "shift": shift_words(threshold),
        "weighed": _weighed(threshold),
        "shift-points": shift_words(threshold).removesuffix("%"),
        "shifted": _shifted(threshold),
        **{name: f"{count:,}" for name, count in (table | totals).items()},
        "sensitivity": percent(counts.sensitivity),
        "specificity": percent(counts.specificity),
        "false-positive-rate": percent(counts.false_positive_rate),
        "ppv": percent(population.ppv),
        "npv": percent(population.npv),
        "flagged-per-1000": _per_thousand(population.flagged_share),
        "flagged-share": percent(population.flagged_share),
        "found-per-1000": _per_thousand(population.tp / population.women),
        "false-alarms-per-1000": _per_thousand(population.fp / population.women),
        "reassured-per-1000": _per_thousand(population.tn / population.women),
        "missed-per-1000": _per_thousand(population.missed_share),
        "g-mean": figure(population.g_mean),
        "weighted-accuracy": figure(population.weighted_accuracy(SENSITIVITY_WEIGHT)),
        "mcc": figure(population.mcc),
        "f1": figure(population.f1),
    }


def full_consequences(
    threshold: float, counts: Confusion[float], prevalence: float | None, effects: DesignEffects = INDEPENDENT
) -> dict[str, str]:
    """With intervals, and with what only a threshold of risk has: a net benefit and a cost."""
    estimates = vars(rates(counts, prevalence, effects))
    right = estimates["specificity"]
    false = Estimate(1 - right.value, 1 - right.high, 1 - right.low)
    return {
        **consequences(threshold, counts, prevalence),
        **{f"{name}-interval": _interval(rate) for name, rate in estimates.items()},
        "false-positive-rate-interval": _interval(false),
        **net_benefit_words(threshold, counts, prevalence, effects),
        "cost": figure(1000 * expected_cost(counts.at_prevalence(prevalence), threshold), 0),
    }


def net_benefit_words(
    threshold: float, counts: Confusion[float], prevalence: float | None, effects: DesignEffects
) -> dict[str, str]:
    """Per 1,000 women, at that threshold's cost ratio."""
    benefit = net_benefit_interval(counts, threshold, prevalence, effects)
    value, low, high = (figure(1000 * part, 1) for part in (benefit.value, benefit.low, benefit.high))
    return {"net-benefit": value, "net-benefit-interval": f"({low} to {high})"}


def in_force(prevalence: float, recalibrated_to: str = "", *, risks_corrected: bool = True) -> str:
    share = f"a prevalence of {percent(prevalence)} ({one_in(prevalence)})"
    if recalibrated_to:
        return f"Risks recalibrated to {recalibrated_to}, with {share}"
    return f"{'Risks and figures' if risks_corrected else 'Figures'} corrected to {share}"


def basis(rule: Rule, repeats: int = 1) -> dict[str, str]:
    """Which of the two kinds of figure is on show. A rule's come from a threshold for each fold."""
    means = f" Counts are means of {repeats} repeats." if repeats > 1 else ""
    if rule.name == "risk":
        return {
            "tested": "",
            "basis": "Measured on the women whose results you saw while placing the threshold (apparent "
            f"figures), so it may do less well in new women.{means}",
        }
    return {
        "tested": "in testing,",
        "basis": "Measured on women who had no part in choosing the threshold (cross-fitted figures), so the "
        f"point can lie off the curve and off its target.{means}",
    }


def beyond_the_axis(threshold: float, stops: Floats, counts: Confusion[float]) -> str:
    if threshold > stops[-1] and counts.flagged_share < 0.05:
        return "Almost nobody's risk is this high"
    if threshold < stops[0] and counts.flagged_share > 0.95:
        return "Almost everyone's risk is above this"
    return ""


def describe_rescaling(change: Rescaling) -> str:
    return (
        f"Every woman's risk has changed, and the threshold that you placed is still "
        f"{risk_words(change.threshold)}. It now finds {percent(change.found_now)} of affected women, where "
        f"it found {percent(change.found_before)}. Keep it if its cost ratio is the one that you want."
    )


def describe_miss(point: OperatingPoint) -> str:
    if (reached := point.missed_target) is None:
        return ""
    return (
        f"The rule aimed at {describe_rule(point.rule)}, and gave {percent(reached)} in testing. A model "
        "that gives many women the same risk must flag them all or none, and so can miss a target."
    )


def typed_rule(name: str, typed: str) -> Rule:
    """A rate or a shift is typed in per cent. A risk is the N of "1 in N", unless it ends in %."""
    if name == "youden":
        return Rule(name)
    number = _number(typed)
    if name == "cost-ratio":
        if not 0.01 <= number < MOST_WOMEN:
            raise InputError(
                f"For the cost ratio, type a number from 0.01 to below {MOST_WOMEN:,}, such as 9."
            )
        return Rule(name, number)
    if name == "shift":
        if not -50 < number <= 50 - 100 / MOST_WOMEN:
            raise InputError("For the shift, type a number above −50 and up to 49.99, such as 40.")
        return Rule("risk", round(0.5 - number / 100, 12))
    if name == "risk" and typed.strip().endswith("%"):
        if not 100 / MOST_WOMEN <= number < 100:
            raise InputError("For the risk, type a percentage from 0.01 to below 100, such as 2.5.")
    elif name == "risk":
        if not 1 < number <= MOST_WOMEN:
            raise InputError(f"For '1 in N', type a number above 1 and up to {MOST_WOMEN:,}, such as 100.")
        return Rule(name, 1 / number)
    elif not 0 < number < 100:
        label = {"false-positive-rate": "false-positive rate", "flagged-share": "share flagged"}.get(
            name, name
        )
        raise InputError(f"For the {label}, type a percentage above 0 and below 100.")
    return Rule(name, round(number / 100, 12))


def typed_prevalence(typed: str) -> float | None:
    """In per cent. Blank means the cohort's own."""
    if not typed.strip():
        return None
    if not 100 / MOST_WOMEN <= (number := _number(typed)) < 100:
        raise InputError("For the prevalence, type a percentage from 0.01 to below 100, such as 2.5.")
    return round(number / 100, 12)


def _weighed(threshold: float) -> str:
    alarms = cost_ratio_words(threshold)
    return f"1 miss = {alarms} false {'alarm' if alarms == '1' else 'alarms'}"


def _shifted(threshold: float) -> str:
    points = shift_words(threshold).strip("+−%")
    return f"50% {'lowered' if threshold <= 0.5 else 'raised'} by {points} points, to {100 * threshold:.3g}%"


def _interval(rate: Estimate) -> str:
    return "" if np.isnan(rate.value) else f"({limits(rate)})"


def _number(typed: str) -> float:
    typed = typed.strip().rstrip("% ").replace("−", "-")
    if GROUPED.fullmatch(typed):
        return float(typed.replace(",", ""))
    return float(typed.replace(",", ".")) if DECIMAL.fullmatch(typed) else np.nan


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.3g}"


def _per_thousand(share: float) -> str:
    """A rare miss must not be rounded to none."""
    women = 1000 * share
    return f"{women:.2g}" if women < 9.95 else figure(women, 0)
