"""Intervals for the rates of a 2x2 table."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from gravida.metrics.confusion import Confusion
from gravida.metrics.estimate import Z_95, Estimate


@dataclass(frozen=True)
class Rates:
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate


def wilson(part: float, whole: float) -> Estimate:
    if whole <= 0:
        return Estimate(np.nan, np.nan, np.nan)
    centre, width = part + Z_95**2 / 2, Z_95 * np.sqrt(part * (whole - part) / whole + Z_95**2 / 4)
    low, high = (np.array([centre - width, centre + width]) / (whole + Z_95**2)).round(12) + 0.0
    return Estimate(part / whole, float(low), float(high))


def rates(counts: Confusion[float], prevalence: float | None = None) -> Rates:
    """Wilson's intervals. At a stated prevalence, the predictive values have the logit intervals of
    Mercaldo, Lau and Zhou (Statistics in Medicine 2007;26:2170), with a half added to each count."""
    tp, fp, fn, tn = counts.tp, counts.fp, counts.fn, counts.tn
    sensitivity, specificity = wilson(tp, tp + fn), wilson(tn, tn + fp)
    if prevalence is None:
        return Rates(sensitivity, specificity, wilson(tp, tp + fp), wilson(tn, tn + fn))
    corrected = counts.at_prevalence(prevalence)
    ppv = _predictive(corrected.ppv, prevalence, (tp, tp + fn), (fp, fp + tn))
    return Rates(
        sensitivity,
        specificity,
        ppv,
        _predictive(corrected.npv, 1 - prevalence, (tn, fp + tn), (fn, tp + fn)),
    )


def _predictive(
    value: float, prior: float, right: tuple[float, float], wrong: tuple[float, float]
) -> Estimate:
    parts, wholes = np.transpose([right, wrong]) + np.array([[0.5], [1.0]])
    centre = logit(prior) + np.log(parts / wholes) @ [1, -1]
    low, high = expit(centre + Z_95 * np.sqrt(np.sum(1 / parts - 1 / wholes)) * np.array([-1, 1]))
    return Estimate(float(value), float(np.minimum(low, value)), float(np.maximum(high, value)))
