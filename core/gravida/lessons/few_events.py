"""Eleven events: one model, one threshold, and a different sensitivity in every small test set."""

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.decisions.rules import Rule
from gravida.lessons.lesson import Control, Frame, Lesson
from gravida.lessons.pictures import Axis, Icons, Marks, Plot, found_and_missed, line_through, percent_axis
from gravida.lessons.women import population
from gravida.metrics.discrimination import roc_curve
from gravida.metrics.intervals import wilson
from gravida.reporting.threshold.scales import Tick
from gravida.reporting.wording import describe_rule

EVENTS = 11
SAMPLES = 30
RULE = Rule("false-positive-rate", 0.2)


def _place(sample: Ints) -> Floats:
    return sample / (SAMPLES + 1)


def _frame(found: Ints, truth: float) -> Frame:
    """For the last of the samples drawn so far."""
    estimates = [wilson(count, EVENTS) for count in found]
    x, y, latest = _place(np.arange(len(found)) + 1), found / EVENTS, estimates[-1]
    intervals = np.array([[estimate.low, estimate.high] for estimate in estimates])
    marks = [
        Marks(np.column_stack([x, x]), intervals, "guide"),
        line_through([0, 1], [truth, truth], "other dashed"),
        Marks(x, y, "logistic dots"),
        Marks(x[-1:], y[-1:], "logistic dots large"),
    ]
    numbered = np.array([1, *range(5, SAMPLES + 1, 5)])
    ticks = [Tick(100 * place, str(sample)) for sample, place in zip(numbered, _place(numbered), strict=True)]
    caption = f"Dashed: the true sensitivity, {truth:.0%}"
    swing = (
        f"The same model has scored from {y.min():.0%} to {y.max():.0%}: believe the interval, not the point."
        if np.ptp(y)
        else "Would you publish it? Draw again."
    )
    groups = found_and_missed(found[-1], EVENTS)
    icons = Icons(f"The {EVENTS} affected women of sample {len(found)}", groups, columns=4)
    plot = Plot(caption, marks, (), Axis("Sample, with its 95% interval", ticks), percent_axis("Sensitivity"))
    return Frame(
        [icons, plot],
        f"This sample says {latest.value:.0%} (95% interval {latest.low:.0%} to {latest.high:.0%}). {swing}",
    )


def _frames(seed: int) -> list[Frame]:
    outcome, risk = population(seed).new.outcome, population(seed).risk
    flagged = risk[outcome == 1] >= RULE.threshold(roc_curve(outcome, risk))
    found = np.random.default_rng(seed).choice(flagged, (SAMPLES, EVENTS)).sum(axis=1)
    return [_frame(found[:drawn], float(flagged.mean())) for drawn in range(1, SAMPLES + 1)]


LESSON = Lesson(
    "events",
    "Eleven events",
    "How far can you trust a sensitivity measured on eleven women?",
    "Draw a few samples. It is always the same model: how far apart can they lie?",
    f"One logistic regression at {describe_rule(RULE)}. Each sample draws {EVENTS} affected women, "
    "as many as Lee et al. (2022) tested on.",
    (Control("sample", "Redraw: sample {}", tuple(range(1, SAMPLES + 1)), start=1),),
    _frames,
)
