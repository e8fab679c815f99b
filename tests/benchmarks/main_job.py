"""From a file to validated, calibrated graph and logistic models, against scikit-learn's own machinery."""

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gravida import make_cohort, read_table, simulate, validate
from gravida.cohorts.simulated.hypertension import OUTCOME, SELECTED
from gravida.estimators.graph.learned import LearnedGraphClassifier
from gravida.models.catalogue import CATALOGUE
from tests.benchmarks.harness import Comparison, on_one_core

# The default validation is 15 folds and the final fit.
FITS = 16


def by_grid_search(cohort, test):
    """The same two models and grids, with the graph's solver as a plain scikit-learn estimator."""
    penalties = [1 / setting["penalty"] for setting in CATALOGUE["logistic"].grid]
    searches = {
        "graph": (
            LearnedGraphClassifier(),
            [{k: [v] for k, v in s.items()} for s in CATALOGUE["graph"].grid],
        ),
        "logistic": (LogisticRegression(), {"C": penalties}),
    }
    train, risks = cohort.labelled & ~test, {}
    for kind, (estimator, grid) in searches.items():
        prepare = make_pipeline(SimpleImputer(), StandardScaler())
        X, y = prepare.fit_transform(cohort.values[train]), cohort.outcome[train]
        best = GridSearchCV(estimator, grid, scoring="roc_auc").fit(X, y).best_estimator_
        calibrated = CalibratedClassifierCV(best, ensemble=False).fit(X, y)
        risks[kind] = calibrated.predict_proba(prepare.transform(cohort.values[test]))[:, 1]
    return risks


def compare(women):
    content = simulate("hypertension", women, seed=11).women.to_csv(index=False).encode()
    ours, analysis = on_one_core(lambda: validate(make_cohort(read_table(content), OUTCOME, SELECTED)))
    cohort, held_out = analysis.cohort, analysis["graph"].held_out
    first_fold = held_out.folds[0] == 0
    test = np.isin(np.arange(women), held_out.rows[first_fold])
    one_fold, theirs = on_one_core(lambda: by_grid_search(cohort, test))
    aurocs = pd.Series(
        {
            kind: [
                roc_auc_score(cohort.outcome[test], r)
                for r in (model.held_out.risk[0, first_fold], theirs[kind])
            ]
            for kind, model in analysis.models.items()
        }
    )
    agreement = "; ".join(f"{kind} AUROC {a:.3f} and {b:.3f}" for kind, (a, b) in aurocs.items())
    work = f"File to validated graph and logistic models, {women:,} women"
    against = f"GridSearchCV and calibration in each fold, on one core each (1 of {FITS} timed, scaled)"
    return Comparison(work, against, ours, one_fold * FITS, 5, f"in that fold, {agreement}")


def run():
    return [compare(1400), compare(20_000)]
