"""Alqahtani 2025 (doi:10.20945/2359-4292-2025-0168): ten classifiers for hypertension in diabetes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from gravida.cohorts.building import make_cohort
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.models.catalogue import model_kind
from gravida.parallel import run_all
from gravida.reading.table import Table
from gravida.studies.hypertension_in_diabetes.trials import (
    CLASSIFIERS,
    SHUFFLES,
    forest_importance,
    tune_and_test,
)
from gravida.studies.measures import COUNTS, headers
from gravida.studies.study import Chart, Exhibit, Results, Run, Study, why_left_out
from gravida.validation.importance import Importance
from gravida.variables.variable import Variable

PREDICTORS = ("HighChol", "BMI", "Smoker", "PhysActivity", "Sex", "Age")
# The paper's 18,235 obese people are those above 30, although its Table 1 says 30 or more.
BMI_CLASSES = (18.5, 25, np.nextafter(30, np.inf))
HEADERS = {
    "auroc": "AUROC",
    "auroc_low": "95% interval, from",
    "auroc_high": "95% interval, to",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "cv_accuracy": "Cross-validated accuracy",
    "cv_accuracy_sd": "Its SD over folds",
}
TABLE_2 = {
    "neural-network": (0.689, 0.672, 0.706, 0.763, 0.988, 0.861, 0.765, 0.003),
    "hist-gradient-boosting": (0.686, 0.670, 0.702, 0.765, 0.984, 0.861, 0.764, 0.004),
    "lightgbm": (0.683, 0.665, 0.701, 0.768, 0.975, 0.859, 0.761, 0.004),
    "catboost": (0.676, 0.659, 0.693, 0.769, 0.973, 0.859, 0.761, 0.004),
    "gradient-boosting": (0.689, 0.674, 0.704, 0.767, 0.977, 0.859, 0.764, 0.003),
    "xgboost": (0.679, 0.661, 0.697, 0.768, 0.973, 0.859, 0.761, 0.003),
    "adaboost": (0.685, 0.668, 0.702, 0.768, 0.972, 0.858, 0.765, 0.004),
    "forest": (0.667, 0.650, 0.684, 0.771, 0.966, 0.858, 0.757, 0.003),
    "naive-bayes": (0.679, 0.662, 0.696, 0.778, 0.946, 0.853, 0.759, 0.005),
    "logistic": (0.682, 0.667, 0.697, 0.833, 0.666, 0.740, 0.644, 0.005),
}


def papers_cohort(table: Table) -> Cohort:
    """The people with diabetes, and their BMI as a class from 1 (underweight) to 4 (obese)."""
    cohort = make_cohort(table, "HighBP", PREDICTORS)
    diabetes, bmi = table.settled("Diabetes_binary"), table.variable("BMI")
    if diabetes.kind != "binary" or bmi.kind != "number" or cohort.values[bmi.name].max() < BMI_CLASSES[0]:
        raise InputError(
            "This study reads 'Diabetes_binary' as 0 or 1, and 'BMI' as a number in kg/m². "
            "Correct those columns, or choose the outcome and predictors yourself."
        )
    classes = pd.cut(cohort.values[bmi.name], [-np.inf, *BMI_CLASSES, np.inf], right=False, labels=False)
    variables = tuple(Variable(v.name, "number") if v == bmi else v for v in cohort.variables)
    cohort = replace(cohort, variables=variables, values=cohort.values.assign(**{bmi.name: classes + 1.0}))
    return cohort.take(table.values[diabetes.name].to_numpy() == 1)


def protocol(run: Run) -> Results:
    cohort = run.cohort.take(run.cohort.labelled)
    obstacles = {classifier.kind: why_left_out(classifier.kind, cohort) for classifier in CLASSIFIERS}
    classifiers = [classifier for classifier in CLASSIFIERS if not obstacles[classifier.kind]]
    works: list[Callable[[Cohort, int], Any]] = [forest_importance]
    works += [partial(tune_and_test, classifier) for classifier in classifiers]
    seeds = np.random.default_rng(run.seed).integers(2**30, size=run.repeats).tolist()
    done = run_all([partial(work, cohort, seed) for seed in seeds for work in works], run.progress)
    importances, *rows = (done[position :: len(works)] for position in range(len(works)))

    models = {c.kind: pd.DataFrame(splits).mean() for c, splits in zip(classifiers, rows, strict=True)}
    table = pd.DataFrame(models).T
    by_accuracy, by_auroc = (_importance_exhibit(by, [i[by] for i in importances]) for by in importances[0])
    exhibits = (_models_exhibit(table, cohort, list(filter(None, obstacles.values()))), by_accuracy, by_auroc)
    return Results(_headline(table["auroc"], by_accuracy, by_auroc), table.to_dict("index"), exhibits)


def _headline(aurocs: pd.Series, by_accuracy: Exhibit, by_auroc: Exhibit) -> str:
    def leader(exhibit: Exhibit) -> str:
        first = exhibit.table.iloc[0]
        return first["Variable"] if first["Above twice its SD"] else f"{first['Variable']} (within its noise)"

    low, high = (f"{aurocs[k]:.3f} ({model_kind(k).label})" for k in (aurocs.idxmin(), aurocs.idxmax()))
    models = f"{len(aurocs)} of the paper's {len(CLASSIFIERS)}" if len(aurocs) < len(CLASSIFIERS) else "the"
    return (
        f"The AUROCs of {models} models run from {low} to {high}. The most important variable is "
        f"{leader(by_accuracy)} by accuracy, and {leader(by_auroc)} by AUROC."
    )


def _models_exhibit(measures: pd.DataFrame, cohort: Cohort, left_out: list[str]) -> Exhibit:
    shown = HEADERS | headers(*COUNTS) | {"sensitivity_low": "Recall from", "sensitivity_high": "Recall to"}
    table = measures[list(shown)].rename(index=lambda kind: model_kind(kind).label, columns=shown)
    blind = max(cohort.prevalence, 1 - cohort.prevalence)
    return Exhibit(
        "The models in the test (Table 2)",
        "Means over the splits; counts and intervals are those of one test set. A person is flagged above a "
        "probability of one half, and precision counts only the splits in which someone was. "
        "Giving everyone the "
        f"commoner outcome has an accuracy of {blind:.3f}." + "".join(f" {why}" for why in left_out),
        table.reset_index(names="Model"),
        Chart("dot", "Model", "AUROC", between=(HEADERS["auroc_low"], HEADERS["auroc_high"])),
    )


def _importance_exhibit(measure: str, splits: list[Importance]) -> Exhibit:
    mean = pd.DataFrame([split.mean for split in splits]).mean()
    sd = pd.DataFrame([split.sd for split in splits]).mean()
    fall, ends = f"Fall in {measure}", ("Less 2 SD", "Plus 2 SD")
    table = pd.DataFrame(
        {
            fall: mean,
            "SD": sd,
            ends[0]: mean - 2 * sd,
            ends[1]: mean + 2 * sd,
            "Above twice its SD": mean > 2 * sd,
        }
    )
    return Exhibit(
        f"Importance by {measure}" + (" (Figure 1)" if measure == "accuracy" else ""),
        f"How much the forest's {measure} in the test falls when a variable is shuffled: the mean "
        f"and SD of {SHUFFLES} shuffles, averaged over the splits. The paper keeps those above twice the SD.",
        table.sort_values(fall, ascending=False, kind="stable").reset_index(names="Variable"),
        Chart("dot", "Variable", fall, between=ends),
    )


STUDY = Study(
    name="hypertension-in-diabetes",
    title="Hypertension in diabetes (Alqahtani 2025)",
    citation="Alqahtani 2025, doi:10.20945/2359-4292-2025-0168",
    question="Can six answers in a survey tell which adults with diabetes also have hypertension?",
    method=(
        "Take the adults with diabetes, men included, from a US telephone survey.",
        "Tune ten classifiers on 70% of them, and test on the rest.",
        "Rank the six answers by how much a forest suffers when each is shuffled.",
    ),
    repeats_of="splits",
    quick_repeats=4,
    full_repeats=20,
    published={kind: dict(zip(HEADERS, row, strict=True)) for kind, row in TABLE_2.items()},
    differences=(
        "The paper made one split and does not give its seed. We average several, since the split moves an "
        "AUROC by more than most models differ.",
        "It gives no grids. The gradient boosters choose between trees of one split and deeper ones, and "
        "logistic regression its penalty, by calibrated likelihood over the five folds. The network, the "
        "100-tree forest, AdaBoost and naive Bayes are not tuned.",
        "Logistic regression weights the classes equally, as the paper's recall of 0.666 suggests.",
        "Obese means a BMI above 30, which gives the paper's count. Age group and BMI class are numbers.",
        "The network stops when its loss on 15% of the training set has not fallen for 10 epochs.",
        "Gaps are filled by regression on the training set alone. The paper's file has none.",
        "We add importance by AUROC, because accuracy hardly moves when one outcome is much the commoner.",
    ),
    papers_cohort=papers_cohort,
    protocol=protocol,
)
