"""Whether risks mean what they say."""

from dataclasses import astuple, dataclass

import numpy as np
from scipy.special import logit

from gravida.arrays import Flags, Floats
from gravida.metrics.confusion import ratio
from gravida.metrics.logistic import fit_logistic, with_intercept

# Risks of exactly 0 and 1 have no log-odds.
RISK_MARGIN = 1e-8


@dataclass(frozen=True)
class Calibration:
    """Ideally observed/expected and the slope are 1 and the intercept 0. NaN where a figure is undefined."""

    brier: float
    observed_expected: float
    intercept: float
    """From a logistic fit with the risk's log-odds as offset."""
    slope: float
    """From an unpenalised logistic fit on the risk's log-odds."""


def log_odds(risk: Floats) -> Floats:
    return logit(np.clip(risk, RISK_MARGIN, 1 - RISK_MARGIN))


def has_log_odds(risk: Floats) -> Flags:
    """A risk rounded to 0 or 1 could be of any log-odds, and a guess at them would rule a fit."""
    return (risk > 0) & (risk < 1)


def calibration(outcome: Floats, risks: Floats, prevalence: float | None = None) -> Calibration:
    """`risks` is one risk a woman, or a row of them for each repeat, whose figures are averaged.

    With a prevalence, the women are weighted so that this share of them is affected.
    """
    sampled = outcome.mean()
    target = sampled if prevalence is None else prevalence
    weights = np.where(outcome == 1, target / sampled, (1 - target) / (1 - sampled))
    repeats = [astuple(_calibration(outcome, risk, weights)) for risk in np.atleast_2d(risks)]
    return Calibration(*np.mean(repeats, axis=0).tolist())


def calibration_fits(outcome: Floats, score: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The coefficients with the log-odds as offset, then as predictor. NaN where a fit has none."""
    if not len(outcome) or not np.ptp(outcome):
        return np.full(1, np.nan), np.full(2, np.nan)
    design = with_intercept(score)
    level = fit_logistic(design[:, :1], outcome, weights=weights, offset=score)
    line = fit_logistic(design, outcome, weights=weights, start=np.array([level.coefficients[0], 1.0]))
    return (
        np.where(level.converged, level.coefficients, np.nan),
        np.where(line.converged and np.ptp(score) > 0, line.coefficients, np.nan),
    )


def _calibration(outcome: Floats, risk: Floats, weights: Floats) -> Calibration:
    usable = has_log_odds(risk)
    level, line = calibration_fits(outcome[usable], log_odds(risk[usable]), weights[usable])
    return Calibration(
        brier=float(np.average((risk - outcome) ** 2, weights=weights)),
        observed_expected=ratio(float(weights @ outcome), float(weights @ risk)) if risk.any() else np.nan,
        intercept=level[0],
        slope=line[1],
    )
