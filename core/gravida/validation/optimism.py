"""The bootstrap's correction for optimism, and how much each woman's risk moves from fit to fit.

The whole fit is repeated on each resample. Its optimism is how much better it does there than in the cohort.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from gravida.arrays import Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.metrics.calibration import calibration
from gravida.metrics.discrimination import auroc
from gravida.models.encoding import content_order
from gravida.models.fitting import FittedModel, fit
from gravida.models.recipe import Recipe
from gravida.parallel import run_all
from gravida.progress import Progress, no_progress, stage

MEASURES = ("auroc", "calibration_intercept", "calibration_slope", "brier")
FEWEST_RESAMPLES, MOST_RESAMPLES = 2, 2000
MOST_FOLLOWED = 5000
# The default validation costs about as much as this many resamples.
VALIDATION_COST = 15


@dataclass(frozen=True, eq=False, repr=False)
class Optimism:
    resamples: int
    """As many as were asked for. One with too few events to fit has no row in `risks`."""
    apparent: pd.Series
    """By measure: the final model's, in the women whom it was fitted to."""
    optimism: pd.Series
    out_of_bag_auroc: float
    """The mean, in the women whom each resample happened to leave out."""
    own_risk: Floats
    """The final model's, for up to `MOST_FOLLOWED` women."""
    risks: Floats
    """The same women's, with a row for each resample's fit."""

    @property
    def harrell(self) -> pd.Series:
        """Each measure less its optimism. It corrects too little where a model overfits badly."""
        return self.apparent - self.optimism

    @property
    def corrected_auroc(self) -> float:
        """Efron and Tibshirani's .632+, which leans on the out-of-bag figure the more a model overfits."""
        apparent, left_out = float(self.apparent["auroc"]), max(self.out_of_bag_auroc, 0.5)
        overfitting = (apparent - left_out) / (apparent - 0.5) if apparent > left_out else 0.0
        return apparent - (apparent - left_out) * 0.632 / (1 - 0.368 * overfitting)

    @property
    def mean_movement(self) -> float:
        return float(np.abs(self.risks - self.own_risk).mean())

    def __repr__(self) -> str:
        return f"<AUROC {self.apparent['auroc']:.3f}, and {self.corrected_auroc:.3f} corrected for optimism>"


def require_resamples(resamples: int) -> None:
    if resamples and not FEWEST_RESAMPLES <= resamples <= MOST_RESAMPLES:
        raise InputError(
            f"The bootstrap takes {FEWEST_RESAMPLES} to {MOST_RESAMPLES:,} resamples. 200 is usual."
        )


def stages(progress: Progress, resamples: int) -> tuple[Progress, Progress]:
    """For validating, and then for the bootstrap."""
    share = VALIDATION_COST / (VALIDATION_COST + resamples)
    return stage(progress, 0, share), stage(progress, share, 1)


def bootstrap_optimism(
    model: FittedModel, recipe: Recipe, resamples: int, progress: Progress = no_progress
) -> Optimism:
    """`recipe` is the model's, before it was tuned."""
    require_resamples(resamples or -1)
    cohort = model.candidates.take(recipe.admits(model.candidates))
    cohort = cohort.take(content_order(cohort))
    # The copies of one woman must share an inner fold, or tuning would reward remembering her.
    mothers = np.arange(len(cohort)) if cohort.mothers is None else pd.factorize(cohort.mothers)[0]
    cohort, known = replace(cohort, mothers=mothers), cohort.labelled
    followed = np.linspace(0, known.sum() - 1, min(MOST_FOLLOWED, known.sum())).astype(np.int64)
    tasks = [partial(_resample, cohort, recipe, number, followed) for number in range(resamples)]
    done = [result for result in run_all(tasks, progress) if result]
    if 2 * len(done) < resamples:
        raise InputError(f"{recipe.label} could not be fitted to most resamples. Leave out the bootstrap.")
    gaps, out_of_bag, risks = zip(*done, strict=True)
    own = model.risk(cohort.values[known])
    return Optimism(
        resamples,
        pd.Series(_measure(cohort.outcome[known], own), MEASURES),
        pd.DataFrame(gaps, columns=MEASURES).mean(),
        float(pd.Series(out_of_bag).mean()),
        own[followed],
        np.array(risks),
    )


def _resample(
    cohort: Cohort, recipe: Recipe, number: int, followed: Ints
) -> tuple[Floats, float, Floats] | None:
    """Mothers are drawn, each with all her pregnancies."""
    assert cohort.mothers is not None
    count, known = cohort.mothers.max() + 1, cohort.labelled
    drawn = np.random.default_rng([recipe.seed, number]).integers(count, size=count)
    times = np.bincount(drawn, minlength=count)[cohort.mothers]
    sample = cohort.take(np.repeat(np.arange(len(cohort)), times))
    try:
        model = fit(replace(sample, values=sample.values.reset_index(drop=True)), recipe)
    except (InputError, ValueError):
        return None
    outcome, risk, times = cohort.outcome[known], model.risk(cohort.values[known]), times[known]
    gap = _measure(np.repeat(outcome, times), np.repeat(risk, times)) - _measure(outcome, risk)
    left = times == 0
    has_both = 0 < outcome[left].sum() < left.sum()
    return gap, auroc(outcome[left], risk[left]) if has_both else np.nan, risk[followed].astype(np.float32)


def _measure(outcome: Floats, risk: Floats) -> Floats:
    found = calibration(outcome, risk)
    return np.array([auroc(outcome, risk), found.intercept, found.slope, found.brier])
