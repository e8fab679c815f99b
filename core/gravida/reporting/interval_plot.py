"""A forest plot of measures that run from 0 to 1. As HTML, it wraps on a phone and can be read aloud."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gravida.metrics.estimate import Estimate
from gravida.reporting.style import line, placed
from gravida.reporting.templates import render
from gravida.reporting.wording import figure, with_interval
from gravida.validation.screeners import Screener, best_first

CHANCE = 0.5
MOST_TICKS = 6


@dataclass(frozen=True)
class Row:
    label: str
    estimate: Estimate
    place: int
    published: float = math.nan

    @property
    def colour(self) -> str:
        return str(line(self.place)["color"])

    @property
    def words(self) -> str:
        return figure(self.estimate.value) if math.isnan(self.estimate.low) else with_interval(self.estimate)


def auroc_plot(screeners: Sequence[Screener]) -> str:
    rows = [Row(each.label, each.held_out.auroc, place) for place, each in placed(best_first(screeners))]
    return interval_plot({"How well each ranks women": rows}, "AUROC")


def interval_plot(groups: Mapping[str, Sequence[Row]], heading: str) -> str:
    """The scale always reaches chance, so that a small difference looks small."""
    rows = [row for group in groups.values() for row in group]
    values = [
        CHANCE,
        CHANCE + 0.2,
        *(v for row in rows for v in (*vars(row.estimate).values(), row.published)),
    ]
    first, last = math.floor(10 * np.nanmin(values)), math.ceil(10 * np.nanmax(values))
    return render(
        "interval_plot.html",
        groups=groups,
        heading=heading,
        has_published=any(not math.isnan(row.published) for row in rows),
        ticks=[tenth / 10 for tenth in range(first, last + 1, 1 if last - first < MOST_TICKS else 2)],
        at=lambda value: f"{100 * (10 * value - first) / (last - first):.1f}%",
        known=lambda value: not math.isnan(value),
        figure=figure,
    )
