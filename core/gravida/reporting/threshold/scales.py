"""Where the threshold sliders stop: at round numbers, with as much room for each decade as for the next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.reporting.threshold.wording import cost_ratio_words, shift_words

ROUND_TENTHS = (*range(10, 30), *range(30, 50, 2), *range(50, 100, 5))
# Round numbers alone would leave no room between the ticks of 90% and 50%.
HIGH_RISKS = np.arange(900, 500, -25) / 1000


@dataclass(frozen=True)
class Tick:
    percent: float
    """How far along its axis it stands."""
    label: str


@dataclass(frozen=True, eq=False)
class SliderScale:
    thresholds: Floats
    """Falling, so that a move to the right flags more women."""
    marked: Sequence[float]
    words: Callable[[float], str]

    @property
    def ticks(self) -> list[Tick]:
        percents = 100 * self.nearest(np.array(self.marked)) / (len(self.thresholds) - 1)
        return list(map(Tick, percents.tolist(), map(self.words, self.marked)))

    def nearest(self, thresholds: Floats) -> Ints:
        return np.abs(np.subtract.outer(thresholds, self.thresholds)).argmin(axis=1)


def decades_for(risk: Floats) -> int:
    """The sliders reach 0.1%, or 0.01% where more than one risk in a hundred lies lower."""
    return 4 if np.quantile(risk, 0.01) < 0.001 else 3


def cost_ratio_scale(decades: int) -> SliderScale:
    stops = 1 / (1 + _round_numbers(-1, decades))
    marked = 1 / (1 + 10.0 ** np.arange(-1, decades + 1))
    return SliderScale(stops, list(marked), cost_ratio_words)


def shift_scale(decades: int) -> SliderScale:
    risks = _round_numbers(-decades, 0)[::-1]
    marked = [HIGH_RISKS[0], 0.5, *10.0 ** -np.arange(1, decades + 1)]
    return SliderScale(np.append(HIGH_RISKS, risks[risks <= 0.5]), marked, shift_words)


def raw_shift_scale() -> SliderScale:
    """Ma's range for a network's raw output: shifts from -20% to 25%, evenly spaced."""
    return SliderScale(np.arange(70, 24, -1) / 100, (0.7, 0.6, 0.5, 0.4, 0.25), shift_words)


def round_ticks(low: float, high: float, unit: str = "") -> list[Tick]:
    """At most seven, for a linear axis that includes zero."""
    steps = 10 ** np.floor(np.log10((high - low) / 6)) * np.array([1, 2, 5, 10])
    step = steps[np.searchsorted(steps, (high - low) / 6)]
    values = step * np.arange(int(low / step), int(high / step + 1e-9) + 1)
    return [Tick(100 * (v - low) / (high - low), f"{v:g}{unit}".replace("-", "−")) for v in values.tolist()]


def _round_numbers(low: int, high: int) -> Floats:
    """From 10^low to 10^high. Read from text, each is the very float that a user would type."""
    spelt = [f"{tenths}e{power - 1}" for power in range(low, high) for tenths in ROUND_TENTHS]
    return np.array([*spelt, f"1e{high}"], dtype=float)
