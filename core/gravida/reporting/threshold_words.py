"""A threshold and its consequences in words, and the rule that a user's typing asks for."""

import re

import numpy as np

from gravida.decisions.operating_point import cost_ratio, threshold_shift
from gravida.decisions.rules import Rule, RuleName
from gravida.errors import InputError
from gravida.metrics.confusion import Confusion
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


def consequences(threshold: float, counts: Confusion[float]) -> dict[str, str]:
    """Counts are means over repeats. One cell of each outcome is rounded, so that the table adds up."""
    affected, unaffected = round(counts.tp + counts.fn), round(counts.fp + counts.tn)
    tp, fp = round(counts.tp), round(counts.fp)
    table = {"tp": tp, "fp": fp, "fn": affected - tp, "tn": unaffected - fp}
    totals = {"flagged": tp + fp, "unflagged": affected + unaffected - tp - fp}
    return {
        "risk": percent(threshold),
        "one-in": one_in(threshold),
        "women": _short(1 / threshold),
        "cost-ratio": cost_ratio_words(threshold),
        "shift": shift_words(threshold),
        **{name: f"{count:,}" for name, count in (table | totals).items()},
        "sensitivity": percent(counts.sensitivity),
        "specificity": percent(counts.specificity),
        "ppv": percent(counts.ppv),
        "npv": percent(counts.npv),
        "flagged-per-1000": _per_thousand(counts.flagged_share),
        "missed-per-1000": _per_thousand(counts.missed_share),
    }


def basis(rule: Rule) -> str:
    """Which of the two kinds of figure is on show."""
    if rule.name == "risk":
        return (
            "Apparent figures: you placed this threshold while looking at these women's results, "
            "so it may do less well in new women."
        )
    return (
        f"Cross-fitted figures: the threshold for {describe_rule(rule)} was chosen without the women it "
        "was tested on, so the point can lie off the curve, and off any target."
    )


def typed_rule(name: RuleName, typed: str) -> Rule:
    """A risk is typed as the N of "1 in N", and a rate in per cent."""
    if name == "youden":
        return Rule(name)
    number = _number(typed.strip().removesuffix("%").strip())
    if name == "risk":
        if not 1 < number <= MOST_WOMEN:
            raise InputError(f"For '1 in N', type a number above 1 and up to {MOST_WOMEN:,}, such as 100.")
        return Rule(name, 1 / number)
    if not 0 < number < 100:
        label = "false-positive rate" if name == "false-positive-rate" else name
        raise InputError(f"For the {label}, type a percentage above 0 and below 100.")
    return Rule(name, number / 100)


def _number(typed: str) -> float:
    if GROUPED.fullmatch(typed):
        return float(typed.replace(",", ""))
    return float(typed.replace(",", ".")) if DECIMAL.fullmatch(typed) else np.nan


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.3g}"


def _per_thousand(share: float) -> str:
    """A rare miss must not be rounded to none."""
    women = 1000 * share
    return f"{women:.2g}" if women < 9.95 else figure(women, 0)
