"""`python -m tests.benchmarks.accuracy`: the patient network against regression on real cohorts."""

import numpy as np

from gravida.models.splits import CrossValidation
from gravida.validation.analysis import validate
from tests.invented import u_shaped
from tests.real_cohorts import BIRTHS_2022, BIRTHS_2024, CAMBRIDGE, FIRST_BIRTHS, OPT, real_cohort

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


if __name__ == "__main__":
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
