"""The graph model's 5-fold x 100 on 1,404 women, and the selection and tuning of Lee's study."""

from functools import partial
from time import perf_counter

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score
from sklearn.semi_supervised import LabelSpreading

from gravida.cohorts.examples import EXAMPLES
from gravida.estimators.graph.classifier import GraphClassifier
from gravida.models.preparation import learn_preparation
from gravida.models.selection import pooled_ranks
from gravida.models.splits import DateSplit
from gravida.progress import no_progress
from gravida.studies.hypertension.protocol import STUDY, TEST_SHARE
from gravida.studies.hypertension.trials import (
    FOLDS,
    PROPOSED,
    Entry,
    design_for,
    eliminate,
    tune,
)
from tests.benchmarks.harness import Comparison, seconds

REPEATS = 100


def laplacian_system(X, setting):
    """`I + mu L`, a row a woman. The baselines build it once for all folds."""
    apart = cdist(X, X)
    reach = np.array([np.partition(row[row > 0], 19)[19] for row in apart]) * (1 + 1e-9)
    linked = apart <= np.maximum(reach, reach[:, None])
    weights = np.exp(-apart / (setting["width"] * apart.mean())) * linked
    degrees = weights.sum(axis=1)
    return np.eye(len(X)) + setting["smoothing"] / degrees.mean() * (np.diag(degrees) - weights)


def fold_by_fold(solve, y, folds):
    scores = np.empty(len(y))
    for held in (folds == fold for fold in range(FOLDS)):
        cases, others = ((~held & (y == c)) * (y == c).sum() / (y[~held] == c).sum() for c in (1, 0))
        scores[held] = solve(cases - others)[held]
    return scores


def timed(work):
    """The result, and the seconds that it took."""
    started = perf_counter()
    return work(), perf_counter() - started


def one_setting():
    cohort = EXAMPLES["hypertension"].cohort()
    X, y, known = learn_preparation(cohort)(cohort.values), cohort.outcome, cohort.labelled
    folds = design_for(cohort, np.zeros(len(y), bool), REPEATS, 0).folds
    setting = PROPOSED.grid[1]
    ours = partial(GraphClassifier().out_of_fold_scores, X, y, folds)
    difference, share = ours([setting, {**setting, "readout": "share"}])
    system = laplacian_system(X, setting)

    def invert():
        return fold_by_fold(lambda labels: np.linalg.inv(system) @ labels, y, folds[0])

    def label_spreading(repeat):
        scores = np.empty(len(y))
        for held in (repeat == fold for fold in range(FOLDS)):
            model = LabelSpreading(kernel="knn", n_neighbors=20).fit(X, np.where(held | ~known, -1, y))
            scores[held] = model.label_distributions_[held, 1]
        return scores

    library = partial(np.apply_along_axis, label_spreading, 1, folds[:5])
    areas = [np.mean([roc_auc_score(y[known], row[known]) for row in s]) for s in (share[:5], library())]
    work, ours_seconds = "Graph model, 5-fold x 100, 1,404 women", seconds(partial(ours, [setting]))
    return [
        Comparison(
            work,
            "a loop over LabelSpreading (5 repeats, scaled)",
            ours_seconds,
            seconds(library, 3) * REPEATS / 5,
            50,
            "it normalises otherwise: AUROC {:.3f} by our share readout, {:.3f} by its own".format(*areas),
        ),
        Comparison(
            work,
            "inverting in each fold (1 repeat, scaled)",
            ours_seconds,
            seconds(invert, 3) * REPEATS,
            200,
            f"scores within {np.abs(invert() - difference[0]).max():.0e}",
        ),
    ]


def whole_study():
    cohort = STUDY.cohort(EXAMPLES["hypertension"].table(), None)
    design = design_for(cohort, DateSplit(TEST_SHARE).later(cohort), REPEATS, 0)

    def ours():
        selection = eliminate(cohort, design, no_progress)
        return selection, tune([Entry(PROPOSED, "", cohort.only(selection.kept))], design, no_progress)[0]

    (selection, tuned), ours_seconds = timed(ours)
    women, training = tuned.cohort, cohort.labelled & ~design.test
    y = np.where(design.test, np.nan, cohort.outcome)
    system = laplacian_system(learn_preparation(women)(women.values), tuned.setting)
    part = design.folds[:5]
    solved, part_seconds = timed(lambda: [fold_by_fold(partial(np.linalg.solve, system), y, f) for f in part])
    gap = np.abs([roc_auc_score(y[training], row[training]) for row in solved] - tuned.aurocs[:5]).max()
    ranking_seconds = timed(lambda: pooled_ranks(cohort.take(~design.test), 0))[1]
    graphs = len(selection.curve) + 2 * len(PROPOSED.grid)
    return Comparison(
        "Lee's study: ranking, elimination from 32 variables and tuning, 5-fold x 100",
        f"the same ranking, then a solve a fold (5 repeats on 1 of {graphs} graphs, scaled)",
        ours_seconds,
        ranking_seconds + part_seconds * REPEATS / 5 * graphs,
        50,
        f"AUROCs within {gap:.0e}",
    )


def run():
    return [*one_setting(), whole_study()]
