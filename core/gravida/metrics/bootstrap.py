"""Percentile intervals from resampled women.

A resample is a row of counts, one for each woman. The women are sorted once, so that every measure of a
block of resamples is a running sum or a matrix product.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from gravida.arrays import Floats, Ints
from gravida.metrics.calibration import calibration_fits, has_log_odds, log_odds
from gravida.metrics.estimate import Estimate
from gravida.progress import Progress, no_progress

RESAMPLES = 2000
# A block this small stays in the processor's cache.
COUNTS_AT_ONCE = 100_000
MOST_DRAWN_SINGLY = 10_000
BANDS_OF_EACH_OUTCOME = 150


@dataclass(frozen=True)
class Bootstrap:
    auroc: Estimate
    average_precision: Estimate
    brier: Estimate
    observed_expected: Estimate
    intercept: Estimate
    slope: Estimate


def bootstrap(
    outcome: Floats,
    scores: Floats,
    prevalence: float | None = None,
    *,
    mothers: Ints | None = None,
    are_risks: bool = True,
    resamples: int = RESAMPLES,
    progress: Progress = no_progress,
) -> Bootstrap:
    """`scores` may hold a row for each repeat. Repeats share the resamples out, so they narrow nothing.

    With `mothers`, numbered from 0, each is drawn with all her pregnancies.
    """
    scores, rng = np.atleast_2d(scores), np.random.default_rng(0)
    values: list[Floats] = []
    resampled: list[Floats] = []
    each, done = -(-resamples // len(scores)), 0
    for score in scores:
        order = np.lexsort((outcome, -score))
        women = SortedWomen(outcome[order], score[order], prevalence, are_risks)
        values.append(women.measure(np.ones((1, len(outcome)))))
        if mothers is None and len(outcome) > MOST_DRAWN_SINGLY:
            resampled.append(
                values[-1] + _banded_deviations(outcome, score, prevalence, are_risks, each, rng)
            )
            progress((done := done + each) / (each * len(scores)))
            continue
        for counts in draw_counts(len(outcome) if mothers is None else mothers.max() + 1, each, rng):
            resampled.append(women.measure(counts if mothers is None else counts[:, mothers[order]]))
            progress((done := done + len(counts)) / (each * len(scores)))
    return Bootstrap(*map(_percentiles, np.hstack(values).mean(axis=1), np.hstack(resampled)))


def _banded_deviations(
    outcome: Floats,
    score: Floats,
    prevalence: float | None,
    are_risks: bool,
    resamples: int,
    rng: np.random.Generator,
) -> Floats:
    """How far each resample's figures lie from the cohort's, at a cost that does not grow with the women.

    Those in one narrow band of scores count as alike, so only the number drawn from each band is needed.
    """
    # The bands narrow towards both ends, where scores lie far apart.
    shares = (1 - np.cos(np.linspace(0, np.pi, BANDS_OF_EACH_OUTCOME))) / 2
    edges = np.unique([np.quantile(-score[outcome == y], shares, method="lower") for y in np.unique(outcome)])
    # A score on an edge has a band to itself, so that ties stay ties.
    band = np.searchsorted(edges, -score, "left") + np.searchsorted(edges, -score, "right")
    cells, counts = np.unique(2 * band + outcome.astype(int), return_counts=True)
    means = np.bincount(band, score)[cells // 2] / np.bincount(band)[cells // 2]
    order = np.argsort(-means, kind="stable")
    sizes = counts[order].astype(float)
    bands = SortedWomen(cells[order] % 2.0, means[order], prevalence, are_risks, sizes)
    drawn = rng.multinomial(len(outcome), sizes / len(outcome), resamples).astype(float)
    return bands.measure(drawn) - bands.measure(sizes[None])


def draw_counts(women: int, resamples: int, rng: np.random.Generator) -> Iterator[Floats]:
    at_once = max(COUNTS_AT_ONCE // women, 1)
    for done in range(0, resamples, at_once):
        rows = min(at_once, resamples - done)
        drawn = rng.integers(women, size=(rows, women)) + women * np.arange(rows)[:, None]
        yield np.bincount(drawn.ravel(), minlength=drawn.size).reshape(rows, women).astype(float)


class SortedWomen:
    """By falling score. With a prevalence, each resample is weighted so that this share is affected."""

    def __init__(
        self,
        outcome: Floats,
        score: Floats,
        prevalence: float | None,
        are_risks: bool,
        sizes: Floats | None = None,
    ) -> None:
        """`sizes` is how many women each stands for."""
        sizes = np.ones(len(score)) if sizes is None else sizes
        self.outcome, self.prevalence, self.cases = outcome, prevalence, np.flatnonzero(outcome)
        self.above = np.searchsorted(-score, -score[self.cases], "left")
        self.through = np.searchsorted(-score, -score[self.cases], "right")
        self.cases_above, self.cases_through = np.searchsorted(self.cases, [self.above, self.through])
        self.fit = _CalibrationStep(outcome, score, self._weights(sizes[None])[0]) if are_risks else None

    def measure(self, counts: Floats) -> Floats:
        """A row for each field of `Bootstrap`, and a column for each resample."""
        # A resample may lack one of the outcomes, and then has no figure.
        with np.errstate(divide="ignore", invalid="ignore"):
            weights = self._weights(counts)
            rest = self.fit.measure(weights) if self.fit else np.full((4, len(counts)), np.nan)
            return np.vstack([self._ranking(weights), rest])

    def _weights(self, counts: Floats) -> Floats:
        if self.prevalence is None:
            return counts
        sampled = (counts @ self.outcome / counts.sum(axis=1))[:, None]
        return counts * np.where(
            self.outcome, self.prevalence / sampled, (1 - self.prevalence) / (1 - sampled)
        )

    def _ranking(self, weights: Floats) -> Floats:
        own = weights[:, self.cases]
        flagged, found = (np.cumulative_sum(part, axis=1, include_initial=True) for part in (weights, own))
        at_her_score, true = flagged[:, self.through], found[:, self.cases_through]
        false = (at_her_score - true + flagged[:, self.above] - found[:, self.cases_above]) / 2
        affected, unaffected = found[:, -1], flagged[:, -1] - found[:, -1]
        area = 1 - np.sum(own * false, axis=1) / (affected * unaffected)
        return np.array([area, np.nansum(own * true / at_her_score, axis=1) / affected])


class _CalibrationStep:
    """The intercept and slope of a resample are one Newton step from those of all the women."""

    def __init__(self, outcome: Floats, risk: Floats, weights: Floats) -> None:
        score, usable = log_odds(risk), has_log_odds(risk)
        level, self.line = calibration_fits(outcome[usable], score[usable], weights[usable])
        self.intercept = level[0]
        p, q = expit(score + level[0]), expit(self.line[0] + self.line[1] * score)
        spread = q * (1 - q)
        self.terms = np.array(
            [
                *(np.ones(len(risk)), (risk - outcome) ** 2, outcome, risk),
                *(outcome - p, p * (1 - p)),
                *(outcome - q, (outcome - q) * score, spread, spread * score, spread * score**2),
            ]
        )
        self.terms[4:, ~usable] = 0

    def measure(self, weights: Floats) -> Floats:
        women, squares, observed, expected, pull, hold, g0, g1, h00, h01, h11 = self.terms @ weights.T
        slope = self.line[1] + (h00 * g1 - h01 * g0) / (h00 * h11 - h01**2)
        return np.array([squares / women, observed / expected, self.intercept + pull / hold, slope])


def _percentiles(value: float, draws: Floats) -> Estimate:
    draws = draws[np.isfinite(draws)]
    if not (np.isfinite(value) and len(draws)):
        return Estimate(np.nan, np.nan, np.nan)
    return Estimate(float(value), *np.quantile(draws, [0.025, 0.975]).tolist())
