"""Qiu et al., Scientific Reports 2017;7:16417: a cost-sensitive hybrid for gestational diabetes."""

import numpy as np
import pandas as pd

from gravida.cohorts.building import make_cohort
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.simulated.gestational_diabetes import OUTCOME, PREDICTORS
from gravida.errors import InputError
from gravida.models.splits import require_events
from gravida.studies.gestational_diabetes.exhibits import AT_10, auroc_gain, exhibits, measures
from gravida.studies.gestational_diabetes.trials import HYBRID, LOGISTIC, SIX, TEST, Trials, run_trials
from gravida.studies.measures import flags_in_words
from gravida.studies.study import LEAST_EVENTS, Exhibit, Results, Run, Study

MOST_MISSING = 0.5
QUICK_FOLDS, FULL_FOLDS = 5, 10


def without_the_mostly_missing(cohort: Cohort) -> Cohort:
    """Of the women with an outcome: variables that over half lack go, then women who lack over half."""
    cohort = cohort.take(cohort.labelled)
    cohort = cohort.only(cohort.values.columns[cohort.values.isna().mean() <= MOST_MISSING])
    if not cohort.variables:
        raise InputError(
            "Every predictor is missing for over half of the women, and this study drops such predictors. "
            "Choose fuller columns."
        )
    return cohort.take(cohort.values.isna().mean(axis=1).to_numpy() <= MOST_MISSING)


def protocol(run: Run) -> Results:
    cohort = without_the_mostly_missing(run.cohort)
    purpose = "once the women who lack over half of their values are dropped"
    require_events(cohort, LEAST_EVENTS, purpose, "Choose fuller columns.")
    trials = run_trials(cohort, run.repeats, FULL_FOLDS if run.full else QUICK_FOLDS, run.seed, run.progress)
    stages = {"Offered": run.cohort, "Kept": cohort}
    sizes = [(name, len(women), women.events, len(women.variables)) for name, women in stages.items()]
    kept = Exhibit(
        "Women and variables kept",
        "Women with no outcome are dropped, then variables and women with over half of their values missing.",
        pd.DataFrame(sizes, columns=["Cohort", "Women", "Affected", "Variables"]),
    )
    models = {method.kind: measures(trials.of(method, TEST)) for method in SIX}
    return Results(_headline(trials), models, (*exhibits(trials), kept))


def _headline(trials: Trials) -> str:
    plain, weighted, logistic = (measures(trials.of(method, TEST)) for method in (HYBRID, AT_10, LOGISTIC))
    gain = auroc_gain(trials, HYBRID, LOGISTIC)
    verdict = (
        "clearly higher" if gain.low > 0 else "clearly lower" if gain.high < 0 else "no clear difference"
    )
    if np.isnan(gain.low):
        verdict = "too few women to tell them apart"
    return (
        f"On the test women the hybrid's AUROC is {plain['auroc']:.3f}, against {logistic['auroc']:.3f} for "
        f"logistic regression: {verdict}. At a training weight of 1 it finds {flags_in_words(plain)}. "
        f"At 10 it finds {flags_in_words(weighted)}. {trials.notice}"
    ).strip()


STUDY = Study(
    name="gestational-diabetes",
    title="Gestational diabetes (Qiu 2017)",
    citation="Qiu et al., Scientific Reports 2017;7:16417.",
    question="Can routine records from the first trimester foretell gestational diabetes?",
    method=(
        "Fit five usual methods to nine tenths of the women, and test them on the rest.",
        "Let three of them vote, each as strongly as it is confident. That is the hybrid.",
        "Train the hybrid again, counting a missed case up to 1,000 times.",
    ),
    repeats_of="splits",
    quick_repeats=1,
    full_repeats=1,
    published={HYBRID.kind: {"auroc": 0.847, "false_positive_rate": 0.0}},
    differences=(
        f"The quick form cross-validates the training women in {QUICK_FOLDS} folds, and the full form in the "
        f"paper's {FULL_FOLDS}. The test figures are the same in both.",
        "Imputation, intervals and scaling are learned from each fit's training women alone. Gaps are filled "
        "once by predictive mean matching, where the paper draws five times. Measurements become fifths.",
        "The paper does not say how its cost acts. Here it weights each affected woman in training. It "
        "does not enter the significance tests that choose the logistic variables and the tree's splits.",
        "The SVM's classes are at least evened, and Platt's sigmoid turns its margin into a chance. Beyond "
        "1,500 women its kernel is approximated from 200 of them.",
        "A member's AUROC, which must reach 0.6, comes from three folds of the training women. If none "
        "reaches it, all three vote and the result says so.",
        "The paper's t-test treats each point of an ROC curve as a separate observation, which makes almost "
        "any difference significant. We give DeLong's interval.",
        "The paper's headline, 62.16% sensitivity at a positive predictive value of 98.4%, names no weight, "
        "and its other results are mostly bars in figures. Only numbers in its text stand beside ours.",
    ),
    papers_cohort=lambda table: make_cohort(table, OUTCOME, PREDICTORS),
    protocol=protocol,
    also_at_full_size=f"{FULL_FOLDS} folds of the training women instead of {QUICK_FOLDS}",
)
