"""The axes along which a threshold moves, and the round numbers at which it stops."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from math import ceil
from typing import Self

import numpy as np
from scipy.special import expit, logit

from gravida.arrays import Floats

STEPS = 120
# Of either outcome, this share of women may lie beyond each end of the axis.
TAIL = 0.01
LOWEST, HIGHEST = logit([0.0001, 0.99])
NARROWEST = 1.5
# In per cent of the axis: what a label needs on a phone.
TICK_ROOM = 12


@dataclass(frozen=True)
class Tick:
    percent: float
    """How far along its axis it stands."""
    label: str


@dataclass(frozen=True)
class RiskAxis:
    """Even in log-odds, so that low risks have room, and so that the cost ratio is on a log scale."""

    low: float
    high: float

    @classmethod
    def spanning(cls, outcome: Floats, risk: Floats) -> Self:
        """The risks that occur. Those of exactly 0 or 1 would stretch it without end, so they lie beyond."""
        groups = (risk[:, outcome == value] for value in (0, 1))
        inner = [within for group in groups if len(within := group[(group > 0) & (group < 1)])]
        tails = [np.quantile(group, [TAIL, 1 - TAIL], method="inverted_cdf") for group in inner]
        ends = logit(tails or [np.array([0.01, 0.99])]).clip(LOWEST, HIGHEST)
        half = max(np.ptp(ends), NARROWEST) / 2
        centre = np.clip((ends.min() + ends.max()) / 2, LOWEST + half, HIGHEST - half)
        return cls(float(centre - half), float(centre + half))

    def percent(self, risk: Floats) -> Floats:
        return 100 * (logit(risk) - self.low) / (self.high - self.low)

    def risk(self, percent: Floats) -> Floats:
        return expit(self.low + (self.high - self.low) * percent / 100)

    @cached_property
    def stops(self) -> Floats:
        """Rising. Each is the roundest risk within half a step of its place."""
        edges = self.risk(100 * (np.arange(STEPS + 2) - 0.5) / STEPS)
        return np.array([_roundest(low, high) for low, high in pairwise(edges.tolist())])

    @property
    def ticks(self) -> list[Tick]:
        """The roundest stops that leave each other room."""
        ticks: list[Tick] = []
        for stop in sorted(self.stops, key=_awkwardness):
            at = round(float(self.percent(stop)), 2)
            if _awkwardness(stop)[0] < 3 and all(abs(at - tick.percent) >= TICK_ROOM for tick in ticks):
                ticks.append(Tick(at, f"{100 * stop:g}%"))
        return sorted(ticks, key=lambda tick: tick.percent)


def round_ticks(low: float, high: float, unit: str = "") -> list[Tick]:
    """At most seven, for a linear axis that includes zero."""
    steps = 10 ** np.floor(np.log10((high - low) / 6)) * np.array([1, 2, 5, 10])
    step = steps[np.searchsorted(steps, (high - low) / 6)]
    values = step * np.arange(int(low / step), int(high / step + 1e-9) + 1)
    return [Tick(100 * (v - low) / (high - low), f"{v:g}{unit}".replace("-", "−")) for v in values.tolist()]


def _roundest(low: float, high: float) -> float:
    """It is the very float that a user would type."""
    candidates = (ceil(low * 10**places / step) * step / 10**places for places in count(1) for step in (5, 1))
    return next(value for value in candidates if value < high)


def _awkwardness(stop: float) -> tuple[int, bool]:
    """Least for 1, 2 and 5; then 3 or 7; then 15 or 25; then any other."""
    digits = f"{stop:.6e}".partition("e")[0].replace(".", "").rstrip("0")
    if len(digits) == 1:
        return (0 if digits in "125" else 1), digits != "1"
    return (2 if digits[1:] == "5" else 3), False
