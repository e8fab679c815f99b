"""Weights against thresholds: two ways to flag the same women, of which one spoils the risks."""

import numpy as np
from scipy.special import logit

from gravida.arrays import Floats
from gravida.lessons.lesson import Control, Frame, Lesson
from gravida.lessons.pictures import Axis, Bar, Bars, Label, Marks, Plot, line_through
from gravida.lessons.women import WOMEN, Population, population
from gravida.reporting.threshold_scales import Tick
from gravida.reporting.wording import percent

WEIGHTS = (5, 10, 20, 40, 100)
DRAWN = 300
LOWEST, HIGHEST = logit([0.0005, 0.995])


def _place(risk: Floats | float) -> Floats:
    """On the log-odds scale, where low risks have room."""
    return np.clip((logit(risk) - LOWEST) / (HIGHEST - LOWEST), 0, 1)


def _axis(title: str) -> Axis:
    return Axis(title, [Tick(100 * float(_place(risk)), f"{risk:.0%}") for risk in (0.01, 0.1, 0.5, 0.9)])


def _scatter(risk: Floats, output: Floats, threshold: float) -> Plot:
    x, y, across, up = _place(risk), _place(output), float(_place(threshold)), float(_place(0.5))
    by_threshold, by_weight = risk >= threshold, output >= 0.5
    groups = {
        ("neither", "faint"): ~by_threshold & ~by_weight,
        ("both", "ink"): by_threshold & by_weight,
        ("only one", "orange square"): by_threshold != by_weight,
    }
    marks = [
        line_through([across, across], [0, 1], "blue dashed"),
        line_through([0, 1], [up, up], "orange dashed"),
        *(Marks(x[women], y[women], f"{style} dots", key) for (key, style), women in groups.items()),
    ]
    labels = [
        Label("Cut at 50%", 1, up, "orange", "left"),
        Label(f"Cut at {percent(threshold)}", across, 0.16, "blue"),
    ]
    caption = f"Which model flags each of {len(risk)} women?"
    return Plot(caption, marks, labels, _axis("Plain model's risk"), _axis("Weighted model's “risk”"))


def _frame(women: Population, weight: int) -> Frame:
    risk, output, threshold = women.risk, women.output(weight), 1 / (1 + weight)
    by_threshold, by_weight = risk >= threshold, output >= 0.5
    both = by_threshold & by_weight
    weighted, plain, truth = (float(values[both].mean()) for values in (output, risk, women.new.outcome))
    bars = [
        Bar("The weighted model says", weighted, percent(weighted), "orange"),
        Bar("The plain model says", plain, percent(plain), "blue"),
        Bar("Affected in the end", truth, percent(truth), "ink"),
    ]
    return Frame(
        [
            _scatter(risk[:DRAWN], output[:DRAWN], threshold),
            Bars("Mean risk of the women flagged by both", bars),
        ],
        f"Of the women flagged either way, {both.sum() / (by_threshold | by_weight).sum():.0%} are flagged both "
        f"ways. But weighting tells them {weighted:.0%} where the truth is {truth:.0%}: "
        "move the threshold, and the risks stay true.",
    )


LESSON = Lesson(
    "weights",
    "Weights or thresholds",
    "To find more cases, should you weight them or lower the threshold?",
    f"Two logistic regressions, tried on {WOMEN:,} new women. The weighted one is shown raw; "
    "on every other page Gravida recalibrates it.",
    (Control("weight", "An affected woman counts {} times", WEIGHTS, start=20),),
    lambda seed: [_frame(population(seed), weight) for weight in WEIGHTS],
)
