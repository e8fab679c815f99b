"""The cost-sensitive hybrid of Qiu et al. (Scientific Reports 2017;7:16417)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn.base import clone

from gravida.arrays import Floats, Ints
from gravida.estimators.base import WeightedClassifier, checked
from gravida.estimators.fold_assignment import assign_folds
from gravida.estimators.linear.forward_logistic import ForwardLogistic
from gravida.estimators.linear.rbf_svm import RbfSvm
from gravida.estimators.risk_map import fit_risk_map
from gravida.estimators.trees.chaid import ChaidTree
from gravida.metrics.discrimination import auroc

LEAST_AUROC = 0.6
FOLDS = 3
NO_MEMBER_PASSED = (
    f"None of the hybrid's three members reached an AUROC of {LEAST_AUROC} on the training women "
    "(the best had {:.3f}). Its own rule would discard them all, so all three vote instead. "
    "It may be little better than chance."
)


@dataclass(frozen=True, eq=False)
class Member:
    estimator: Any
    auroc: float
    """The mean over folds of the training women, each scored by a fit without it."""
    intercept: float = 0.0
    slope: float = 1.0

    def decision_function(self, X: Floats) -> Floats:
        """Log-odds, with the affected counted at their training weight."""
        return self.intercept + self.slope * self.estimator.decision_function(X)


class Hybrid(WeightedClassifier):
    """Forward logistic regression, an SVM and a CHAID tree each vote for the class that they find likelier,
    as strongly as they are confident of it. A member whose AUROC is under 0.6 has no vote."""

    random_state: int = 0

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        folds = assign_folds(y, None, FOLDS, np.random.default_rng(self.random_state))
        self.logistic_ = _member(ForwardLogistic(), X, y, weights, folds)
        self.svm_ = _member(RbfSvm(random_state=self.random_state), X, y, weights, folds, gives_margin=True)
        self.tree_ = _member(ChaidTree(), X, y, weights, folds)
        members = [self.logistic_, self.svm_, self.tree_]
        passed = [member for member in members if member.auroc >= LEAST_AUROC]
        self.voters_ = passed or members
        self.notice_ = "" if passed else NO_MEMBER_PASSED.format(max(member.auroc for member in members))

    def _decision_function(self, X: Floats) -> Floats:
        """The balance of votes, from -1 to 1, stretched to a scale like that of log-odds."""
        against, in_favour = self._votes(X)
        return logit(np.clip((1 + in_favour - against) / 2, 1e-9, 1 - 1e-9))

    def confidence(self, X: ArrayLike) -> Floats:
        """The winning side's confidences, summed and divided by the number of voters."""
        return self._votes(checked(self, X)).max(axis=0)

    def _votes(self, X: Floats) -> Floats:
        """A row for "unaffected" and a row for "affected"."""
        log_odds = np.array([voter.decision_function(X) for voter in self.voters_])
        return (expit(np.abs(log_odds)) * [log_odds < 0, log_odds >= 0]).mean(axis=1)


def _member(
    estimator: Any, X: Floats, y: Floats, weights: Floats, folds: Ints, gives_margin: bool = False
) -> Member:
    scores, aurocs = np.full(len(y), np.nan), []
    for held in (folds == fold for fold in range(FOLDS)):
        if np.unique(y[held]).size == np.unique(y[~held]).size == 2:
            fitted = clone(estimator).fit(X[~held], y[~held], weights[~held])
            scores[held] = fitted.decision_function(X[held])
            aurocs.append(auroc(y[held], scores[held]))
    estimator.fit(X, y, weights)
    held_out_auroc = float(np.mean(aurocs)) if aurocs else 0.5
    if not gives_margin:
        return Member(estimator, held_out_auroc)
    # Platt's sigmoid gives odds, and weighting a class multiplies its odds.
    platt = fit_risk_map(y, scores)
    shift = np.log(weights[y == 1].mean() / weights[y == 0].mean())
    return Member(estimator, held_out_auroc, platt.intercept + shift, platt.slope)
