"""The risks of affected and unaffected women, back to back: the picture on Start and on Threshold."""

from dataclasses import dataclass

import numpy as np

from gravida.arrays import Floats
from gravida.reporting.threshold.scales import RiskAxis

MANY_BARS, FEW_BARS = 40, 20
# With fewer women of either outcome, narrow bars would show only chance.
ENOUGH_FOR_MANY = 200
# In per cent of the axis. A bar of this width at each end holds the women who lie beyond it.
END_BAR = 2.5
GAP = 0.12
# In per cent of the picture's height, so that one woman in thousands still shows.
LEAST_HEIGHT = 0.4


@dataclass(frozen=True)
class Bars:
    """SVG paths, in per cent of the picture. The affected rise from its middle, and the unaffected hang."""

    affected: str
    unaffected: str


def bars(axis: RiskAxis, outcome: Floats, risk: Floats) -> Bars:
    """Heights are shares of each outcome, so the parts beyond a cut are the two rates of a ROC curve."""
    groups = [risk[:, outcome == value] for value in (1, 0)]
    number = MANY_BARS if min(group.shape[1] for group in groups) >= ENOUGH_FOR_MANY else FEW_BARS
    inner = np.linspace(0, 100, number + 1)
    limits = np.concatenate([[-np.inf], axis.risk(inner), [np.inf]])
    shares = np.array([np.histogram(group, limits)[0] / group.size for group in groups])
    above, below = 49.5 * shares / shares.max()
    edges = np.concatenate([[-END_BAR], inner, [100 + END_BAR]])
    return Bars(_path(edges, above, -1), _path(edges, below, 1))


def cut_at(axis: RiskAxis, thresholds: Floats) -> list[float]:
    """A threshold far beyond the axis is drawn at the picture's edge."""
    return axis.percent(thresholds).clip(-END_BAR, 100 + END_BAR).round(2).tolist()


def _path(edges: Floats, heights: Floats, direction: int) -> str:
    return "".join(
        f"M{left + GAP:g} {50 + direction / 2:g}v{direction * max(height, LEAST_HEIGHT):.2f}"
        f"H{right - GAP:g}V{50 + direction / 2:g}z"
        for left, right, height in zip(edges[:-1], edges[1:], heights, strict=True)
        if height
    )
