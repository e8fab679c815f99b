"""All that a threshold's sliders can show, worked out beforehand for a browser to look up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gravida.arrays import Floats
from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import DEFAULT_RULE, Rule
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
from gravida.reporting.threshold.curves import EXPECTED_COST, NET_BENEFIT, Plot, label_beside, plot
from gravida.reporting.threshold.distributions import Bars, bars, cut_at
from gravida.reporting.threshold.pinned import alternatives
from gravida.reporting.threshold.scales import RiskAxis, Tick
from gravida.reporting.threshold.wording import basis, beyond_the_axis, full_consequences, within_margin
from gravida.validation.own_point import matched_share
from gravida.validation.screeners import Screener

BY_HAND = Rule("risk")
# Each rule that she can pick, with the target that it opens on.
RULES = {
    "risk": ("Hand", None),
    "false-positive-rate": ("False-positive rate", DEFAULT_RULE.value),
    "sensitivity": ("Sensitivity", 0.8),
    "flagged-share": ("Share of the cohort flagged", 0.2),
    "youden": ("Youden's cut", None),
}


@dataclass(frozen=True)
class Rows:
    """A row a threshold, kept by column. Each column is named after the part of the page that it fills."""

    thresholds: list[float]
    stops: list[int]
    """The slider's nearest stop."""
    at: list[float]
    """Where the cut is drawn, in per cent of the axis."""
    captions: dict[str, str]
    """The words that are the same in every row."""
    texts: dict[str, list[str]]
    markers: dict[str, Marker] = field(default_factory=dict)
    women: list[list[int]] = field(default_factory=list)
    """Of 1,000: those found, those missed and the false alarms."""


@dataclass(frozen=True)
class Lookup:
    ticks: list[Tick]
    rows: Rows
    """One for each of the slider's stops."""
    charts: dict[str, Chart] = field(default_factory=dict)
    bars: Bars | None = None
    other_models: list[str] = field(default_factory=list)
    """The labels of those series that she can hide."""


@dataclass(frozen=True)
class Setting:
    """One choice in the selector that sets the threshold."""

    label: str
    request: dict[str, str | float]
    target: str
    """In per cent. Empty where there is none to type."""
    active: bool


@dataclass(frozen=True)
class Compared:
    """A pin or a guideline, in the table under the threshold in force."""

    label: str
    figures: dict[str, str]
    moving: dict[str, list[str]]
    """The figures that depend on the threshold in force, at each of the slider's stops."""
    pin: Rows | None


@dataclass(frozen=True, eq=False)
class Exploration:
    """Of the first screener's risks, with the others on the same axes."""

    screeners: Sequence[Screener]
    places: Sequence[int] = ()
    """Their places in the whole comparison, by which each keeps its colour."""

    @cached_property
    def axis(self) -> RiskAxis:
        women = self.screeners[0].held_out
        return RiskAxis.spanning(women.outcome, women.risk)

    @cached_property
    def lookup(self) -> Lookup:
        """The apparent figures at every stop."""
        first, *others = self.screeners
        women, stops = first.held_out, self.axis.stops
        counts = count_at(women.outcome, women.risk, stops)
        charts = {name: zoomed_chart(drawn) for name, drawn in self._plots.items()}
        return Lookup(
            self.axis.ticks,
            self._rows(stops, counts, BY_HAND, [women.effects_at(stop) for stop in stops]),
            {"roc": roc_chart(roc_series(self.screeners, self.places)), **charts},
            bars(self.axis, women.outcome, women.risk),
            [label_beside(first, other) for other in others if other.fitted],
        )

    def chosen_row(self, point: OperatingPoint) -> Rows:
        """The operating point's own figures, which may lie between two stops, or beyond them all."""
        return self._row(point.threshold, point.counts, point.rule, point.effects)

    def settings(self, rule: Rule) -> list[Setting]:
        """By hand comes first."""
        matched = [
            Setting(f"As many as the {label}", {"share": own.value, "label": label}, "", own == rule)
            for label, own in self._matching_rules.items()
        ]
        settings = []
        for name, (label, usual) in RULES.items():
            active = name == rule.name and not any(setting.active for setting in matched)
            target = f"{100 * (rule.value if active else usual):g}" if usual else ""
            settings.append(Setting(label, {"rule": name, "typed": target}, target, active))
        return settings + matched

    def compared(self, point: OperatingPoint, pinned: Sequence[float]) -> list[Compared]:
        return [
            Compared(
                other.label,
                other.figures(within_margin(point.threshold)),
                by_column([other.net_benefit(stop) for stop in self.axis.stops]),
                None if other.pin is None else self._row(other.pin, other.counts, BY_HAND, other.effects),
            )
            for other in alternatives(self.screeners, pinned)
        ]

    @cached_property
    def _matching_rules(self) -> dict[str, Rule]:
        return matching_rules(self.screeners[0], self.screeners[1:])

    @cached_property
    def _plots(self) -> dict[str, Plot]:
        return {
            name: plot(measure, self.screeners, places=self.places)
            for name, measure in (("decision", NET_BENEFIT), ("cost", EXPECTED_COST))
        }

    def _row(self, threshold: float, counts: Confusion[float], rule: Rule, effects: DesignEffects) -> Rows:
        table = Confusion(*(np.array([count]) for count in vars(counts).values()))
        return self._rows(np.array([within_margin(threshold)]), table, rule, [effects])

    def _rows(
        self, thresholds: Floats, counts: Confusion[Floats], rule: Rule, effects: Sequence[DesignEffects]
    ) -> Rows:
        women, stops = self.screeners[0].held_out, self.axis.stops
        words = [
            full_consequences(threshold, table, women.prevalence, effect)
            | {"beyond": beyond_the_axis(threshold, stops, table)}
            for threshold, table, effect in zip(thresholds, tables_of(counts), effects, strict=True)
        ]
        population = counts.at_prevalence(women.prevalence)
        markers = {name: zoomed_marker(drawn, thresholds, population) for name, drawn in self._plots.items()}
        per_thousand = 1000 * np.array([population.tp, population.fn, population.fp]) / population.women
        return Rows(
            thresholds.tolist(),
            np.abs(np.subtract.outer(thresholds, stops)).argmin(axis=1).tolist(),
            cut_at(self.axis, thresholds),
            basis(rule, len(women.risk)) | totals(counts),
            by_column(words),
            {"roc": roc_marker(counts), **markers},
            per_thousand.T.round().astype(int).tolist(),
        )


def matching_rules(first: Screener, comparators: Sequence[Screener]) -> dict[str, Rule]:
    """By each guideline's label, the rule by which `first` flags as many women as it does."""
    shares = {c.label: matched_share(first.held_out, c.held_out) for c in comparators if c.scale == "rule"}
    return {label: Rule("flagged-share", share) for label, share in shares.items() if share}


def tables_of(counts: Confusion[Floats]) -> list[Confusion[float]]:
    return list(map(Confusion, counts.tp, counts.fp, counts.fn, counts.tn))


def by_column(rows: Sequence[dict[str, str]]) -> dict[str, list[str]]:
    return {name: [row[name] for row in rows] for name in rows[0]}


def totals(counts: Confusion[Floats]) -> dict[str, str]:
    women = {"affected": counts.tp + counts.fn, "unaffected": counts.fp + counts.tn, "all": counts.women}
    return {name: f"{total[0]:,.0f}" for name, total in women.items()}
