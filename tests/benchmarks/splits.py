"""One of Luo's splits of 33,831 births, with its grid search, against a plain scikit-learn loop.

Both use one core, and are timed by the processor's clock. The baseline's SVM and forest each make ten fits:
three settings in three folds, and the last. It is timed on the middle cost and node size, on one fold and on
the whole training set, with a fifth of the trees, and scaled.
"""

from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from gravida.cohorts.simulated.registry import simulate
from gravida.estimators.linear.weighted_svm import WeightedSvm
from gravida.estimators.trees.weighted_forest import WeightedForest
from gravida.models.preparation import learn_preparation
from gravida.models.splits import random_test
from gravida.reading.table import read_table
from gravida.studies.heart_defects.protocol import STUDY, TEST_SHARE, one_split
from tests.benchmarks.harness import Comparison, on_one_core
from tests.estimators.plain_forest import plain_forest_shares

COST, NODE_SIZE, TREES, TIMED_TREES, TUNING_FITS = 0.01, 650, 500, 100, 9


def processor_seconds(work, *arguments):
    return on_one_core(partial(work, *arguments))[0]


def run():
    cohort = STUDY.cohort(read_table(simulate("heart-defects").women), None)
    rng = np.random.default_rng(0)
    held = random_test(cohort, TEST_SHARE, rng)
    training = cohort.take(~held)
    preparation = learn_preparation(training)
    X, y, new = preparation(training.values), training.outcome.astype(int), preparation(cohort.values[held])
    fold = random_test(training, 1 / 3, rng)
    svm = SVC(kernel="linear", C=COST, class_weight={0: 1 / (1 - y.mean()), 1: 1 / y.mean()})
    weights = {0: 1, 1: 2 * (1 - y.mean()) / y.mean()}
    forest = RandomForestClassifier(TIMED_TREES, min_samples_split=NODE_SIZE + 1, class_weight=weights)

    def tuned(model):
        """A fold's fit, scaled to all nine, and then the last fit."""
        one = processor_seconds(lambda: model.fit(X[~fold], y[~fold]).predict(X[fold]))
        return TUNING_FITS * one + processor_seconds(lambda: model.fit(X, y).predict(new))

    logistic = processor_seconds(lambda: LogisticRegression(C=100).fit(X, y).predict(new))
    but_svm = tuned(forest) * TREES / TIMED_TREES + logistic
    baseline = but_svm + tuned(svm)

    ours_forest = WeightedForest(node_size=NODE_SIZE, random_state=0).fit(X, y).forest_.predict_proba(new)
    weight = np.where(y == 1, weights[1], 1)
    theirs = plain_forest_shares(X, y, weight, new, TREES, min_samples_split=NODE_SIZE + 1)
    agreement = (
        f"SVM coefficients within {np.abs(WeightedSvm(COST).fit(X, y).coef_ - svm.coef_[0]).max():.0e}; "
        f"forest scores correlate {np.corrcoef(ours_forest[:, 1], theirs)[0, 1]:.3f}"
    )
    ours = float(np.median([processor_seconds(one_split, cohort, 0, split) for split in range(3)]))
    work = "A split of 33,831 births, three models, tuned"
    return [
        Comparison(work, "scikit-learn, scaled from 2 fits of 10", ours, baseline, 10, agreement),
        Comparison(work, "the same, with its slow SVM left out", ours, but_svm, 2, agreement),
    ]
