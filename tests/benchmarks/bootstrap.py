"""2,000 resamples of six measures, against a loop that resamples the AUROC alone."""

import numpy as np
from sklearn.metrics import roc_auc_score

from gravida.metrics.bootstrap import RESAMPLES, bootstrap
from tests.benchmarks.harness import Comparison, seconds
from tests.invented import planted


def compare(women):
    cohort, risk = planted(women, base=-3.5)
    outcome, rng, areas = cohort.outcome, np.random.default_rng(1), []

    def loop():
        for _ in range(RESAMPLES):
            drawn = rng.integers(women, size=women)
            areas.append(roc_auc_score(outcome[drawn], risk[drawn]))

    times = seconds(lambda: bootstrap(outcome, risk), 3), seconds(loop, 1)
    ours = bootstrap(outcome, risk).auroc
    gap = np.abs(np.quantile(areas, [0.025, 0.975]) - [ours.low, ours.high]).max()
    work = f"{RESAMPLES:,} bootstrap resamples of {women:,} women"
    return Comparison(work, "a loop over `roc_auc_score`", *times, 10, f"AUROC limits within {gap:.3f}")


def run():
    return [compare(1500), compare(10_000)]
