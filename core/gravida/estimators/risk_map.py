"""From any model's score to a risk."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from gravida.arrays import Floats
from gravida.metrics.logistic import fit_logistic, with_intercept

# Log-odds for each SD of score. Above zero, so that a useless score keeps its order and gets the
# cohort's own risk, and a backwards one is never turned round.
LEAST_SLOPE = 0.02


@dataclass(frozen=True)
class RiskMap:
    """`risk = expit(intercept + slope * score)`: smooth and increasing. No score means the cohort's risk."""

    intercept: float
    slope: float
    prevalence: float

    def __call__(self, score: Floats) -> Floats:
        return np.where(np.isnan(score), self.prevalence, expit(self.intercept + self.slope * score))


def fit_risk_map(outcome: Floats, score: Floats) -> RiskMap:
    """An unweighted logistic fit to out-of-fold scores.

    Platt's targets, just inside 0 and 1, keep the slope finite when the scores separate the classes.
    """
    prevalence = float(outcome.mean())
    outcome, score = outcome[~np.isnan(score)], score[~np.isnan(score)]
    if not len(score) or np.ptp(score) < 1e-9:
        return RiskMap(float(logit(prevalence)), 0.0, prevalence)
    cases = outcome.sum()
    target = np.where(outcome == 1, (cases + 1) / (cases + 2), 1 / (len(outcome) - cases + 2))
    centre, spread = score.mean(), score.std()
    design = with_intercept((score - centre) / spread)
    # A discriminant's slope is close to the answer, unless the score parts the classes widely.
    guess = np.clip(design[:, 1] @ outcome / (len(outcome) * prevalence * (1 - prevalence)), -1, 1)
    start = np.array([logit(prevalence) - guess**2 * (0.5 - prevalence), guess])
    intercept, slope = fit_logistic(design, target, start=start).coefficients
    if slope < LEAST_SLOPE:
        intercept, slope = logit(prevalence), LEAST_SLOPE
    return RiskMap(float(intercept - slope * centre / spread), float(slope / spread), prevalence)
