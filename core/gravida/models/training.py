"""Training an estimator on prepared women. Scores here are raw: they rank women, and are not risks."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import logit

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.cohort import NO_PREDICTORS, Cohort
from gravida.errors import InputError
from gravida.estimators.risk_map import RiskMap, fit_risk_map
from gravida.metrics.calibration import log_odds
from gravida.metrics.logistic import log_loss
from gravida.models.catalogue import model_kind
from gravida.models.kind import ModelKind, Setting
from gravida.models.limits import require_within_limits
from gravida.models.preparation import Preparation, learn_preparation
from gravida.models.recipe import Recipe
from gravida.models.start import as_known

# A tree's vote of exactly 0 or 1 has no log-odds, and would rule the calibration if it came close.
VOTE_MARGIN = 0.002
SMOTE_NEIGHBOURS = 5
REFERENCE_WOMEN = 2000


@dataclass(frozen=True, eq=False)
class TunedSetting:
    position: int
    """In the grid."""
    risk_map: RiskMap


@dataclass(frozen=True, eq=False)
class Scorer:
    """An estimator whose scores are measured against those of its own training women.

    Raw scores can differ in level and spread from one fit to the next. A calibration and a threshold that
    were learned in the inner folds would then not hold for the final fit. An estimator that scores its
    own folds sees to this itself.
    """

    estimator: Any
    centre: float = 0.0
    spread: float = 1.0
    others: tuple["Scorer", ...] = ()
    """Under multiple imputation, the fits to the other completed cohorts. The score is the mean of all."""

    def __call__(self, X: Floats) -> Floats:
        own = (raw_score(self.estimator, X) - self.centre) / self.spread
        return np.mean([own, *(other(X) for other in self.others)], axis=0) if self.others else own


def require_feasible(cohort: Cohort, recipe: Recipe) -> None:
    kind = model_kind(recipe.kind)
    if not cohort.variables:
        raise InputError(NO_PREDICTORS)
    if not kind.installed:
        raise InputError(kind.how_to_install)
    require_within_limits(cohort, recipe)


def learns_from(recipe: Recipe, outcome: Floats) -> Flags:
    return ~np.isnan(outcome) | model_kind(recipe.kind).uses_unlabelled


def prepare(cohort: Cohort, recipe: Recipe) -> Preparation:
    women = cohort.take(learns_from(recipe, cohort.outcome))
    preparation = learn_preparation(women, recipe.imputation, recipe.discretise, recipe.seed)
    if recipe.start is None:
        return preparation
    variables = as_known(women)
    usual = float(np.nanmean(recipe.start.log_odds(women.values, variables)))
    return replace(preparation, variables=variables, start=recipe.start, usual_start=usual)


def train(recipe: Recipe, setting: Setting, X: Floats, y: Floats) -> Any:
    """The fitted estimator. Its `predict` is the method's own decision rule."""
    kind, (X, y) = model_kind(recipe.kind), _training_set(recipe, X, y)
    if not np.ptp(X, axis=0).any():
        from sklearn.dummy import DummyClassifier

        # With nothing to tell women apart, several libraries fail, and every model is the same.
        return DummyClassifier().fit(X[~np.isnan(y)], y[~np.isnan(y)].astype(int))
    weights = {"sample_weight": np.where(y == 1, recipe.weight, 1.0)} if _weighted(recipe) else {}
    estimator = kind.build(setting, recipe.seed)
    estimator.fit(X, y if kind.uses_unlabelled else y.astype(int), **weights)
    return estimator


def raw_score(estimator: Any, X: Floats) -> Floats:
    if hasattr(estimator, "decision_function"):
        return np.asarray(estimator.decision_function(X), dtype=float)
    vote = np.asarray(estimator.predict_proba(X)[:, 1], dtype=float)
    return logit(VOTE_MARGIN + (1 - 2 * VOTE_MARGIN) * vote)


def scores_its_own_folds(recipe: Recipe) -> bool:
    return (
        hasattr(model_kind(recipe.kind).bare(recipe.grid[0]), "out_of_fold_scores")
        and not recipe.smote
        and not _weighted(recipe)
    )


