"""`python -m tests.benchmarks.coverage`: does the cross-validated AUROC's interval hold the truth?

The truth is the AUROC, on a large fresh sample, of the logistic model fitted to the whole cohort.
"""

import argparse
import sys
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from gravida.metrics.discrimination import auroc_interval
from gravida.models.training import raw_score
from gravida.validation.analysis import validate
from tests.invented import cohort_of

LEAST_COVERAGE, MOST_WIDTH = 0.9, 1.3
FRESH = 50_000
# Eight predictors that correlate at 0.2, of which four matter.
EFFECTS = np.array([1, 0.7, 0.5, 0.3, 0, 0, 0, 0])
STRENGTHS = {"modest": 0.5, "strong": 1.0}
SIZES = {30: 600, 300: 3000}


@dataclass(frozen=True)
class Coverage:
    truth: float
    covered: float
    too_high: float
    """The share of intervals that lie wholly above the truth."""
    width: float
    """Over that of DeLong's interval on one repeat."""


def women(count, strength, share, rng):
    values = 0.8**0.5 * rng.normal(size=(count, len(EFFECTS))) + 0.2**0.5 * rng.normal(size=(count, 1))
    score = strength * values @ EFFECTS
    return values, rng.random(count) < expit(score - score.var() / 2.6 + np.log(share / (1 - share)))


def cohort_with(events, strength, rng):
    size = SIZES[events]
    values, affected = women(4 * size, strength, events / size, rng)
    rows = np.append(np.flatnonzero(affected)[:events], np.flatnonzero(~affected)[: size - events])
    return cohort_of(values[rows], affected[rows])


def coverage(events, strength, cohorts, seed=0):
    rng = np.random.default_rng([seed, events])
    fresh = cohort_of(*women(FRESH, strength, events / SIZES[events], rng))
    results = []
    for _ in range(cohorts):
        validated = validate(cohort_with(events, strength, rng), ["logistic"])["logistic"]
        model, held_out = validated.model, validated.held_out
        truth = roc_auc_score(fresh.outcome, raw_score(model.estimator, model.preparation(fresh.values)))
        ours, delong = held_out.auroc, auroc_interval(held_out.outcome, held_out.risk[0])
        width = (ours.high - ours.low) / (delong.high - delong.low)
        results.append([truth, ours.low <= truth <= ours.high, truth < ours.low, width])
    return Coverage(*np.mean(results, axis=0))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.coverage")
    parser.add_argument("--cohorts", type=int, default=200, help="in each setting")
    cohorts, missed = parser.parse_args().cohorts, False
    print("| Events | Women | Signal | True AUROC | Covered | Interval too high | Width over DeLong's |")
    print("| --- " * 7 + "|")
    for events, size in SIZES.items():
        for signal, strength in STRENGTHS.items():
            found = coverage(events, strength, cohorts)
            figures = f"{found.truth:.2f} | {found.covered:.1%} | {found.too_high:.1%} | {found.width:.2f}"
            print(f"| {events} | {size:,} | {signal} | {figures} |", flush=True)
            missed |= found.covered < LEAST_COVERAGE or found.width > MOST_WIDTH
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
