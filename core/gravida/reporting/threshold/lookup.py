"""All that the threshold sliders can show, worked out beforehand for a browser to look up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gravida.arrays import Floats
from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import Rule
from gravida.metrics.confusion import Confusion, count_at
from gravida.metrics.intervals import DesignEffects
from gravida.reporting.threshold.charts import (
    Chart,
    Marker,
    roc_chart,
    roc_marker,
    roc_series,
    zoomed_chart,
    zoomed_marker,
)
from gravida.reporting.threshold.curves import EXPECTED_COST, NET_BENEFIT, Plot, as_it_flags, plot
from gravida.reporting.threshold.scales import SliderScale, Tick, cost_ratio_scale, decades_for, shift_scale
from gravida.reporting.threshold.wording import basis, full_consequences, headline
from gravida.reporting.wording import percent
from gravida.validation.own_point import matched_share
from gravida.validation.screeners import Screener

BY_HAND = Rule("risk")
# A user's own risks may be exactly 0 or 1, and such a threshold has no cost ratio.
MARGIN = 1e-9


@dataclass(frozen=True)
class Slider:
    rows: list[int]
    """For each of its stops, the row to show."""
    ticks: list[Tick]


@dataclass(frozen=True)
class Rows:
    """A row a threshold, kept by column. Each column is named after the part of the page that it fills."""

    rule: str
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


@dataclass(frozen=True)
class Preset:
    label: str
    share: float
    """Of the cohort's women, to be flagged."""
    does: str
    """What the rule itself does. Tied risks can keep a model from flagging just as many."""


@dataclass(frozen=True, eq=False)
class Exploration:
    """Of the first screener's risks, with the others on the same axes."""

    screeners: Sequence[Screener]
    places: Sequence[int] = ()
    """Their places in the whole comparison, by which each keeps its colour."""

    @cached_property
    def lookup(self) -> Lookup:
        """The apparent figures at every stop of either slider."""
        held_out = self.screeners[0].held_out
        thresholds = np.unique(np.concatenate([scale.thresholds for scale in self._scales.values()]))
        sliders = {
            name: Slider(np.searchsorted(thresholds, scale.thresholds).tolist(), scale.ticks)
            for name, scale in self._scales.items()
        }
        charts = {name: zoomed_chart(drawn) for name, drawn in self._plots.items()}
        counts = count_at(held_out.outcome, held_out.risk, thresholds)
        rows = self._rows(thresholds, counts, BY_HAND, held_out.effects_at)
        roc = roc_chart(roc_series(self.screeners, self.places))
        return Lookup(sliders, {"roc": roc, **charts}, rows)

    @cached_property
    def presets(self) -> list[Preset]:
        """To flag as many women as each rule does, in the population that the figures are for."""
        presets = []
        for rule in (screener for screener in self.screeners if screener.scale == "rule"):
            if share := matched_share(self.screeners[0].held_out, rule.held_out):
                own = as_it_flags(rule.held_out)
                does = (
                    f"flags {1000 * own.flagged_share[0]:,.0f} per 1,000, finds {percent(own.sensitivity[0])}"
                )
                presets.append(Preset(rule.label, share, does))
        return presets

    def chosen_row(self, point: OperatingPoint) -> Rows:
        """The operating point's own figures, which may lie between two stops."""
        counts = Confusion(*(np.array([count]) for count in vars(point.counts).values()))
        return self._rows(
            np.clip([point.threshold], MARGIN, 1 - MARGIN), counts, point.rule, lambda _: point.effects
        )

    @cached_property
    def _scales(self) -> dict[str, SliderScale]:
        decades = decades_for(self.screeners[0].held_out.risk)
        return {"cost-ratio": cost_ratio_scale(decades), "shift": shift_scale(decades)}

    @cached_property
    def _plots(self) -> dict[str, Plot]:
        return {
            name: plot(measure, self.screeners, places=self.places)
            for name, measure in (("decision", NET_BENEFIT), ("cost", EXPECTED_COST))
        }

    def _rows(
        self,
        thresholds: Floats,
        counts: Confusion[Floats],
        rule: Rule,
        effects: Callable[[float], DesignEffects],
    ) -> Rows:
        prevalence = self.screeners[0].held_out.prevalence

        def wording(threshold: float, table: Confusion[float]) -> dict[str, str]:
            return full_consequences(threshold, table, prevalence, effects(threshold))

        rows = rows_at(thresholds, counts, self._scales, wording, rule)
        if (repeats := len(self.screeners[0].held_out.risk)) > 1:
            rows.captions["basis"] += f" Counts are means of {repeats} repeats, rounded."
        population = counts.at_prevalence(prevalence)
        markers = {name: zoomed_marker(drawn, thresholds, population) for name, drawn in self._plots.items()}
        return replace(rows, markers=rows.markers | markers)


def matching_rules(first: Screener, comparators: Sequence[Screener]) -> dict[str, Rule]:
    """By each guideline's label, the rule by which `first` flags as many women as it does."""
    weighted = (comparator.weighted_to(first.held_out.prevalence) for comparator in comparators)
    return {p.label: Rule("flagged-share", p.share) for p in Exploration([first, *weighted]).presets}


def rows_at(
    thresholds: Floats,
    counts: Confusion[Floats],
    scales: Mapping[str, SliderScale],
    wording: Callable[[float, Confusion[float]], dict[str, str]],
    rule: Rule = BY_HAND,
) -> Rows:
    words = list(map(wording, thresholds, map(Confusion, counts.tp, counts.fp, counts.fn, counts.tn)))
    totals = {"affected": counts.tp + counts.fn, "unaffected": counts.fp + counts.tn, "all": counts.women}
    return Rows(
        rule.name,
        thresholds.tolist(),
        {
            "basis": basis(rule),
            **headline(rule),
            **{name: f"{total[0]:,.0f}" for name, total in totals.items()},
        },
        {name: [row[name] for row in words] for name in words[0]},
        {name: scale.nearest(thresholds).tolist() for name, scale in scales.items()},
        {"roc": roc_marker(counts)},
    )
