"""Weights against thresholds: two ways to flag the same women, of which one spoils the risks."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from gravida.arrays import Flags, Floats, Ints
from gravida.lessons.lesson import Control, Frame, Lesson
from gravida.lessons.pictures import Axis, Bar, Bars, Label, Marks, Plot, line_through
from gravida.lessons.women import WOMEN, Population, population
from gravida.reporting.threshold.scales import Tick
from gravida.reporting.wording import percent

WEIGHTS = (5, 10, 20, 40, 100)
DRAWN = 150


@dataclass(frozen=True)
class _Scale:
    """In log-odds, where low risks have room."""

    title: str
    lowest: float
    highest: float
    ticks: tuple[float, ...]

    def place(self, risk: Floats | float) -> Floats:
        return np.interp(logit(risk), logit([self.lowest, self.highest]), [0, 1])

    @property
    def axis(self) -> Axis:
        return Axis(self.title, [Tick(100 * float(self.place(risk)), f"{risk:.0%}") for risk in self.ticks])


PLAIN = _Scale("Plain model's risk", 0.001, 0.75, (0.01, 0.1, 0.5))
WEIGHTED = _Scale("Weighted model's output", 0.004, 0.994, (0.01, 0.1, 0.5, 0.9))


def _drawn(by_threshold: Flags, by_weight: Flags) -> Ints:
    """As many flagged women as others, since at a low weight a plain sample holds next to none.

    They are taken evenly from each group, so that the picture has the sentence's proportions.
    """
    models = by_threshold.astype(int) + by_weight
    women = np.argsort(models, kind="stable")
    parts = np.split(women, [np.count_nonzero(models == 0)])
    return np.concatenate([part[np.linspace(0, len(part) - 1, DRAWN).astype(int)] for part in parts])


def _scatter(risk: Floats, output: Floats, threshold: float) -> Plot:
    x, y = PLAIN.place(risk), WEIGHTED.place(output)
    across, up = float(PLAIN.place(threshold)), float(WEIGHTED.place(0.5))
    by_threshold, by_weight = risk >= threshold, output >= 0.5
    groups = {
        ("neither", "guide small"): ~by_threshold & ~by_weight,
        ("both", "other"): by_threshold & by_weight,
        ("only one", "rival square"): by_threshold != by_weight,
    }
    marks = [
        line_through([across, across], [0, 1], "logistic dashed"),
        line_through([0, 1], [up, up], "rival dashed"),
        *(Marks(x[women], y[women], f"{style} dots", key) for (key, style), women in groups.items()),
    ]
    labels = [
        Label("From 50%", 0.68, up, "rival"),
        Label(f"From {percent(threshold)}", across, 0.16, "logistic"),
    ]
    caption = f"{DRAWN} women whom a model flags, and {DRAWN} others"
    return Plot(caption, marks, labels, PLAIN.axis, WEIGHTED.axis)


def _frame(women: Population, weight: int) -> Frame:
    risk, output, threshold = women.risk, women.output(weight), 1 / (1 + weight)
    by_threshold, by_weight = risk >= threshold, output >= 0.5
    both, drawn = by_threshold & by_weight, _drawn(by_threshold, by_weight)
    weighted, plain, truth = (float(values[both].mean()) for values in (output, risk, women.new.outcome))
    bars = [
        Bar("The weighted model says", weighted, percent(weighted), "rival"),
        Bar("The plain model says", plain, percent(plain), "logistic"),
        Bar("Affected in the end", truth, percent(truth), "affected"),
    ]
    return Frame(
        [
            _scatter(risk[drawn], output[drawn], threshold),
            Bars("Mean risk of the women flagged by both", bars),
        ],
        f"Of the women flagged either way, {both.sum() / (by_threshold | by_weight).sum():.0%} are flagged "
        f"both ways. {percent(truth)} of these are affected: the plain model says {percent(plain)}, "
        f"the weighted one {percent(weighted)}. Lower the threshold, and risks keep their meaning.",
    )


LESSON = Lesson(
    "weights",
    "Weights or thresholds",
    "To find more cases, should you weight them or lower the threshold?",
    "Do the two models flag different women? Whose risk would you tell a woman?",
    f"Two logistic regressions, tried on {WOMEN:,} new women. The weighted one is shown raw; "
    "on every other page Gravida recalibrates it.",
    (Control("weight", "An affected woman counts {} times", WEIGHTS, start=20),),
    lambda seed: [_frame(population(seed), weight) for weight in WEIGHTS],
)
