"""The one fit: select, prepare, tune, estimate and calibrate, from the training women alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.far_values import winsorised
from gravida.errors import InputError
from gravida.estimators.applicability_domain import ApplicabilityDomain, fit_domain
from gravida.estimators.distinct import distinct_rows
from gravida.estimators.risk_map import RiskMap
from gravida.metrics.discrimination import RocCurve, roc_curve
from gravida.models.catalogue import model_kind
from gravida.models.encoding import content_order, encode
from gravida.models.kind import Setting
from gravida.models.multiple_imputation import completed, imputes_repeatedly, pooled_scorer
from gravida.models.preparation import Preparation
from gravida.models.recipe import Recipe
from gravida.models.selection import Selection, pooled_ranks, select_variables
from gravida.models.splits import inner_folds, require_events
from gravida.models.training import (
    Scorer,
    choose_setting,
    held_out_scores,
    learns_from,
    out_of_fold_scores,
    prepare,
    require_feasible,
    scores_its_own_folds,
    train_scorer,
)

# Rounding makes a woman's risk, and so her flag, identical alone and in a batch.
RISK_DECIMALS = 9
COMMON_PROFILE = 0.02
FIRST_COLUMNS = 4


@dataclass(frozen=True, eq=False)
class Prediction:
    risk: Floats
    """For every woman, because validation drops nobody."""
    unlike: Flags
    """Women who must be given no estimate in clinic."""


@dataclass(frozen=True, eq=False)
class Trained:
    """What scores a new woman."""

    preparation: Preparation
    scorer: Scorer
    domain: ApplicabilityDomain


@dataclass(frozen=True, eq=False, repr=False)
class RiskFunction:
    """A fit's risks alone. Most of a prediction's time goes on whether she is like anyone."""

    preparation: Preparation
    scorer: Scorer
    risk_map: RiskMap

    def __call__(self, values: pd.DataFrame) -> Floats:
        return rounded(self.risk_map(self.scorer(self.preparation(values))))


@dataclass(eq=False)
class Deferred:
    """For a model that was read from disk, where estimators are not kept: it is trained when first needed."""

    train: Callable[[], Trained]
    """Raises InputError where the result is not the model that was kept."""
    checked_risks: Floats
    """Those that the model gave when it was kept."""
    result: Trained | InputError | None = None

    def __call__(self) -> Trained:
        if self.result is None:
            try:
                self.result = self.train()
            except InputError as error:
                self.result = error
        if isinstance(self.result, InputError):
            raise self.result
        return self.result


@dataclass(frozen=True, eq=False, repr=False)
class FittedModel:
    recipe: Recipe
    """With its tuned values."""
    candidates: Cohort
    """The training women, with every variable that was offered."""
    selection: Selection | None
    training: Trained | Deferred
    risk_map: RiskMap
    out_of_fold_score: Floats
    """For each woman of the cohort, from a fit that did not know her outcome."""
    notice: str = ""
    """What the estimator has to say of its own fit."""
    neighbours_share: float | None = None
    """For a network: the share of the variance of its log-odds that its regression alone does not give."""

    @property
    def trained(self) -> Trained:
        return self.training() if isinstance(self.training, Deferred) else self.training

    @property
    def has_moved(self) -> bool:
        return isinstance(self.training, Deferred) and isinstance(self.training.result, InputError)

    @property
    def preparation(self) -> Preparation:
        return self.trained.preparation

    @property
    def estimator(self) -> Any:
        return self.trained.scorer.estimator

    @property
    def risk(self) -> RiskFunction:
        return RiskFunction(self.preparation, self.trained.scorer, self.risk_map)

    @cached_property
    def out_of_fold_risk(self) -> Floats:
        return rounded(self.risk_map(self.out_of_fold_score))

    @cached_property
    def cohort(self) -> Cohort:
        """The training women, with the variables that the model uses."""
        return self.candidates.only(self.selection.kept) if self.selection else self.candidates

    @cached_property
    def analysed(self) -> Flags:
        """The women whose outcomes it learned from."""
        return self.candidates.labelled & self.recipe.admits(self.candidates)

    @property
    def training_curve(self) -> RocCurve:
        """What a threshold rule reads."""
        known = self.analysed
        return roc_curve(self.cohort.outcome[known], self.out_of_fold_risk[known])

    def positions(self, values: pd.DataFrame) -> Floats:
        """Where women stand when their likeness is measured. A network has learned what counts in that."""
        standardised = self.preparation.transform(encode(values, self.preparation.variables))
        return standardised * getattr(self.estimator, "likeness_", 1.0)

    def predict(self, values: pd.DataFrame) -> Prediction:
        encoded = encode(values, self.preparation.variables)
        score = self.trained.scorer(self.preparation.with_start(self.preparation.transform(encoded), values))
        unlike = self.trained.domain.is_unlike(encoded)
        return Prediction(rounded(self.risk_map(score)), np.isnan(score) | unlike)


def fit(cohort: Cohort, recipe: Recipe) -> FittedModel:
    if (admitted := recipe.admits(cohort)).all():
        return _fit(cohort, recipe)
    model = _fit(cohort.take(admitted), recipe)
    score = model.trained.scorer(model.preparation(cohort.values))
    score[admitted] = model.out_of_fold_score
    return replace(model, candidates=cohort, out_of_fold_score=score)


def _fit(cohort: Cohort, recipe: Recipe) -> FittedModel:
    require_feasible(cohort, recipe)
    require_events(cohort, 2, "to fit a model", "Choose a commoner outcome or a larger cohort.")
    order = content_order(cohort)
    candidates = winsorised(cohort.take(order))
    folds = inner_folds(candidates, recipe.seed)
    selection = select_variables(candidates, folds, recipe.seed) if recipe.select else None
    women = candidates.only(selection.kept) if selection else candidates
    (preparation, domain, X), y = _prepared(women, recipe), women.outcome

    if selection:
        scores = _scores_with_own_ranking(candidates, recipe, folds, len(selection.kept))
    elif imputes_repeatedly(women, recipe):
        scores = np.empty((len(recipe.grid), len(women)))
        for held in (folds == fold for fold in range(folds.max() + 1)):
            scores[:, held] = _inner_scores(women, recipe, preparation, X, held)
    else:
        scores = out_of_fold_scores(recipe, X, y, folds)
    choice = choose_setting(y, scores, model_kind(recipe.kind).margin)
    setting, score = recipe.grid[choice.position], scores[choice.position]
    scorer = _final_scorer(women, recipe, setting, preparation, X)
    # To a tree, the women of one leaf are all alike. A forest ties its training women by their outcomes.
    by_values = scores_its_own_folds(recipe) or model_kind(recipe.kind).memorises
    profiles = X if by_values else scorer(X)[:, None]
    if (direct := ~learns_from(recipe, y) | _in_common_profile(profiles)).any():
        score[direct] = scorer(X[direct])
    return FittedModel(
        replace(recipe, tuned=setting),
        cohort,
        selection,
        Trained(preparation, scorer, domain),
        choice.risk_map,
        score[np.argsort(order)],
        getattr(scorer.estimator, "notice_", ""),
        getattr(scorer.estimator, "neighbours_share_", None),
    )


def train_again(cohort: Cohort, tuned: Recipe, selection: Selection | None) -> Trained:
    """The last step of `fit` alone, with nothing selected, tuned or calibrated anew."""
    cohort = cohort.take(tuned.admits(cohort))
    require_feasible(cohort, tuned)
    candidates = winsorised(cohort.take(content_order(cohort)))
    women = candidates.only(selection.kept) if selection else candidates
    preparation, domain, X = _prepared(women, tuned)
    return Trained(preparation, _final_scorer(women, tuned, tuned.grid[0], preparation, X), domain)


def _final_scorer(
    women: Cohort, recipe: Recipe, setting: Setting, preparation: Preparation, X: Floats
) -> Scorer:
    if imputes_repeatedly(women, recipe):
        return pooled_scorer(women, recipe, setting, preparation)
    return train_scorer(recipe, setting, X, women.outcome)


def _inner_scores(women: Cohort, recipe: Recipe, preparation: Preparation, X: Floats, held: Flags) -> Floats:
    """Multiple imputation reads outcomes, so it is run anew without the women who are held out."""
    if imputes_repeatedly(women, recipe):
        X = X.copy()
        [X[~held]] = completed(women.take(~held), preparation, 1, recipe.seed)
    return held_out_scores(recipe, X, women.outcome, held)


def _prepared(women: Cohort, recipe: Recipe) -> tuple[Preparation, ApplicabilityDomain, Floats]:
    preparation, X = prepare(women, recipe), encode(women.values, women.variables)
    return (
        preparation,
        fit_domain(X[women.labelled]),
        preparation.with_start(preparation.transform(X), women.values),
    )


def _scores_with_own_ranking(cohort: Cohort, recipe: Recipe, folds: Ints, count: int) -> Floats:
    """Variables that were ranked with a woman's outcome flatter her score, and would make the calibration
    overconfident. So each inner fold ranks them anew."""
    scores = np.empty((len(recipe.grid), len(cohort)))
    for held in (folds == fold for fold in range(folds.max() + 1)):
        women = cohort.only(pooled_ranks(cohort.take(~held), recipe.seed).index[:count])
        preparation = prepare(women, recipe)
        scores[:, held] = _inner_scores(women, recipe, preparation, preparation(women.values), held)
    return scores


def rounded(risk: Floats) -> Floats:
    least = 10.0**-RISK_DECIMALS
    return np.clip(risk.round(RISK_DECIMALS), least, 1 - least)


def _in_common_profile(X: Floats) -> Flags:
    """Women who share all their values with many others.

    New women like them get one risk and are flagged all or none. Their out-of-fold risks differ by fold,
    so a rule that read those would think it could flag a part of them.
    """
    least, common = max(COMMON_PROFILE * len(X), 20), np.ones(len(X), dtype=bool)
    # Most cohorts have none, which the first few measurements show.
    for width in (FIRST_COLUMNS, X.shape[1]):
        if common.any():
            profiles = distinct_rows(X[common, :width])
            common[common] = profiles.counts[profiles.inverse] >= least
    return common
