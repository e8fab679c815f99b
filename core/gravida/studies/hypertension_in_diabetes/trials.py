"""Alqahtani's ten models on one split: tuned, tested, and asked what they rely on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.estimators.distinct import distinct_rows
from gravida.metrics.discrimination import auroc
from gravida.models.catalogue import model_kind
from gravida.models.kind import Setting, grid
from gravida.models.preparation import Preparation, learn_preparation
from gravida.models.splits import inner_folds, random_test
from gravida.models.training import choose_setting, raw_score
from gravida.studies.measures import measures
from gravida.studies.study import RawOutputs
from gravida.validation.importance import Importance, permutation_importance

TEST_SHARE = 0.3
SHUFFLES = 30


@dataclass(frozen=True)
class Classifier:
    kind: str
    own_grid: tuple[Setting, ...] = ()
    """In place of the catalogue's."""
    counted: bool = False
    """Whether one row weighted by a count gives the same model as that many rows."""
    balanced: bool = False

    @property
    def grid(self) -> tuple[Setting, ...]:
        return self.own_grid or model_kind(self.kind).grid

    def train(self, setting: Setting, X: Floats, y: Floats, seed: int) -> Any:
        if not (X[0] != X).any():
            raise InputError("All or nearly all the women have the same values. Choose predictors that vary.")
        weight = compute_sample_weight("balanced", y) if self.balanced else np.ones(len(y))
        if self.counted:
            distinct = distinct_rows(X, y)
            X, y, weight = distinct.rows[:, :-1], distinct.rows[:, -1], distinct.total(weight)
        return model_kind(self.kind).build(setting, seed).fit(X, y.astype(int), sample_weight=weight)


FOREST = Classifier("forest", grid(n_estimators=(100,), min_samples_leaf=(1,)))
CLASSIFIERS = (
    Classifier("neural-network"),
    Classifier("hist-gradient-boosting", counted=True),
    Classifier("lightgbm", counted=True),
    Classifier("catboost"),
    Classifier("gradient-boosting", grid(max_depth=(1, 3)), counted=True),
    Classifier("xgboost", counted=True),
    Classifier("adaboost", counted=True),
    FOREST,
    Classifier("naive-bayes", grid(var_smoothing=(1e-9,))),
    Classifier("logistic", counted=True, balanced=True),
)


@dataclass(frozen=True, eq=False)
class TrainTestSplit:
    training: Cohort
    test: Cohort
    preparation: Preparation


def split_women(cohort: Cohort, seed: int) -> TrainTestSplit:
    test = random_test(cohort, TEST_SHARE, np.random.default_rng(seed))
    training = cohort.take(~test)
    imputation = "regression" if cohort.women_with_gaps else "mean"
    return TrainTestSplit(training, cohort.take(test), learn_preparation(training, imputation, seed=seed))


def tune_and_test(classifier: Classifier, cohort: Cohort, seed: int) -> dict[str, float]:
    """The model's row of the paper's Table 2, on the split of this seed."""
    split = split_women(cohort, seed)
    X, y = split.preparation(split.training.values), split.training.outcome
    folds = inner_folds(split.training, seed)
    held_out = [folds == fold for fold in range(folds.max() + 1)]
    scores = np.empty((len(classifier.grid), len(y)))
    for row, setting in zip(scores, classifier.grid, strict=True):
        for held in held_out:
            row[held] = _score(classifier.train(setting, X[~held], y[~held], seed), X[held])
    chosen = choose_setting(y, scores).position
    accuracies = [accuracy(y[held], scores[chosen, held]) for held in held_out]

    estimator = classifier.train(classifier.grid[chosen], X, y, seed)
    score = _score(estimator, split.preparation(split.test.values))
    raw = RawOutputs(split.test.outcome, score, split.test.mothers)
    found = measures(raw, score > 0, "ppv", "sensitivity", "f1")
    found["precision"], found["recall"] = found.pop("ppv"), found.pop("sensitivity")
    return found | {"cv_accuracy": float(np.mean(accuracies)), "cv_accuracy_sd": float(np.std(accuracies))}


def forest_importance(cohort: Cohort, seed: int) -> dict[str, Importance]:
    split = split_women(cohort, seed)
    X, y = split.preparation(split.training.values), split.training.outcome
    forest = FOREST.train(FOREST.grid[0], X, y, seed)
    by = {"accuracy": accuracy, "AUROC": auroc}
    return permutation_importance(
        lambda values: raw_score(forest, split.preparation(values)), split.test, by, SHUFFLES, seed
    )


def accuracy(outcome: Floats, score: Floats) -> float:
    """A raw score above 0 is a probability above one half."""
    return float(np.mean((score > 0) == outcome))


def _score(estimator: Any, X: Floats) -> Floats:
    distinct = distinct_rows(X)
    return raw_score(estimator, distinct.rows)[distinct.inverse]
