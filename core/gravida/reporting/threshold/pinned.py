"""Thresholds side by side: the one in force, those that she pinned, and the guidelines.

A pin is a risk, and so a cost ratio. That is her judgement, which no model or prevalence changes, so the
pin stays where it is and its figures are counted afresh.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from gravida.metrics.confusion import Confusion, count_flags
from gravida.metrics.intervals import DesignEffects
from gravida.reporting.threshold.curves import label_beside
from gravida.reporting.threshold.wording import (
    cost_ratio_words,
    full_consequences,
    net_benefit_words,
    risk_words,
    within_margin,
)
from gravida.spec.results import Results
from gravida.validation.evaluation import AS_IT_FLAGS
from gravida.validation.screeners import Screener, model_screener

PINNED_CAPTION = (
    "Counts and net benefit are per 1,000 women, and brackets hold 95% intervals. Every row's net benefit is "
    "at the cost ratio of the chosen threshold, so that the rows can be compared. Apparent figures were "
    "measured on the women whose results were in view when the threshold was placed. Cross-fitted figures "
    "were measured on women who had no part in choosing it."
)


@dataclass(frozen=True)
class Alternative:
    """One way of flagging, with its table among the held-out women."""

    label: str
    counts: Confusion[float]
    effects: DesignEffects
    prevalence: float | None
    pin: float | None = None

    def figures(self, threshold: float) -> dict[str, str]:
        """`threshold` is the one in force. Net benefits at different cost ratios could not be compared."""
        return full_consequences(threshold, self.counts, self.prevalence, self.effects)

    def net_benefit(self, threshold: float) -> dict[str, str]:
        return net_benefit_words(threshold, self.counts, self.prevalence, self.effects)


def alternatives(screeners: Sequence[Screener], pinned: Sequence[float]) -> list[Alternative]:
    """The pins, on the first screener's risks, and then each guideline."""
    first = screeners[0]

    def at(screener: Screener, threshold: float, label: str, pin: float | None = None) -> Alternative:
        women = screener.held_out
        counts = count_flags(women.outcome, women.risk >= threshold)
        return Alternative(label, counts, women.effects_at(threshold), first.held_out.prevalence, pin)

    guidelines = (screener for screener in screeners if screener.scale == "rule")
    return [
        *(at(first, pin, f"Pinned: from {risk_words(pin)}", pin) for pin in sorted(pinned)),
        *(at(guideline, AS_IT_FLAGS.value, label_beside(first, guideline)) for guideline in guidelines),
    ]


def pinned_table(results: Results) -> pd.DataFrame | None:
    """None where nothing is pinned. `PINNED_CAPTION` explains it."""
    if not (pinned := results.spec.flagging.pinned):
        return None
    model, point = model_screener(results.chosen), results.chosen.operating_point
    threshold = within_margin(point.threshold)
    label = f"Chosen: from {risk_words(point.threshold)}"
    chosen = Alternative(label, point.counts, point.effects, model.held_out.prevalence)
    rows = [_row(chosen, threshold, "Cross-fitted" if point.cross_fitted else "Apparent")]
    for other in alternatives([model, *results.comparators], pinned):
        rows.append(_row(other, threshold, "By its own criteria" if other.pin is None else "Apparent"))
    return pd.DataFrame(rows)


def _row(alternative: Alternative, threshold: float, basis: str) -> dict[str, str]:
    words = alternative.figures(threshold)

    def with_interval(name: str) -> str:
        return f"{words[name]} {words[f'{name}-interval']}".strip()

    return {
        "Threshold": alternative.label,
        **{name: words[f"{name.lower()}-per-1000"] for name in ("Flagged", "Found", "Missed")},
        "Sensitivity": with_interval("sensitivity"),
        "False-positive rate": with_interval("false-positive-rate"),
        f"Net benefit at a cost ratio of {cost_ratio_words(threshold)}": with_interval("net-benefit"),
        "Figures": basis,
    }
