from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import KNNImputer

from gravida.estimators.preprocessing.discretiser import Discretiser
from gravida.estimators.preprocessing.imputers import IMPUTERS, NearestNeighbourImputer
from gravida.models.encoding import encode
from gravida.models.fitting import fit
from gravida.models.preparation import IMPUTATIONS, learn_preparation
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation
from gravida.storage.saved.files import open_analysis, to_bytes
from gravida.validation.analysis import validate
from tests.invented import cohort_of, planted

OPTIONS = [{"imputation": name} for name in IMPUTERS] + [
    {"imputation": name, "discretise": True} for name in ("mean", "mean-matching")
]


def related(women, seed, gaps):
    """Weight and build follow from height. The cohort with gaps, and its columns without."""
    rng = np.random.default_rng(seed)
    height = rng.normal(size=women)
    build = pd.cut(height, [-np.inf, -0.5, 0.5, np.inf], labels=["small", "middle", "tall"])
    values = pd.DataFrame(
        {"build": build, "height": height, "weight": 60 + 8 * height + rng.normal(size=women)}
    )
    hidden = (rng.random(values.shape) < gaps) & [True, False, True]
    cohort = cohort_of(values.mask(hidden), np.zeros(women))
    return cohort, encode(values, cohort.variables)


def filled(imputation, training, new):
    return learn_preparation(training, imputation).steps[0].transform(encode(new.values, new.variables))


@pytest.mark.parametrize("imputation", IMPUTERS)
def test_a_new_womans_gaps_come_close_to_the_hidden_truth(imputation):
    (training, _), (new, truth) = related(3000, 0, 0.2), related(500, 1, 0.3)
    X, gaps = filled(imputation, training, new), np.isnan(encode(new.values, new.variables))
    assert (X[~gaps] == truth[~gaps]).all()
    assert (X - truth)[gaps[:, 4], 4].std() < 0.35 * truth[:, 4].std()
    assert (np.sort(X[:, :3]) == [0, 0, 1]).all()
    assert (truth == X)[gaps[:, 0], :3].all(axis=1).mean() > 0.75


def test_mean_matching_gives_only_values_that_a_donor_has():
    (training, _), (new, _) = related(200, 0, 0.2), related(200, 1, 1.0)
    assert np.isin(filled("mean-matching", training, new)[:, 4], training.values["weight"]).all()


def test_nearest_neighbours_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(300, 4)), rng.normal(size=(60, 4))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    new[:, 1:][rng.random((60, 3)) < 0.4] = np.nan
    ours = NearestNeighbourImputer(np.arange(4), np.full(4, True)).fit(X)
    assert ours.transform(new) == pytest.approx(KNNImputer().fit(X).transform(new))


@pytest.mark.parametrize("imputation", IMPUTATIONS)
def test_tied_values_and_empty_rows_or_columns_are_filled_alike_alone_and_in_a_batch(imputation):
    rng = np.random.default_rng(0)
    values = pd.DataFrame(rng.integers(3, size=(300, 4))).mask(rng.random((300, 4)) < [0.4, 0.4, 0.4, 1])
    cohort = cohort_of(values, np.zeros(300))
    preparation = learn_preparation(cohort, imputation, discretise=True)
    alone = np.vstack([preparation(cohort.values.iloc[[row]]) for row in range(40)])
    assert cohort.values[:40].isna().all(axis=1).any()
    assert np.isfinite(alone).all()
    assert (alone == preparation(cohort.values)[:40]).all()


def test_intervals_hold_equal_shares_and_keep_a_rare_value_apart():
    X = np.column_stack([np.arange(100.0) ** 2, np.arange(100) > 97, np.minimum(np.arange(100), 7)])
    codes = Discretiser().fit(X).codes(X)
    assert [np.bincount(column).tolist() for column in codes.T] == [[20] * 5, [98, 2], [7, 93]]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_each_option_gives_one_risk_alone_in_a_batch_and_reopened(options):
    (cohort, _), (new, _) = planted(400, gaps=0.15, unknown=0.05), planted(200, seed=1, gaps=0.3)
    recipe = Recipe("logistic", **options)
    analysis = validate(cohort, [recipe], CrossValidation(folds=2, repeats=1))["logistic"]
    risk = analysis.model.predict(new.values).risk
    alone = [analysis.model.predict(new.values.iloc[[row]]).risk[0] for row in range(12)]
    assert alone == pytest.approx(risk[:12], abs=2e-9)
    reopened = open_analysis(to_bytes(analysis)).model().model
    assert reopened.predict(new.values).risk == pytest.approx(risk, abs=2e-9)
    plain = fit(cohort, replace(recipe, imputation="mean", discretise=False))
    assert np.abs(plain.predict(new.values).risk - risk).max() > 0.01
