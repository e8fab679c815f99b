"""A threshold and its consequences in words, and the rule that a user's typing asks for."""

import re

import numpy as np

from gravida.decisions.operating_point import OperatingPoint, cost_ratio, expected_cost, threshold_shift
from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.metrics.confusion import SENSITIVITY_WEIGHT, Confusion
from gravida.metrics.estimate import Estimate
from gravida.metrics.intervals import INDEPENDENT, DesignEffects, rates
from gravida.reporting.wording import describe_rule, figure, one_in, percent

MOST_WOMEN = 10_000
GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
DECIMAL = re.compile(r"\d*[.,]?\d+")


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
        "risk": percent(threshold),
        "one-in": one_in(threshold),
        "per-cent": _short(100 * threshold),
        "women": _short(1 / threshold),
        "cost-ratio": cost_ratio_words(threshold),
        "shift": shift_words(threshold),
        "shifted": f"{'lowers' if threshold <= 0.5 else 'raises'} it from 50% to {100 * threshold:.3g}%",
        **{name: f"{count:,}" for name, count in (table | totals).items()},
        "sensitivity": percent(counts.sensitivity),
        "specificity": percent(counts.specificity),
        "ppv": percent(population.ppv),
        "npv": percent(population.npv),
        "flagged-per-1000": _per_thousand(population.flagged_share),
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
    population = counts.at_prevalence(prevalence)
    return consequences(threshold, counts, prevalence) | {
        **{
            f"{name}-interval": _interval(rate)
            for name, rate in vars(rates(counts, prevalence, effects)).items()
        },
        "net-benefit": figure(1000 * population.net_benefit(threshold), 1),
        "cost": figure(1000 * expected_cost(population, threshold), 0),
    }


def in_force(prevalence: float, recalibrated_to: str = "", *, risks_corrected: bool = True) -> str:
    share = f"a prevalence of {percent(prevalence)} ({one_in(prevalence)})"
    if recalibrated_to:
        return f"Risks recalibrated to {recalibrated_to}, with {share}"
    return f"{'Risks and figures' if risks_corrected else 'Figures'} corrected to {share}"


def headline(rule: Rule) -> dict[str, str]:
    """A rule's figures come from thresholds set without the women tested, and not from this one."""
    if rule.name == "risk":
        return {"opening": "Flagging from a risk of", "finds": " finds"}
    return {"opening": "This setting flags from", "finds": "; in testing it finds"}


def basis(rule: Rule) -> str:
    """Which of the two kinds of figure is on show."""
    if rule.name == "risk":
        return (
            "Apparent figures: you placed this threshold while looking at these women's results, "
            "so it may do less well in new women."
        )
    # A share flagged is of the sample, whatever prevalence the figures are for.
    target = (
        f"flagging {percent(rule.value)} of the cohort"
        if rule.name == "flagged-share"
        else describe_rule(rule)
    )
    return (
        f"Cross-fitted figures: the threshold for {target} was chosen without the women it "
        "was tested on, so the point can lie off the curve, and off any target."
    )


def describe_miss(point: OperatingPoint) -> str:
    if (reached := point.missed_target) is None:
        return ""
    return (
        f"The rule aimed at {describe_rule(point.rule)}, and gave {percent(reached)} in testing. A model "
        "that gives many women the same risk must flag them all or none, and so can miss a target."
    )


def typed_rule(name: str, typed: str) -> Rule:
    """A rate is typed in per cent. A risk is the N of "1 in N", unless it ends in %."""
    if name == "youden":
        return Rule(name)
    number = _number(typed)
    if name == "risk" and typed.strip().endswith("%"):
        if not 100 / MOST_WOMEN <= number < 100:
            raise InputError("For the risk, type a percentage from 0.01 to below 100, such as 2.5.")
    elif name == "risk":
        if not 1 < number <= MOST_WOMEN:
            raise InputError(f"For '1 in N', type a number above 1 and up to {MOST_WOMEN:,}, such as 100.")
        return Rule(name, 1 / number)
    elif not 0 < number < 100:
        label = "false-positive rate" if name == "false-positive-rate" else name
        raise InputError(f"For the {label}, type a percentage above 0 and below 100.")
    return Rule(name, round(number / 100, 12))


def typed_prevalence(typed: str) -> float | None:
    """In per cent. Blank means the cohort's own."""
    if not typed.strip():
        return None
    if not 100 / MOST_WOMEN <= (number := _number(typed)) < 100:
        raise InputError("For the prevalence, type a percentage from 0.01 to below 100, such as 2.5.")
    return round(number / 100, 12)


def _interval(rate: Estimate) -> str:
    low, high = (percent(limit) for limit in (rate.low, rate.high))
    return "" if np.isnan(rate.value) else f"({low} to {high})"


def _number(typed: str) -> float:
    typed = typed.strip().rstrip("% ")
    if GROUPED.fullmatch(typed):
        return float(typed.replace(",", ""))
    return float(typed.replace(",", ".")) if DECIMAL.fullmatch(typed) else np.nan


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.3g}"


def _per_thousand(share: float) -> str:
    """A rare miss must not be rounded to none."""
    women = 1000 * share
    return f"{women:.2g}" if women < 9.95 else figure(women, 0)
