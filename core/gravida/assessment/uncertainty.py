"""How far a woman's risk could move with another cohort of the same size, for any kind of model."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy.special import expit, stdtrit

from gravida.arrays import Flags, Floats
from gravida.cohorts.far_values import winsorised
from gravida.metrics.calibration import log_odds
from gravida.metrics.estimate import Estimate
from gravida.models.encoding import content_order
from gravida.models.fitting import FittedModel
from gravida.models.recipe import Recipe
from gravida.models.splits import assign_folds, smaller_class
from gravida.models.training import Scorer, train_scorer
from gravida.parallel import run_all
from gravida.progress import Progress, no_progress

GROUPS = 10


@dataclass(frozen=True, eq=False)
class Jackknife:
    """The model's estimator, fitted again with each tenth of the cohort left out."""

    model: FittedModel
    scorers: list[Scorer]

    def interval(self, values: pd.DataFrame) -> Estimate:
        """For one row of values. On the log-odds scale, the jackknife's variance plus the calibration's."""
        model, groups = self.model, len(self.scorers)
        X, risk = model.preparation(values), model.predict(values).risk
        refitted = [log_odds(model.risk_map(scorer(X))) for scorer in self.scorers]
        variance = (groups - 1) * np.var(refitted) + self._calibration_variance(log_odds(risk)[0])
        margin = stdtrit(groups - 1, 0.975) * np.sqrt(variance)
        low, high = expit(log_odds(risk) + margin * np.array([-1, 1]))
        return Estimate(float(risk[0]), float(low), float(high))

    def _calibration_variance(self, hers: float) -> float:
        """That of a logistic line's value at her score."""
        weight, centre, spread = self._calibration
        return float(1 / weight + ((hers - centre) ** 2 / spread if spread > 1e-12 else 0))

    @cached_property
    def _calibration(self) -> tuple[float, float, float]:
        risk = self.model.out_of_fold_risk[self.model.cohort.labelled]
        weights, scores = risk * (1 - risk), log_odds(risk)
        centre = np.average(scores, weights=weights)
        return float(weights.sum()), float(centre), float(weights @ (scores - centre) ** 2)


def jackknife(model: FittedModel, progress: Progress = no_progress) -> Jackknife:
    women, recipe = winsorised(model.cohort.take(content_order(model.cohort))), model.recipe
    groups = min(GROUPS, smaller_class(women))
    folds = assign_folds(women.outcome, women.mothers, groups, np.random.default_rng(recipe.seed))
    X, y = model.preparation(women.values), women.outcome
    fits = [partial(_train_without, folds == group, recipe, X, y) for group in range(groups)]
    return Jackknife(model, run_all(fits, progress))


def _train_without(left_out: Flags, recipe: Recipe, X: Floats, y: Floats) -> Scorer:
    return train_scorer(recipe, recipe.grid[0], X[~left_out], y[~left_out])
