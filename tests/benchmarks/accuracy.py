"""`python -m tests.benchmarks.accuracy [PART]`: the network, the ready-made models, and building on them."""

import sys

import numpy as np

from gravida import screen
from gravida.metrics.discrimination import auroc
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation
from gravida.models.start import Start
from gravida.validation.analysis import validate
from tests.invented import u_shaped
from tests.real_cohorts import (
    BIRTHS_2022,
    BIRTHS_2024,
    CAMBRIDGE,
    FIRST_BIRTHS,
    OPT,
    births_as_a_list,
    real_cohort,
)

KINDS = ("graph", "logistic", "spline-logistic")
SMALL, DRAWS = 1400, 8
# Each outcome is sought in the women who do not have the condition already.
HYPERTENSION = ("gestational_hypertension", ["preexisting_diabetes"], ["chronic_hypertension"])
DIABETES = ("gestational_diabetes", ["chronic_hypertension"], ["preexisting_diabetes"])
TASKS = (
    (OPT, "Pre.eclamp"),
    (OPT, "Gest.diab"),
    (CAMBRIDGE, "Gestational diabetes?"),
    (BIRTHS_2022, "hbp_gest"),
    (BIRTHS_2022, "diabetes_gest"),
    *((source, *task) for source in (FIRST_BIRTHS, BIRTHS_2024) for task in (HYPERTENSION, DIABETES)),
)


def measure(cohorts, repeats):
    """Each kind's AUROC, and the network's share of neighbours, as means over the cohorts."""
    analyses = [validate(cohort, KINDS, CrossValidation(repeats=repeats)) for cohort in cohorts]
    rows = [
        [*(a[k].held_out.auroc.value for k in KINDS), a["graph"].model.neighbours_share] for a in analyses
    ]
    return np.mean(rows, axis=0)


def draws(cohort):
    rng = np.random.default_rng(0)
    return [cohort.take(rng.choice(len(cohort), SMALL, replace=False)) for _ in range(DRAWS)]


def show(task, women, figures):
    graph, logistic, spline, share = figures
    cells = f"{graph:.3f} | {logistic:.3f} | {spline:.3f} | {graph - logistic:+.4f} | {share:.0%}"
    print(f"| {task} | {women} | {cells} |", flush=True)


def networks():
    print("| Task | Women | Network | Logistic | Splines | Network less logistic | Neighbours' share |")
    print("|---" * 7 + "|")
    small, full = [], []
    for source, outcome, *more in TASKS:
        cohort, task = real_cohort(source, outcome, *more), f"{source[0].partition('.')[0]}: {outcome}"
        full.append(measure([cohort], 10 if len(cohort) < SMALL else 3))
        show(task, f"{len(cohort):,}", full[-1])
        small.append(measure(draws(cohort), 2) if len(cohort) > SMALL else full[-1])
        if len(cohort) > SMALL:
            show(task, f"{SMALL:,}", small[-1])
    show("Mean", "all", np.mean(full, axis=0))
    show("Mean", f"up to {SMALL:,}", np.mean(small, axis=0))
    show("Simulated U-shaped risk", f"{SMALL:,}", measure([u_shaped(SMALL, s)[0] for s in range(DRAWS)], 1))


def ready_made():
    print("| File | Outcome | Women | AUROC | Observed / expected |\n" + "|---" * 5 + "|")
    for source in (FIRST_BIRTHS, BIRTHS_2024):
        risks = screen(births := births_as_a_list(source))
        for outcome, *_ in (DIABETES, HYPERTENSION):
            both = births[[outcome]].assign(risk=risks[f"{outcome}_risk"]).dropna().to_numpy(float).T
            figures = f"{both.shape[1]:,} | {auroc(*both):.3f} | {both[0].sum() / both[1].sum():.2f}"
            print(f"| {source[0].partition('.')[0]} | {outcome} | {figures} |", flush=True)


def building_on():
    """Each draw is tested on the women who are not among its 3,000."""
    print(
        "| File | Outcome | 300 alone | 300, built on | 3,000 alone | 3,000, built on |\n" + "|---" * 6 + "|"
    )
    for source in (FIRST_BIRTHS, BIRTHS_2024):
        for task in (DIABETES, HYPERTENSION):
            cohort, figures = real_cohort(source, *task), []
            recipes = Recipe("logistic"), Recipe("built-on", start=Start(f"us-{task[0].replace('_', '-')}"))
            for seed in range(20):
                order = np.random.default_rng(seed).permutation(np.flatnonzero(cohort.labelled))
                new = cohort.take(order[3000:])
                models = (fit(cohort.take(order[:size]), r) for size in (300, 3000) for r in recipes)
                figures.append([auroc(new.outcome, model.predict(new.values).risk) for model in models])
            cells = " | ".join(f"{figure:.3f}" for figure in np.mean(figures, axis=0))
            print(f"| {source[0].partition('.')[0]} | {task[0]} | {cells} |", flush=True)


if __name__ == "__main__":
    for part in (networks, ready_made, building_on):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
            print()
