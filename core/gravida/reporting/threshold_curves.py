"""Net benefit and expected cost along the threshold: what the live charts and the printed ones both draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gravida.arrays import Floats
from gravida.decisions.operating_point import cost_ratio
from gravida.metrics.confusion import Confusion, count_at
from gravida.reporting.style import GUIDE
from gravida.validation.contenders import Contender
from gravida.validation.evaluation import AS_IT_FLAGS
from gravida.validation.held_out import HeldOutPredictions

STEPS = 200
# Each is five round steps from zero.
REACHES = np.array([0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1])
FLAG_ALL, FLAG_NONE = "Flag all", "Flag none"
GUIDES = {FLAG_ALL: GUIDE | {"width": 1.3, "dash": "solid"}, FLAG_NONE: GUIDE | {"width": 1.6}}
THRESHOLD_TITLE = "Risk threshold"


@dataclass(frozen=True)
class Measure:
    """Per 1,000 women."""

    title: str
    of: Callable[[Confusion[Floats], Floats], Floats]
    floor: float
    """Where its axis starts, as a share of where it ends."""


NET_BENEFIT = Measure("Net benefit per 1,000 women", lambda counts, t: 1000 * counts.net_benefit(t), -0.15)
EXPECTED_COST = Measure(
    "Cost per 1,000 women, in false alarms",
    lambda counts, t: 1000 * (cost_ratio(t) * counts.fn + counts.fp) / counts.women,
    0.0,
)


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    values: Floats
    position: int | None = None
    """Its contender's place, which gives it the same colour in every chart. Flagging all or none has none."""


@dataclass(frozen=True, eq=False)
class Plot:
    thresholds: Floats
    curves: list[Curve]
    reach: float
    low: float
    high: float


def plot(measure: Measure, contenders: Sequence[Contender], threshold: float = 0.0) -> Plot:
    """Zoomed to the thresholds that matter, and to the values that could be the best choice."""
    reach = reach_of(contenders, threshold)
    thresholds = reach * np.arange(1, STEPS + 1) / STEPS
    thresholds = thresholds[thresholds < 1]
    drawn = curves(measure, contenders, thresholds)
    # Flagging all costs the same at any threshold, and at the lowest it has the most benefit there can be.
    high = 1.1 * float(np.max(measure.of(_flag_all(contenders[0].held_out), thresholds[:1] / STEPS)))
    return Plot(thresholds, drawn, reach, measure.floor * high, high)


def reach_of(contenders: Sequence[Contender], threshold: float = 0.0) -> float:
    """Past the threshold, three times the prevalence, and the first risk model's risks for 97% of women."""
    everyone = _flag_all(contenders[0].held_out)
    risks = [np.quantile(c.held_out.risk, 0.97) for c in contenders if c.scale == "risk"][:1]
    wanted = max(1.1 * threshold, 3 * float(everyone.ppv[0]), *risks)
    return float(REACHES[np.searchsorted(REACHES[:-1], wanted)])


def curves(measure: Measure, contenders: Sequence[Contender], thresholds: Floats) -> list[Curve]:
    """A marker has no threshold of risk, and so no curve. Flagging all or none is of the first's women."""
    first = contenders[0]
    everyone = _flag_all(first.held_out)
    nobody = Confusion(everyone.fn, everyone.tn, everyone.tp, everyone.fp)
    return [
        *(
            Curve(label_beside(first, c), measure.of(_counts(c, thresholds), thresholds), position)
            for position, c in enumerate(contenders)
            if c.scale != "marker"
        ),
        Curve(FLAG_ALL, measure.of(everyone, thresholds)),
        Curve(FLAG_NONE, measure.of(nobody, thresholds)),
    ]


def label_beside(first: Contender, contender: Contender) -> str:
    women = len(contender.held_out.rows)
    return contender.label + f" (in {women:,} women)" * (women != len(first.held_out.rows))


def _counts(contender: Contender, thresholds: Floats) -> Confusion[Floats]:
    held_out = contender.held_out
    cuts = np.array([AS_IT_FLAGS.value]) if contender.scale == "rule" else thresholds
    return count_at(held_out.outcome, held_out.risk, cuts).at_prevalence(held_out.prevalence)


def _flag_all(held_out: HeldOutPredictions) -> Confusion[Floats]:
    outcome = held_out.outcome
    return count_at(outcome, outcome, np.zeros(1)).at_prevalence(held_out.prevalence)
