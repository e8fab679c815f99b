"""Leakage: variables that were chosen with everyone's outcome make pure noise look like a discovery.

The wrong way exists in this file alone, and only its picture leaves it.
"""

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.estimators.linear.ridge_logistic import RidgeLogistic
from gravida.lessons.lesson import Control, Frame, Lesson
from gravida.lessons.pictures import Bar, Bars, Label, Marks, line_through, roc_plot
from gravida.metrics.confusion import count_at
from gravida.metrics.discrimination import auroc
from gravida.models.splits import assign_folds
from gravida.reporting.wording import figure

OFFERED = (10, 20, 50, 100, 300, 1000, 3000)
KEPT = 10
AFFECTED, WOMEN = 30, 150
FOLDS = 5
COHORTS = 12
OUTCOME = (np.arange(WOMEN) < AFFECTED).astype(float)


def _differences(X: Floats, outcome: Floats) -> Floats:
    """How far apart the two groups' means lie, for each variable."""
    return np.abs((outcome / outcome.sum() - (1 - outcome) / (1 - outcome).sum()) @ X)


def _best(differences: Floats, offered: int) -> Ints:
    return np.sort(np.argpartition(differences[:offered], -KEPT)[-KEPT:])


def _one_cohort(rng: np.random.Generator) -> Floats:
    """For each number of variables offered, the scores of the wrong way, the right way and new women."""
    X, folds = rng.standard_normal((WOMEN, OFFERED[-1])), assign_folds(OUTCOME, None, FOLDS, rng)
    new = rng.standard_normal((WOMEN, KEPT))
    tests = [folds == fold for fold in range(FOLDS)]
    in_everyone, in_training = _differences(X, OUTCOME), [_differences(X[~t], OUTCOME[~t]) for t in tests]

    def cross_validate(columns_by_fold: list[Ints]) -> Floats:
        score = np.empty(WOMEN)
        for test, columns in zip(tests, columns_by_fold, strict=True):
            kept = X[:, columns]
            score[test] = RidgeLogistic().fit(kept[~test], OUTCOME[~test]).decision_function(kept[test])
        return score

    def scores(offered: int) -> tuple[Floats, Floats, Floats]:
        leaked = _best(in_everyone, offered)
        return (
            cross_validate([leaked] * FOLDS),
            cross_validate([_best(differences, offered) for differences in in_training]),
            RidgeLogistic().fit(X[:, leaked], OUTCOME).decision_function(new),
        )

    return np.array([scores(offered) for offered in OFFERED])


def _roc(scores: Floats, style: str) -> Marks:
    cuts = np.append(np.quantile(scores, np.linspace(0, 1, 50)), np.inf)
    counts = count_at(OUTCOME, scores, cuts)
    return line_through(counts.false_positive_rate, counts.sensitivity, style)


def _frame(offered: int, ways: Floats) -> Frame:
    """`ways` holds scores by way, cohort and woman."""
    wrong, right, new = (float(np.mean([auroc(OUTCOME, score) for score in way])) for way in ways)
    curves = [_roc(ways[0], "rival"), _roc(ways[1], "logistic")]
    labels = [Label("Wrong way", 0, 1, "rival"), Label("Right way", 0.5, 0.42, "logistic")]
    bars = [
        Bar("Wrong: choose, then split", wrong, figure(wrong), "rival"),
        Bar("Right: split, then choose", right, figure(right), "logistic"),
        Bar("The wrong model on new women", new, figure(new), "rival"),
    ]
    takeaway = (
        f"Choosing {KEPT} of {offered:,} variables before the split turns noise into an AUROC of "
        f"{figure(wrong)}; new women give {figure(new)}. "
        "Set the test women aside before anything looks at outcomes."
        if offered > KEPT
        else f"With all {KEPT} kept, nothing is chosen and nothing leaks: both ways give {figure(right)}."
    )
    plot = roc_plot("Cross-validated ROC curves", curves, labels)
    return Frame([plot, Bars("AUROC: 0.5 is chance, 1 is perfect", bars)], takeaway)


def _frames(seed: int) -> list[Frame]:
    rng = np.random.default_rng(seed)
    scores = np.stack([_one_cohort(rng) for _ in range(COHORTS)], axis=2)
    return [_frame(offered, ways) for offered, ways in zip(OFFERED, scores, strict=True)]


LESSON = Lesson(
    "leakage",
    "Leakage",
    "Can random numbers predict pre-eclampsia?",
    "Every variable is noise. What will the better-looking model score on new women?",
    f"{WOMEN} women, {AFFECTED} affected, and variables of pure noise. A logistic regression on the best "
    f"{KEPT}, in {FOLDS} folds; the mean over {COHORTS} cohorts.",
    (Control("variables", "Random variables to choose from: {:,}", OFFERED, start=100),),
    _frames,
)
