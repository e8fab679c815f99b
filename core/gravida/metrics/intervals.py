"""Intervals for the rates of a 2x2 table."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from gravida.arrays import Flags, Floats, Ints
from gravida.metrics.clusters import design_effect
from gravida.metrics.confusion import Confusion
from gravida.metrics.estimate import Z_95, Estimate


@dataclass(frozen=True)
class Rates:
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate


@dataclass(frozen=True)
class DesignEffects:
    """For each rate, how many pregnancies tell as much as one independent woman."""

    sensitivity: float = 1.0
    specificity: float = 1.0
    ppv: float = 1.0
    npv: float = 1.0


INDEPENDENT = DesignEffects()


def design_effects(outcome: Floats, flagged: Flags, mothers: Ints | None) -> DesignEffects:
    """`flagged` may hold a row for each repeat."""
    if mothers is None:
        return INDEPENDENT
    affected = outcome == 1
    shares = ((flagged, affected), (flagged, ~affected), (affected, flagged), (affected, ~flagged))
    return DesignEffects(*(design_effect(hit, counted, mothers) for hit, counted in shares))


def share_affected(outcome: Floats, mothers: Ints | None) -> Estimate:
    effect = design_effect(outcome == 1, np.ones(len(outcome), bool), mothers)
    return wilson(float(outcome.sum()), len(outcome), effect)


def wilson(part: float, whole: float, effect: float = 1.0) -> Estimate:
    """With a design effect, on the effective counts (Rao and Scott, Biometrics 1992;48:577)."""
    if whole <= 0:
        return Estimate(np.nan, np.nan, np.nan)
    value, part, whole = part / whole, part / effect, whole / effect
    centre, width = part + Z_95**2 / 2, Z_95 * np.sqrt(part * (whole - part) / whole + Z_95**2 / 4)
    low, high = (np.array([centre - width, centre + width]) / (whole + Z_95**2)).round(12) + 0.0
    return Estimate(value, float(low), float(high))


def rates(
    counts: Confusion[float], prevalence: float | None = None, effects: DesignEffects = INDEPENDENT
) -> Rates:
    """Wilson's intervals. At a stated prevalence, the predictive values have the logit intervals of
    Mercaldo, Lau and Zhou (Statistics in Medicine 2007;26:2170), with a half added to each count."""
    tp, fp, fn, tn = counts.tp, counts.fp, counts.fn, counts.tn
    sensitivity = wilson(tp, tp + fn, effects.sensitivity)
    specificity = wilson(tn, tn + fp, effects.specificity)
    if prevalence is None:
        ppv, npv = wilson(tp, tp + fp, effects.ppv), wilson(tn, tn + fn, effects.npv)
    else:
        tp, fn = tp / effects.sensitivity, fn / effects.sensitivity
        fp, tn = fp / effects.specificity, tn / effects.specificity
        corrected = counts.at_prevalence(prevalence)
        ppv = _logit_interval(corrected.ppv, prevalence, (tp, tp + fn), (fp, fp + tn))
        npv = _logit_interval(corrected.npv, 1 - prevalence, (tn, fp + tn), (fn, tp + fn))
    return Rates(sensitivity, specificity, ppv, npv)


def net_benefit_interval(
    counts: Confusion[float],
    threshold: float,
    prevalence: float | None = None,
    effects: DesignEffects = INDEPENDENT,
) -> Estimate:
    """By the normal approximation. The share affected varies too, unless it is stated."""
    odds, affected = threshold / (1 - threshold), counts.tp + counts.fn
    share = affected / counts.women if prevalence is None else prevalence
    found, false = counts.sensitivity, counts.false_positive_rate
    variance = share**2 * found * (1 - found) * effects.sensitivity / affected
    variance += (
        ((1 - share) * odds) ** 2 * false * (1 - false) * effects.specificity / (counts.fp + counts.tn)
    )
    if prevalence is None:
        variance += (found + odds * false) ** 2 * share * (1 - share) / counts.women
    value, margin = float(counts.at_prevalence(prevalence).net_benefit(threshold)), Z_95 * variance**0.5
    return Estimate(value, value - margin, value + margin)


def paired_difference(first: Flags, second: Flags, mothers: Ints | None = None) -> Estimate:
    """Between two shares of the same women. Each may hold a row for each repeat, which narrow nothing.

    Half a woman is added to each cell (Agresti and Min, Statistics in Medicine 2005;24:729), and a mother's
    pregnancies are summed.
    """
    gaps = np.atleast_2d(first).astype(float) - np.atleast_2d(second)
    if not (women := gaps.shape[1]):
        return Estimate(np.nan, np.nan, np.nan)
    centres = gaps.sum(axis=1) / (women + 2)
    group = np.arange(women) if mothers is None else mothers
    squares = [
        np.sum(np.bincount(group, row - c) ** 2) + 1 + 2 * c**2 for row, c in zip(gaps, centres, strict=True)
    ]
    margin = Z_95 * np.sqrt(np.mean(squares) / (women + 2) ** 2 + centres.var())
    low, high = np.clip(centres.mean() + margin * np.array([-1, 1]), -1, 1).tolist()
    return Estimate(float(gaps.mean()), low, high)


def _logit_interval(
    value: float, prior: float, right: tuple[float, float], wrong: tuple[float, float]
) -> Estimate:
    parts, wholes = np.transpose([right, wrong]) + np.array([[0.5], [1.0]])
    centre = logit(prior) + np.log(parts / wholes) @ [1, -1]
    low, high = expit(centre + Z_95 * np.sqrt(np.sum(1 / parts - 1 / wholes)) * np.array([-1, 1]))
    return Estimate(float(value), float(np.minimum(low, value)), float(np.maximum(high, value)))
