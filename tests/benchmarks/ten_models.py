"""One split of Alqahtani's study on its own data, against the same grids in plain library calls.

Both run on one core. scikit-learn's network has no dropout, which only makes the baseline cheaper.
"""

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from gravida.models.catalogue import model_kind
from gravida.models.encoding import in_column_order
from gravida.reading.table import read_table
from gravida.studies.hypertension_in_diabetes.protocol import papers_cohort
from gravida.studies.hypertension_in_diabetes.trials import (
    CLASSIFIERS,
    SHUFFLES,
    forest_importance,
    split_women,
    tune_and_test,
)
from tests.benchmarks.harness import Comparison, seconds
from tests.shared_files import shared

TIMED_SHUFFLES = 5


def plain_search(classifier):
    estimator, grid = model_kind(classifier.kind).build({}, 0), classifier.grid
    if classifier.kind == "neural-network":
        stopping = {"early_stopping": True, "validation_fraction": 0.15}
        estimator = MLPClassifier((50, 25, 15), batch_size=256, random_state=0, **stopping)
    elif classifier.kind == "forest":
        estimator = RandomForestClassifier(random_state=0)
    elif classifier.kind == "logistic":
        estimator = LogisticRegression(class_weight="balanced")
        grid = [{"C": 1 / setting["penalty"]} for setting in grid]
    settings = [{name: [value] for name, value in setting.items()} for setting in grid]
    return GridSearchCV(estimator, settings, scoring=("roc_auc", "accuracy"), refit="roc_auc")


def run():
    cohort = papers_cohort(read_table(shared("data/brfss2015_5050.csv.zip")))
    sides = split_women(cohort, 0)
    (X, y), (X_test, y_test) = (
        (sides.preparation(women.values), women.outcome.astype(int)) for women in (sides.training, sides.test)
    )
    ours, models, plain, falls = {}, {}, {}, {}

    def run_ours():
        ours.update({c.kind: tune_and_test(c, cohort, 0)["auroc"] for c in CLASSIFIERS})
        falls["ours"] = forest_importance(cohort, 0)["accuracy"].mean

    def run_plain():
        models.update({c.kind: plain_search(c).fit(X, y).best_estimator_ for c in CLASSIFIERS})
        plain.update({k: roc_auc_score(y_test, m.predict_proba(X_test)[:, 1]) for k, m in models.items()})

    def shuffle_plain():
        settings = {"scoring": ("accuracy", "roc_auc"), "n_repeats": TIMED_SHUFFLES, "random_state": 0}
        found = permutation_importance(models["forest"], X_test, y_test, **settings)
        names = [variable.name for variable in in_column_order(cohort.variables)]
        falls["plain"] = pd.Series(found["accuracy"].importances_mean, names)

    # Neither side is charged for importing a library or compiling the forest.
    for classifier in CLASSIFIERS:
        classifier.train(classifier.grid[0], X[::100], y[::100], 0).predict(X[:1])
    with threadpool_limits(1):
        times = (
            seconds(run_ours, 1),
            seconds(run_plain, 1) + seconds(shuffle_plain, 1) * SHUFFLES / TIMED_SHUFFLES,
        )
    gap, fall_gap = max(abs(ours[k] - plain[k]) for k in ours), abs(falls["ours"] - falls["plain"]).max()
    agreement = f"AUROCs within {gap:.4f}, importances within {fall_gap:.4f}"
    work = "Alqahtani's ten models and importances, one split of 35,346"
    baseline = f"GridSearchCV; permutation_importance, scaled from {TIMED_SHUFFLES} shuffles of {SHUFFLES}"
    return [Comparison(work, baseline, *times, 5, agreement)]
