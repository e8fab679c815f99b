"""Qiu et al.'s fits: six methods, and the hybrid at each training weight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.preprocessing import MinMaxScaler

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.estimators.hybrid import Hybrid
from gravida.models.catalogue import model_kind
from gravida.models.recipe import Recipe
from gravida.models.splits import assign_folds, random_test
from gravida.models.training import prepare, require_feasible, train
from gravida.parallel import run_all
from gravida.progress import Progress

TEST_SHARE = 0.1
WEIGHTS = (1, 1.5, 5, 10, 100, 1000)
TRAINING, FOLDS, TEST = "Training", "Cross-validation", "Test"


@dataclass(frozen=True)
class Method:
    kind: str
    weight: float = 1

    @property
    def label(self) -> str:
        label = model_kind(self.kind).label
        return label if self.weight == 1 else f"{label}, weight {self.weight:,}"


LOGISTIC, NETWORK, PERCEPTRON = map(Method, ("forward-logistic", "bayesian-network", "boosted-perceptron"))
SVM, TREE, HYBRID = map(Method, ("svm", "chaid", "hybrid"))
SIX = (LOGISTIC, NETWORK, PERCEPTRON, SVM, TREE, HYBRID)
SWEEP = tuple(Method(HYBRID.kind, weight) for weight in WEIGHTS)
ALL = (*SIX, *SWEEP[1:])


@dataclass(frozen=True, eq=False)
class Predictions:
    """What one fit said of one group of women."""

    stage: str
    method: Method
    outcome: Floats
    score: Floats
    confidence: Floats
    mothers: Ints | None

    @property
    def flagged(self) -> Flags:
        """By the paper's rule: "affected" is the likelier class, or wins the vote."""
        return self.score >= 0


@dataclass(frozen=True, eq=False)
class Trials:
    fits: Sequence[Predictions]
    notice: str
    """The hybrid's, if in any split none of its members was good enough."""

    def of(self, method: Method, stage: str) -> list[Predictions]:
        return [fit for fit in self.fits if (fit.method, fit.stage) == (method, stage)]


def run_trials(cohort: Cohort, repeats: int, folds: int, seed: int, progress: Progress) -> Trials:
    for method in SIX:
        require_feasible(cohort, Recipe(method.kind))
    rng, plans = np.random.default_rng(seed), []
    for _ in range(repeats):
        test = random_test(cohort, TEST_SHARE, rng)
        women, fold = cohort.take(~test), np.full(len(cohort), -1)
        fold[~test] = assign_folds(women.outcome, women.mothers, folds, rng)
        plans.append((~test, {TRAINING: ~test, TEST: test}))
        plans += [(~test & (fold != each), {FOLDS: fold == each}) for each in range(folds)]
    # A task is two weights' fits: few enough to cancel promptly, and enough to be worth preparing the women.
    pairs = [SWEEP[start : start + 2] for start in range(0, len(SWEEP), 2)]
    parts = run_all([partial(_fit, cohort, *plan, pair, seed) for plan in plans for pair in pairs], progress)
    return Trials([fit for part in parts for fit in part.fits], max(part.notice for part in parts))


def _fit(
    cohort: Cohort, training: Flags, stages: Mapping[str, Flags], hybrids: Sequence[Method], seed: int
) -> Trials:
    recipe = Recipe(HYBRID.kind, seed, imputation="mean-matching", discretise=True)
    X = prepare(cohort.take(training), recipe)(cohort.values)
    X, y = MinMaxScaler().fit(X[training]).transform(X), cohort.outcome

    def fitted(method: Method) -> Any:
        return train(Recipe(method.kind, seed, weight=method.weight), {}, X[training], y[training])

    models, notice = {method: fitted(method) for method in hybrids}, ""
    if hybrid := models.get(HYBRID):
        models |= {LOGISTIC: hybrid.logistic_, SVM: hybrid.svm_, TREE: hybrid.tree_}
        models |= {method: fitted(method) for method in (NETWORK, PERCEPTRON)}
        notice = hybrid.notice_ if TEST in stages else ""
    fits = []
    for method, model in models.items():
        for stage, women in stages.items():
            mothers = None if cohort.mothers is None else cohort.mothers[women]
            score = model.decision_function(X[women])
            confidence = model.confidence(X[women]) if isinstance(model, Hybrid) else expit(np.abs(score))
            fits.append(Predictions(stage, method, y[women], score, confidence, mothers))
    return Trials(fits, notice)
