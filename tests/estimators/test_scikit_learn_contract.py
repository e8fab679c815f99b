"""What every estimator must do. They are found in the package, so a new one is tested with the rest."""

import inspect
import subprocess
import sys
from importlib import import_module
from pkgutil import resolve_name, walk_packages

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks
from sklearn.utils.validation import has_fit_parameter

from gravida import estimators
from gravida.estimators import base
from gravida.estimators.graph.classifier import GraphClassifier
from gravida.estimators.linear.ridge_logistic import RidgeLogistic
from gravida.estimators.preprocessing.standardiser import Standardiser
from gravida.estimators.trees.forest import Forest
from gravida.estimators.trees.light_gbm import LightGbm
from gravida.models.catalogue import CATALOGUE
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from tests.invented import planted

# Small enough to be quick, and for the few dozen rows of scikit-learn's checks.
QUICK = {"n_estimators": 11, "trees": 11, "components": 2, "networks": 2, "epochs": 20}
QUICK |= {"node_size": 1, "neighbours": 10}
# Why a weight of 2 is not the same as a repeated row.
WEIGHTS_ARE_COSTS = {
    "BayesianNetwork": "Its intervals and arrows count women, whatever they weigh.",
    "BoostedPerceptron": "It sets women aside at random, and a repeated row can fall on both sides.",
    "ChaidTree": "Its intervals and chi-square tests count women, whatever they weigh.",
    "DropoutNetwork": "Its batches and the women set aside are drawn by row.",
    "Forest": "Its bootstrap draws women, whatever they weigh.",
    "ForwardLogistic": "Its tests for entry count women, whatever they weigh.",
    "Hybrid": "Its folds and its members' tests count women, whatever they weigh.",
    "RbfSvm": "It scales the weights to a mean of 1, and its kernel's width ignores them.",
    "SmoothedTree": "Its smoothing counts a leaf's women, whatever they weigh.",
    "SplineLogistic": "Its knots are quantiles of the women, whatever they weigh.",
}
EXCUSED = {
    name: {"check_sample_weight_equivalence_on_dense_data": why} for name, why in WEIGHTS_ARE_COSTS.items()
}
EXCUSED["Forest"]["check_class_weight_classifiers"] = (
    "A weight cannot change a pure leaf. The check avoids those by min_weight_fraction_leaf, which it lacks."
)


def every_estimator():
    """Any class with a `fit`, so that one which forgets its base class is caught too."""
    modules = [import_module(m.name) for m in walk_packages(estimators.__path__, "gravida.estimators.")]
    found = {each for module in modules for _, each in inspect.getmembers(module, inspect.isclass)}
    found |= {
        resolve_name(kind.estimator) for kind in CATALOGUE.values() if kind.estimator.startswith("gravida.")
    }
    for each in sorted(found, key=lambda each: each.__name__):
        ours = each.__module__.startswith("gravida.") and each.__module__ != base.__name__
        # That one is LightGBM's own class with a method added, and answers to LightGBM's tests.
        if ours and each is not LightGbm and hasattr(each, "fit") and not inspect.isabstract(each):
            yield each(**{name: QUICK[name] for name in each().get_params() if name in QUICK})


ESTIMATORS = list(every_estimator())
CLASSIFIERS = [each for each in ESTIMATORS if is_classifier(each)]
TRANSFORMERS = [each for each in ESTIMATORS if not is_classifier(each)]
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(RNG.normal(size=(240, 3)), columns=["pressure", "age", "weight"])
AFFECTED = FRAME["pressure"] + RNG.normal(0, 0.3, 240) > 0.4
GAPPY = FRAME.mask(RNG.random(FRAME.shape) < 0.05)
WORDS = AFFECTED.map({False: "no", True: "yes"})


def name(estimator):
    return type(estimator).__name__


def seeded(estimator):
    return clone(estimator).set_params(**{key: 0 for key in estimator.get_params() if key == "random_state"})


@parametrize_with_checks(
    ESTIMATORS, expected_failed_checks=lambda each: EXCUSED.get(name(each), {}), xfail_strict=True
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=name)
def test_a_data_frames_columns_are_checked_by_name(estimator):
    check_dataframe_column_names_consistency(name(estimator), estimator)


