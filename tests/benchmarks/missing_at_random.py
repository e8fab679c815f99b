"""`python -m tests.benchmarks.missing_at_random` prints how often pooled intervals cover the truth,
and the AUROC of noise after the bootstrap's correction."""

import numpy as np
import pandas as pd
from scipy.special import expit

from gravida.models.fitting import fit
from gravida.models.odds_ratios import odds_ratios
from gravida.models.recipe import Recipe
from gravida.validation.optimism import bootstrap_optimism
from tests.invented import cohort_of

TRUE = {"age": 0.4, "marker": 0.7, "smoker": 0.6}


def with_gaps(women, seed):
    """The marker and smoking each lack 30%, by her age and her outcome. Complete cases are then biased."""
    rng = np.random.default_rng(seed)
    age = rng.normal(size=women)
    marker = 0.5 * age + np.sqrt(0.75) * rng.normal(size=women)
    values = pd.DataFrame(
        {"age": age, "marker": marker, "smoker": 1.0 * (rng.random(women) < expit(-1 + 0.5 * age))}
    )
    outcome = rng.random(women) < expit(-1.8 + values @ pd.Series(TRUE))
    chance = expit(-0.9 + np.where(outcome, 0.5 - 0.4 * age, 0.8 * age))
    for name in ("marker", "smoker"):
        values[name] = values[name].mask(rng.random(women) < chance)
    return cohort_of(values, outcome)


def coverage(cohorts, women=1000, multiple=True):
    """By predictor: the share of intervals that hold the truth, and the mean error in the log-odds."""
    errors, margins = np.empty((2, cohorts, len(TRUE)))
    for seed in range(cohorts):
        terms = odds_ratios(with_gaps(women, seed), multiple, seed).terms
        errors[seed] = [term.log_odds - TRUE[term.term] for term in terms]
        margins[seed] = [term.margin for term in terms]
    return pd.DataFrame(
        {"covered": (np.abs(errors) <= margins).mean(axis=0), "bias": errors.mean(axis=0)}, list(TRUE)
    )


def on_noise(kind, cohorts, resamples, women=500):
    """The mean AUROCs, with ten useless predictors and a fifth of the women affected."""
    rows = []
    for seed in range(cohorts):
        rng, recipe = np.random.default_rng(seed), Recipe(kind, seed)
        noise = cohort_of(rng.normal(size=(women, 10)), rng.random(women) < 0.2)
        found = bootstrap_optimism(fit(noise, recipe), recipe, resamples)
        rows.append([found.apparent["auroc"], found.harrell["auroc"], found.corrected_auroc])
    return pd.DataFrame(rows, columns=["apparent", "Harrell", "corrected"]).mean()


if __name__ == "__main__":
    print("Missing:", with_gaps(200_000, 0).values.isna().mean().round(3).to_dict())
    print("Multiple imputation", coverage(1000).round(3), sep="\n")
    print("Complete cases", coverage(1000, multiple=False).round(3), sep="\n")
    for kind, cohorts, resamples in (("logistic", 20, 30), ("graph", 8, 15), ("forest", 2, 5)):
        print(kind, on_noise(kind, cohorts, resamples).round(3).to_dict(), flush=True)
