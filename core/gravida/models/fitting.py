"""The one fit: impute, scale, tune, estimate and calibrate, from the training women alone."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from gravida.arrays import Flags, Floats
from gravida.cohorts.cohort import Cohort
from gravida.estimators.familiarity import Familiarity
from gravida.estimators.risk_map import RiskMap, fit_risk_map
from gravida.estimators.standardiser import Standardiser
from gravida.metrics.calibration import log_odds
from gravida.metrics.discrimination import RocCurve, roc_curve
from gravida.metrics.logistic import log_loss
from gravida.models.catalogue import model_kind
from gravida.models.encoding import content_order, encode, variable_of_column
from gravida.models.recipe import Recipe
from gravida.models.splits import deal_folds, require_events, smaller_class

INNER_FOLDS = 5
# In log-likelihood: what one more parameter costs under Akaike's criterion.
CLEARLY_BETTER = 1.0
# Rounding makes a woman's risk, and so her flag, identical alone and in a batch.
RISK_DECIMALS = 9
COMMON_PROFILE = 0.02


@dataclass(frozen=True, eq=False)
class Prediction:
    risk: Floats
    """For every woman, because validation drops nobody."""
    unlike: Flags
    """Women who must be given no estimate in clinic."""


@dataclass(frozen=True, eq=False)
class FittedModel:
    recipe: Recipe
    """With its tuned values."""
    cohort: Cohort
    preparation: Standardiser
    estimator: BaseEstimator
    risk_map: RiskMap
    familiarity: Familiarity
    out_of_fold_risk: Floats
    """For each woman of the cohort, from a fit that did not know her outcome."""

    @property
    def training_curve(self) -> RocCurve:
        """What a threshold rule reads."""
        known = self.cohort.labelled
        return roc_curve(self.cohort.outcome[known], self.out_of_fold_risk[known])

    def predict(self, values: pd.DataFrame) -> Prediction:
        women = encode(values, self.cohort.variables)
        score = self.estimator.decision_function(self.preparation.transform(women))
        return Prediction(_risk(self.risk_map, score), np.isnan(score) | self.familiarity.is_unlike(women))


def fit(cohort: Cohort, recipe: Recipe) -> FittedModel:
    require_events(cohort, 2, "to fit a model", "Choose a commoner outcome or a larger cohort.")
    kind, order = model_kind(recipe.kind), content_order(cohort)
    women = cohort.take(order)
    encoded, known = encode(women.values, women.variables), women.labelled
    used = known | kind.uses_unlabelled
    preparation = Standardiser(variable_of_column(women.variables)).fit(encoded[used])
    X, y = preparation.transform(encoded), women.outcome

    rng = np.random.default_rng(recipe.seed)
    folds = deal_folds(y, women.mothers, min(INNER_FOLDS, smaller_class(women)), rng)
    grid = kind.grid if recipe.tuned is None else (recipe.tuned,)
    scores = kind.build().out_of_fold_scores(X[used], y[used], folds[used], grid)
    best, risk_map = _best_calibrated(y[known], scores[:, known[used]])
    estimator = kind.build().set_params(**grid[best]).fit(X[used], y[used])

    score = np.empty(len(y))
    score[used] = scores[best]
    if (direct := ~used | _in_common_profile(X)).any():
        score[direct] = estimator.decision_function(X[direct])
    return FittedModel(
        replace(recipe, tuned=grid[best]),
        cohort,
        preparation,
        estimator,
        risk_map,
        Familiarity().fit(encoded[known]),
        _risk(risk_map, score)[np.argsort(order)],
    )


def _risk(risk_map: RiskMap, score: Floats) -> Floats:
    least = 10.0**-RISK_DECIMALS
    return np.clip(risk_map(score).round(RISK_DECIMALS), least, 1 - least)


def _best_calibrated(outcome: Floats, scores: Floats) -> tuple[int, RiskMap]:
    """The first, and so plainest, setting whose calibrated risks are about as likely as any.

    With few events this is steadier than the highest AUROC, which mostly picks noise.
    """
    maps = [fit_risk_map(outcome, score) for score in scores]
    losses = [log_loss(outcome, log_odds(to_risk(s))) for to_risk, s in zip(maps, scores, strict=True)]
    best = int(np.flatnonzero(np.array(losses) <= min(losses) + CLEARLY_BETTER)[0])
    return best, maps[best]


def _in_common_profile(ordered: Floats) -> Flags:
    """Women who share all their values with many others.

    New women like them get one risk and are flagged all or none. Their out-of-fold risks differ by fold,
    so a rule that read those would think it could flag a part of them.
    """
    profile = np.append(0, (ordered[1:] != ordered[:-1]).any(axis=1).cumsum())
    return np.bincount(profile)[profile] >= max(COMMON_PROFILE * len(ordered), 20)