@pytest.mark.parametrize("labels", [AFFECTED.astype(int), WORDS], ids=["numbers", "words"])
@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=name)
def test_a_classifier_is_tuned_in_a_pipeline_on_a_data_frame(estimator, labels):
    pipeline = Pipeline(
        [("scale", Standardiser().set_output(transform="pandas")), ("model", seeded(estimator))]
    )
    grid = {f"model__{key}": [value] for key, value in seeded(estimator).get_params().items()}
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=2, error_score="raise").fit(GAPPY, labels)
    assert search.best_score_ > 0.85
    assert (search.predict(FRAME) == labels).mean() > 0.8


@pytest.mark.parametrize("estimator", TRANSFORMERS, ids=name)
def test_a_transformer_is_tuned_in_a_pipeline_on_a_data_frame(estimator):
    pipeline = make_pipeline(clone(estimator), Standardiser(), LogisticRegression()).set_output(
        transform="pandas"
    )
    search = GridSearchCV(pipeline, {"logisticregression__C": [1e-9, 1]}, cv=2, error_score="raise")
    assert search.fit(GAPPY, WORDS).best_params_ == {"logisticregression__C": 1}
    assert list(search.best_estimator_[-1].feature_names_in_) == list(FRAME)


@pytest.mark.parametrize(
    "estimator", [e for e in CLASSIFIERS if has_fit_parameter(e, "sample_weight")], ids=name
)
def test_a_weight_of_zero_leaves_a_woman_out(estimator):
    kept = FRAME.index % 4 > 0
    weighted = seeded(estimator).fit(FRAME, AFFECTED ^ ~kept, sample_weight=kept)
    without = seeded(estimator).fit(FRAME[kept], AFFECTED[kept])
    method = "decision_function" if hasattr(estimator, "decision_function") else "predict_proba"
    assert getattr(weighted, method)(FRAME) == pytest.approx(getattr(without, method)(FRAME))


def test_ridge_logistic_gives_scikit_learns_chances_for_labels_in_words():
    theirs = LogisticRegression(C=0.5, tol=1e-10).fit(FRAME, WORDS).predict_proba(FRAME)
    assert RidgeLogistic(2).fit(FRAME, WORDS).predict_proba(FRAME) == pytest.approx(theirs, abs=1e-6)


def test_a_forests_class_weights_are_named_by_label():
    by_label = Forest(5, class_weight={"no": 1, "yes": 7}, max_depth=2, random_state=0).fit(FRAME, WORDS)
    by_row = Forest(5, max_depth=2, random_state=0).fit(FRAME, AFFECTED, np.where(AFFECTED, 7, 1))
    assert by_label.predict_proba(FRAME) == pytest.approx(by_row.predict_proba(FRAME))


@pytest.mark.parametrize("labels", [WORDS, AFFECTED.astype("Int64")], ids=["words", "nullable"])
def test_a_missing_label_is_unlabelled_to_the_graph_and_an_error_to_the_rest(labels):
    known = FRAME.index % 3 > 0
    model = GraphClassifier().fit(FRAME, labels.where(known))
    plain = GraphClassifier().fit(FRAME.to_numpy(), np.where(known, AFFECTED, np.nan))
    assert list(model.classes_) == sorted(set(labels))
    assert model.decision_function(FRAME) == pytest.approx(plain.decision_function(FRAME.to_numpy()))
    with pytest.raises(ValueError, match="label is missing"):
        RidgeLogistic().fit(FRAME, labels.where(known))


def test_asking_scikit_learn_for_data_frames_changes_no_risk():
    cohort, recipe = planted(200, gaps=0.05)[0], Recipe("logistic", imputation="regression", discretise=True)
    with config_context(transform_output="pandas"):
        risk = fit(cohort, recipe).predict(cohort.values).risk
    assert np.array_equal(risk, fit(cohort, recipe).predict(cohort.values).risk)


def test_scikit_learn_is_not_loaded_until_something_is_fitted():
    code = "import sys, gravida.storage.saved.files; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