def train_scorer(recipe: Recipe, setting: Setting, X: Floats, y: Floats) -> Scorer:
    estimator = train(recipe, setting, X, y)
    if scores_its_own_folds(recipe):
        return Scorer(estimator)
    return Scorer(estimator, *_centre_and_spread(raw_score(estimator, _reference_sample(X, y))))


def out_of_fold_scores(recipe: Recipe, X: Floats, y: Floats, folds: Ints) -> Floats:
    """A row for each setting of the recipe's grid."""
    scores, used = np.empty((len(recipe.grid), len(y))), learns_from(recipe, y)
    if scores_its_own_folds(recipe):
        estimator = model_kind(recipe.kind).build(recipe.grid[0], recipe.seed)
        scores[:, used] = estimator.out_of_fold_scores(X[used], y[used], folds[used], recipe.grid)
    else:
        for fold in range(folds.max() + 1):
            scores[:, folds == fold] = held_out_scores(recipe, X, y, folds == fold)
    return np.where(used, scores, np.nan)


def held_out_scores(recipe: Recipe, X: Floats, y: Floats, held: Flags) -> Floats:
    estimator = model_kind(recipe.kind).build(recipe.grid[0], recipe.seed)
    if hasattr(estimator, "scores_by_setting") and not _weighted(recipe) and np.ptp(X[~held], axis=0).any():
        return _scores_by_setting(estimator, recipe, X[~held], y[~held], X[held])
    return np.array([train_scorer(recipe, setting, X[~held], y[~held])(X[held]) for setting in recipe.grid])


def choose_setting(y: Floats, scores: Floats, margin: float = ModelKind.margin) -> TunedSetting:
    """The first, and so plainest, setting whose calibrated out-of-fold risks are about as likely as any.

    With few events this is steadier than the highest AUROC, which mostly picks noise.
    """
    y, scores = y[~np.isnan(y)], scores[:, ~np.isnan(y)]
    maps = [fit_risk_map(y, score) for score in scores]
    losses = np.array([log_loss(y, log_odds(risk(s))) for risk, s in zip(maps, scores, strict=True)])
    position = int(np.flatnonzero(losses <= losses.min() + margin)[0])
    return TunedSetting(position, maps[position])


def _scores_by_setting(estimator: Any, recipe: Recipe, X: Floats, y: Floats, new: Floats) -> Floats:
    """What each setting's `train_scorer` would give the new women, with the work shared between settings."""
    score = partial(estimator.scores_by_setting, *_training_set(recipe, X, y), grid=recipe.grid)
    if scores_its_own_folds(recipe):
        return np.asarray(score(new))
    scores, own = np.hsplit(score(np.vstack([new, _reference_sample(X, y)])), [len(new)])
    centre, spread = np.transpose([_centre_and_spread(row) for row in own])
    return (scores - centre[:, None]) / spread[:, None]


def _reference_sample(X: Floats, y: Floats) -> Floats:
    women = np.flatnonzero(~np.isnan(y))
    return X[women[:: 1 + len(women) // REFERENCE_WOMEN]]


def _centre_and_spread(own: Floats) -> tuple[float, float]:
    return float(np.nanmean(own)), float(np.nanstd(own)) if np.ptp(own) > 1e-9 else 1.0


def _training_set(recipe: Recipe, X: Floats, y: Floats) -> tuple[Floats, Floats]:
    used = learns_from(recipe, y)
    return _with_smote(X[used], y[used], recipe.seed) if recipe.smote else (X[used], y[used])


def _weighted(recipe: Recipe) -> bool:
    return recipe.weight != 1 and model_kind(recipe.kind).takes_weight


def _with_smote(X: Floats, y: Floats, seed: int) -> tuple[Floats, Floats]:
    from imblearn.over_sampling import SMOTE

    known = ~np.isnan(y)
    neighbours = min(SMOTE_NEIGHBOURS, int((y == 1).sum()) - 1, int((y == 0).sum()) - 1)
    if neighbours < 1:
        raise InputError("SMOTE needs at least two affected women in every training fold.")
    oversampled, outcome = SMOTE(k_neighbors=neighbours, random_state=seed).fit_resample(X[known], y[known])
    return np.vstack([oversampled, X[~known]]), np.append(outcome, y[~known])
