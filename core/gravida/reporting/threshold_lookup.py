"""All that the threshold sliders can show, worked out beforehand for a browser to look up."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from gravida.arrays import Floats
from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import Rule, RuleName
from gravida.metrics.confusion import Confusion, count_at
from gravida.reporting.threshold_scales import Scale, Tick, cost_ratio_scale, decades_for, shift_scale
from gravida.reporting.threshold_words import basis, consequences
from gravida.validation.held_out import HeldOutPredictions

BY_HAND = Rule("risk")
# A curve that only rises crosses at most twice this many cells, however large the cohort.
CURVE_CELLS = 400


@dataclass(frozen=True)
class Slider:
    rows: list[int]
    """For each of its stops, the row to show."""
    ticks: list[Tick]


@dataclass(frozen=True)
class Chart:
    """Coordinates are in per cent of the plot, from its top left corner."""

    curve: str
    """The points of an SVG polyline."""
    x_ticks: list[Tick]
    y_ticks: list[Tick]


@dataclass(frozen=True)
class Marker:
    x: list[float]
    y: list[float]


@dataclass(frozen=True)
class Rows:
    """A row a threshold, kept by column. Each column is named after the part of the page that it fills."""

    rule: RuleName
    thresholds: list[float]
    captions: dict[str, str]
    """The words that are the same in every row."""
    texts: dict[str, list[str]]
    thumbs: dict[str, list[int]]
    markers: dict[str, Marker]


@dataclass(frozen=True)
class Lookup:
    sliders: dict[str, Slider]
    charts: dict[str, Chart]
    rows: Rows


def threshold_lookup(held_out: HeldOutPredictions) -> Lookup:
    """The apparent figures at every stop of either slider."""
    scales = _scales(held_out)
    thresholds = np.unique(np.concatenate([scale.thresholds for scale in scales.values()]))
    sliders = {
        name: Slider(np.searchsorted(thresholds, scale.thresholds).tolist(), scale.ticks)
        for name, scale in scales.items()
    }
    counts = count_at(held_out.outcome, held_out.risk, thresholds)
    return Lookup(sliders, {"roc": roc_chart(held_out.curve.counts)}, rows_at(thresholds, counts, scales))


def chosen_row(held_out: HeldOutPredictions, point: OperatingPoint) -> Rows:
    """The operating point's own figures, which may lie between two stops."""
    counts = Confusion(*(np.array([count]) for count in vars(point.counts).values()))
    return rows_at(np.array([point.threshold]), counts, _scales(held_out), point.rule)


def _scales(held_out: HeldOutPredictions) -> dict[str, Scale]:
    decades = decades_for(held_out.risk)
    return {"cost-ratio": cost_ratio_scale(decades), "shift": shift_scale(decades)}


def rows_at(
    thresholds: Floats,
    counts: Confusion[Floats],
    scales: Mapping[str, Scale],
    rule: Rule = BY_HAND,
    wording: Callable[[float, Confusion[float]], dict[str, str]] = consequences,
) -> Rows:
    words = list(map(wording, thresholds, map(Confusion, counts.tp, counts.fp, counts.fn, counts.tn)))
    totals = {"affected": counts.tp + counts.fn, "unaffected": counts.fp + counts.tn, "all": counts.women}
    return Rows(
        rule.name,
        thresholds.tolist(),
        {"basis": basis(rule), **{name: f"{total[0]:,.0f}" for name, total in totals.items()}},
        {name: [row[name] for row in words] for name in words[0]},
        {name: scale.nearest(thresholds).tolist() for name, scale in scales.items()},
        {"roc": Marker(*(100 * _roc_points(counts)).round(2).T.tolist())},
    )


def roc_chart(counts: Confusion[Floats]) -> Chart:
    cells = np.unique((_roc_points(counts) * [1, -1] * CURVE_CELLS).round(), axis=0)
    curve = " ".join(f"{x:g},{y:g}" for x, y in np.abs(cells) * 100 / CURVE_CELLS)
    ticks = [Tick(share, f"{share}%") for share in range(0, 101, 25)]
    return Chart(curve, ticks, ticks)


def _roc_points(counts: Confusion[Floats]) -> Floats:
    return np.column_stack([counts.false_positive_rate, 1 - counts.sensitivity])
