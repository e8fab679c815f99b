"""Multiple imputation, the bootstrap and the Word report, against the plain ways of doing them."""

import warnings

import numpy as np
import statsmodels.api as sm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.imputation.mice import MICE, MICEData

from gravida.estimators.preprocessing.chained_equations import ROUNDS
from gravida.models.fitting import fit
from gravida.models.odds_ratios import IMPUTED_COPIES, odds_ratios
from gravida.models.recipe import Recipe
from gravida.reporting.report.drawing import Drawing
from gravida.reporting.report.manuscript import compose
from gravida.reporting.report.word import to_word
from gravida.reporting.templates import render
from gravida.spec.describing import results_of
from gravida.validation.analysis import validate
from gravida.validation.optimism import bootstrap_optimism
from tests.benchmarks.harness import Comparison, on_one_core
from tests.benchmarks.missing_at_random import with_gaps
from tests.invented import planted

RESAMPLES = 30


def imputing(women=5000):
    cohort = with_gaps(women, 0)

    def plain():
        data = MICEData(cohort.values.assign(y=cohort.outcome))
        chained = MICE("y ~ age + marker + smoker", sm.Logit, data, ROUNDS - 1, fit_kwds={"disp": 0})
        return chained.fit(ROUNDS, IMPUTED_COPIES).params[1:]

    (ours, found), (theirs, params) = on_one_core(lambda: odds_ratios(cohort, True)), on_one_core(plain)
    gap = np.abs([term.log_odds for term in found.terms] - params).max()
    work = f"Odds ratios pooled over {IMPUTED_COPIES} imputations of {women:,} women"
    return Comparison(work, "statsmodels' `MICE`", ours, theirs, 2, f"log-odds within {gap:.3f}")


def resampling(women=2000):
    cohort, recipe = planted(women)[0].only("abc"), Recipe("logistic")
    X, y, rng = cohort.values.to_numpy(), cohort.outcome, np.random.default_rng(0)
    penalties = {"logisticregression__C": [1 / setting["penalty"] for setting in recipe.grid]}

    def risks(rows):
        pipeline = make_pipeline(StandardScaler(), LogisticRegression())
        tuned = GridSearchCV(pipeline, penalties, scoring="neg_log_loss", refit=False).fit(X[rows], y[rows])
        calibrated = CalibratedClassifierCV(pipeline.set_params(**tuned.best_params_), ensemble=False)
        return calibrated.fit(X[rows], y[rows]).predict_proba(X)[:, 1]

    def plain():
        fits = [(rows, risks(rows)) for rows in rng.integers(women, size=(RESAMPLES, women))]
        gaps = [roc_auc_score(y[rows], risk[rows]) - roc_auc_score(y, risk) for rows, risk in fits]
        return roc_auc_score(y, risks(np.arange(women))) - np.mean(gaps)

    ours, found = on_one_core(lambda: bootstrap_optimism(fit(cohort, recipe), recipe, RESAMPLES))
    theirs, corrected = on_one_core(plain)
    work = f"{RESAMPLES} bootstrap fits of a tuned, calibrated regression to {women:,} women"
    gap = abs(found.harrell["auroc"] - corrected)
    return Comparison(work, "a scikit-learn loop", ours, theirs, 2, f"Harrell's AUROC within {gap:.3f}")


def writing(women=1500):
    """Each side composes the manuscript and draws its figures."""
    results = results_of(validate(planted(women, gaps=0.03)[0]))
    composing, manuscript = on_one_core(lambda: compose(results))
    figures = [item for item in manuscript.numbers if not item.is_table]
    Drawing(figures[0].content).png()

    def html():
        drawings = {item: Drawing(item.content, item.wide).svg() for item in figures}
        return render("report.html", manuscript=manuscript, drawings=drawings)

    def word():
        drawings = {item: Drawing(item.content, item.wide) for item in figures}
        return to_word(manuscript, {item: (each.png(), each.inches) for item, each in drawings.items()})

    times = composing + on_one_core(word)[0], composing + on_one_core(html)[0]
    return Comparison(f"The Word report of {women:,} women", "the HTML report", *times, 0.5, "one manuscript")


def run():
    with warnings.catch_warnings(action="ignore"):
        return [imputing(), resampling(), writing()]
