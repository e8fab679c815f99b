"""The cost of a miss: it sets the threshold, and leaves the model as it is."""

import numpy as np

from gravida.lessons.lesson import Control, Frame, Lesson
from gravida.lessons.pictures import Marks, line_through, roc_plot, thousand_women
from gravida.lessons.women import WOMEN, population
from gravida.metrics.confusion import count_at, count_flags
from gravida.reporting.wording import percent

COST_RATIOS = (1, 2, 5, 10, 20, 30, 50, 100, 200, 500)


def _frames(seed: int) -> list[Frame]:
    outcome, risk = population(seed).new.outcome, population(seed).risk
    curve = count_at(outcome, risk, np.concatenate([[0], np.geomspace(0.001, 1, 100)]))
    roc = line_through(curve.false_positive_rate, curve.sensitivity, "logistic")

    def frame(ratio: int) -> Frame:
        threshold = 1 / (1 + ratio)
        counts = count_flags(outcome, risk >= threshold)
        x, y = counts.false_positive_rate, counts.sensitivity
        point = Marks(np.array([x]), np.array([y]), "other dots large", f"threshold {percent(threshold)}")
        icons = thousand_women(counts)
        found, missed, alarmed, _ = (group.women for group in icons.groups)
        return Frame(
            [icons, roc_plot("The model's ROC curve", [roc, point], [])],
            f"At {ratio} to 1, flag from a risk of {percent(threshold)}: {found} found, {missed} missed and "
            f"{alarmed} false alarms. The model draws the curve; what you value picks the point.",
        )

    return [frame(ratio) for ratio in COST_RATIOS]


LESSON = Lesson(
    "cost",
    "The cost of a miss",
    "How many false alarms is one missed woman worth?",
    "Pick your ratio. Does it change the model, or only who is flagged?",
    f"A logistic regression for pregnancy hypertension, tried on {WOMEN:,} new women. "
    "A cost ratio C sets the threshold at 1 / (1 + C).",
    (Control("ratio", "False alarms that one miss is worth: {}", COST_RATIOS, start=10),),
    _frames,
)
