"""`python -m tests.benchmarks.mothers`: do intervals hold the truth when each mother has five pregnancies?

A mother's measurements and her own hidden risk both carry over from one pregnancy to the next. The truth is
each figure's value in a large fresh sample.
"""

import argparse
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from gravida.decisions.rules import Rule
from gravida.metrics.bootstrap import bootstrap
from gravida.validation.analysis import validate
from gravida.validation.evaluation import evaluate
from gravida.validation.screeners import Screener, given_predictions
from tests.invented import cohort_of

LEAST_COVERAGE = 0.92
MOTHERS, PREGNANCIES, FRESH_MOTHERS = 200, 5, 40_000
EFFECTS = np.array([0.8, 0.5, 0.0])
LASTING, HIDDEN_SD = 0.8, 1.5
"""The share of a measurement's variance that is the mother's, and the spread of her hidden log-odds."""
THRESHOLD = Rule("risk", 0.15)


def pregnancies(count, rng):
    mothers = np.repeat(np.arange(count), PREGNANCIES)
    values = LASTING**0.5 * rng.normal(size=(count, 3))[mothers]
    values += (1 - LASTING) ** 0.5 * rng.normal(size=values.shape)
    risk = expit(-2.3 + values @ EFFECTS + HIDDEN_SD * rng.normal(size=count)[mothers])
    return cohort_of(values, rng.random(len(risk)) < risk, mothers=mothers)


def given_risk(cohort):
    return expit(-1.7 + 0.75 * cohort.values.to_numpy() @ EFFECTS)


def coverage(cohorts, fitted=True, seed=0):
    """For each figure, the share of cohorts whose interval holds the truth, clustered and not."""
    rng = np.random.default_rng(seed)
    fresh = pregnancies(FRESH_MOTHERS, rng)
    risk, affected = given_risk(fresh), fresh.outcome == 1
    area, flagged = roc_auc_score(affected, risk), risk >= THRESHOLD.value
    results = []
    for _ in range(cohorts):
        cohort = pregnancies(MOTHERS, rng)
        given = given_predictions(cohort, given_risk(cohort), np.arange(len(cohort)), "given")
        if fitted:
            validated = validate(cohort, ["logistic"])["logistic"]
            fitted_area = roc_auc_score(affected, validated.model.predict(fresh.values).risk)
        for way, mothers in (("Clustered", given.mothers), ("As if independent", None)):
            found = evaluate(Screener("given", "given", "risk", replace(given, mothers=mothers)), THRESHOLD)
            figures = {
                "AUROC of a given risk": (found.auroc, area),
                "Sensitivity": (found.rates.sensitivity, flagged[affected].mean()),
                "Specificity": (found.rates.specificity, 1 - flagged[~affected].mean()),
                "Positive predictive value": (found.rates.ppv, affected[flagged].mean()),
            }
            if fitted:
                ratio = bootstrap(given.outcome, given.risk, mothers=mothers).observed_expected
                figures["Observed / expected, by bootstrap"] = (ratio, affected.mean() / risk.mean())
                crossed = replace(validated.held_out, mothers=mothers).auroc
                figures["Cross-validated AUROC"] = (crossed, fitted_area)
            results += [(name, way, e.low <= truth <= e.high) for name, (e, truth) in figures.items()]
    return pd.DataFrame(results).pivot_table(2, 0, 1, sort=False)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.mothers")
    parser.add_argument("--cohorts", type=int, default=500)
    found = coverage(parser.parse_args().cohorts)
    print(f"| Figure | {' | '.join(found)} |\n| --- | --- | --- |")
    for name, row in found.iterrows():
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in row)} |")
    return int(found["Clustered"].min() < LEAST_COVERAGE)


if __name__ == "__main__":
    sys.exit(main())
