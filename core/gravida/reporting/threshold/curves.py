"""Net benefit and expected cost along the threshold: what the live charts and the printed ones both draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gravida.arrays import Floats
from gravida.decisions.operating_point import expected_cost
from gravida.metrics.confusion import Confusion, count_at
from gravida.reporting.style import GUIDE, line, placed
from gravida.validation.evaluation import AS_IT_FLAGS
from gravida.validation.held_out import HeldOutPredictions
from gravida.validation.screeners import Screener

STEPS = 200
# Each is five round steps from zero.
REACHES = np.array([0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1])
THRESHOLD_TITLE = "Risk threshold"


@dataclass(frozen=True)
class CurveKind:
    """Per 1,000 women."""

    name: str
    title: str
    of: Callable[[Confusion[Floats], Floats], Floats]
    floor: float
    """Where its axis starts, as a share of where it ends."""


NET_BENEFIT = CurveKind(
    "Decision curve", "Net benefit per 1,000 women", lambda counts, t: 1000 * counts.net_benefit(t), -0.15
)
EXPECTED_COST = CurveKind(
    "Expected-cost curve",
    "Cost per 1,000 women, in false alarms",
    lambda counts, t: 1000 * expected_cost(counts, t),
    0.0,
)


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    values: Floats
    stroke: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Plot:
    measure: CurveKind
    thresholds: Floats
    curves: list[Curve]
    reach: float
    low: float
    high: float


def plot(
    measure: CurveKind, screeners: Sequence[Screener], threshold: float = 0.0, places: Sequence[int] = ()
) -> Plot:
    """Zoomed to the thresholds that matter, and to the values that could be the best choice."""
    reach = reach_of(screeners, threshold)
    thresholds = reach * np.arange(1, STEPS + 1) / STEPS
    thresholds = thresholds[thresholds < 1]
    drawn = curves(measure, screeners, thresholds, places)
    # Flagging all costs the same at any threshold, and at the lowest it has the most benefit there can be.
    high = 1.1 * float(np.max(measure.of(_flag_all(screeners[0].held_out), thresholds[:1] / STEPS)))
    return Plot(measure, thresholds, drawn, reach, measure.floor * high, high)


def reach_of(screeners: Sequence[Screener], threshold: float = 0.0) -> float:
    """Past the threshold, three times the prevalence, and the first risk model's risks for 97% of women."""
    everyone = _flag_all(screeners[0].held_out)
    risks = [np.quantile(c.held_out.risk, 0.97) for c in screeners if c.scale == "risk"][:1]
    wanted = max(1.1 * threshold, 3 * float(everyone.ppv[0]), *risks)
    return float(REACHES[np.searchsorted(REACHES[:-1], wanted)])


def curves(
    measure: CurveKind, screeners: Sequence[Screener], thresholds: Floats, places: Sequence[int] = ()
) -> list[Curve]:
    """A marker has no threshold of risk, and so no curve. Flagging all or none is of the first's women."""
    first = screeners[0]
    everyone = _flag_all(first.held_out)
    nobody = Confusion(everyone.fn, everyone.tn, everyone.tp, everyone.fp)
    drawn = []
    for position, c in placed(screeners, places):
        if c.scale != "marker":
            counts = as_it_flags(c.held_out) if c.scale == "rule" else population_at(c.held_out, thresholds)
            drawn.append(Curve(label_beside(first, c), measure.of(counts, thresholds), line(position)))
    return [
        *drawn,
        Curve("Flag all", measure.of(everyone, thresholds), GUIDE | {"width": 1.3, "dash": "solid"}),
        Curve("Flag none", measure.of(nobody, thresholds), GUIDE | {"width": 1.3, "dash": "longdash"}),
    ]


def label_beside(first: Screener, screener: Screener) -> str:
    women = len(screener.held_out.rows)
    return screener.label if women == len(first.held_out.rows) else f"{screener.label} (in {women:,} women)"


def as_it_flags(rule: HeldOutPredictions) -> Confusion[Floats]:
    return population_at(rule, np.array([AS_IT_FLAGS.value]))


def population_at(held_out: HeldOutPredictions, thresholds: Floats) -> Confusion[Floats]:
    return count_at(held_out.outcome, held_out.risk, thresholds).at_prevalence(held_out.prevalence)


def _flag_all(held_out: HeldOutPredictions) -> Confusion[Floats]:
    return population_at(held_out, np.array([-np.inf]))
