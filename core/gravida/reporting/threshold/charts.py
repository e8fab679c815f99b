"""The live charts, for a browser to draw. Coordinates are in per cent of the plot, from its top left."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gravida.arrays import Floats
from gravida.metrics.confusion import Confusion
from gravida.reporting.style import GUIDE, line, placed
from gravida.reporting.threshold.curves import THRESHOLD_TITLE, Plot, as_it_flags, label_beside
from gravida.reporting.threshold.scales import Tick, round_ticks
from gravida.validation.screeners import Screener

# A curve that only rises crosses at most twice this many cells, however large the cohort.
CURVE_CELLS = 400
# As `style.SHAPES`.
SHAPES = "◆■▲●✖"
FAR_OUTSIDE = 1000


@dataclass(frozen=True)
class Series:
    label: str
    points: str
    """Those of an SVG polyline."""
    color: str
    dash: str
    width: float
    shape: str = ""
    """For a series of one point."""


@dataclass(frozen=True)
class Chart:
    name: str
    series: list[Series]
    x_title: str
    y_title: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]


@dataclass(frozen=True)
class Marker:
    x: list[float]
    y: list[float]
    outside: list[bool]
    """Where it is held at the edge of a zoomed chart."""


def roc_chart(series: list[Series]) -> Chart:
    ticks = [Tick(share, f"{share}%") for share in range(0, 101, 25)]
    chance = Series("Chance", "0,100 100,0", str(GUIDE["color"]), "dot", 1)
    titles = "Unaffected women flagged (false-positive rate)", "Affected found (sensitivity)"
    return Chart("ROC curve", [*series, chance], *titles, ticks, ticks)


def roc_line(label: str, counts: Confusion[Floats], position: int = 0) -> Series:
    cells = np.unique((_roc_points(counts) * [1, -1] * CURVE_CELLS / 100).round(), axis=0)
    return Series(label, _polyline(np.abs(cells) * 100 / CURVE_CELLS), **line(position))


def roc_series(screeners: Sequence[Screener], places: Sequence[int]) -> list[Series]:
    """A rule flags in one way only, so it is a point."""
    series = []
    for position, screener in placed(screeners, places):
        label, counts = label_beside(screeners[0], screener), screener.held_out.curve.counts
        if screener.scale == "rule":
            point = _roc_points(as_it_flags(screener.held_out))
            shape = SHAPES[position % len(SHAPES)]
            series.append(Series(label, _polyline(point), **line(position), shape=shape))
        else:
            series.append(roc_line(label, counts, position))
    return series


def roc_marker(counts: Confusion[Floats]) -> Marker:
    return _marker(_roc_points(counts))


def zoomed_chart(plot: Plot) -> Chart:
    series = [
        Series(curve.label, _polyline(_plot_points(plot, plot.thresholds, curve.values)), **curve.stroke)
        for curve in plot.curves
    ]
    x_ticks, y_ticks = round_ticks(0, 100 * plot.reach, "%"), round_ticks(plot.low, plot.high)
    return Chart(plot.measure.name, series, THRESHOLD_TITLE, plot.measure.title, x_ticks, y_ticks)


def zoomed_marker(plot: Plot, thresholds: Floats, population: Confusion[Floats]) -> Marker:
    return _marker(_plot_points(plot, thresholds, plot.measure.of(population, thresholds)))


def _roc_points(counts: Confusion[Floats]) -> Floats:
    return 100 * np.column_stack([counts.false_positive_rate, 1 - counts.sensitivity])


def _plot_points(plot: Plot, thresholds: Floats, values: Floats) -> Floats:
    return 100 * np.column_stack([thresholds / plot.reach, (plot.high - values) / (plot.high - plot.low)])


def _polyline(points: Floats) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points.clip(-FAR_OUTSIDE, FAR_OUTSIDE).round(2))


def _marker(points: Floats) -> Marker:
    points = points.round(2)
    x, y = (inside := points.clip(0, 100)).T
    return Marker(x.tolist(), y.tolist(), (inside != points).any(axis=1).tolist())
