"""What every row of the catalogue must do."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from gravida.decisions.rules import DEFAULT_RULE
from gravida.metrics.discrimination import auroc
from gravida.models.catalogue import CATALOGUE
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.models.regression import equation_of
from gravida.models.splits import CrossValidation
from gravida.models.start import Start
from gravida.storage.saved.files import open_analysis, to_bytes
from gravida.validation.analysis import validate
from tests.invented import planted

pytestmark = pytest.mark.parametrize("kind", CATALOGUE)
COHORT, _ = planted(600, gaps=0.05, unknown=0.05)
NEW, TRUE_RISK = planted(3000, seed=1, gaps=0.05)


@cache
def recipe(kind):
    if not CATALOGUE[kind].needs_start:
        return Recipe(kind)
    larger = fit(planted(3000, seed=3)[0], Recipe("logistic"))
    return Recipe(kind, start=Start("larger.gravida", equation_of(larger)))


@cache
def validated(kind):
    return validate(COHORT, [recipe(kind)], CrossValidation(folds=2, repeats=1))[kind]


@cache
def new_risks(kind):
    return validated(kind).model.predict(NEW.values).risk


def test_the_same_seed_gives_the_same_risks_whatever_the_order_of_rows(kind):
    shuffled = COHORT.take(np.random.default_rng(0).permutation(len(COHORT)))
    assert fit(shuffled, recipe(kind)).predict(NEW.values).risk == pytest.approx(new_risks(kind), abs=2e-9)


def test_alone_equals_batch_with_and_without_gaps(kind):
    with_gaps = np.flatnonzero(NEW.values.isna().any(axis=1))[:4]
    for row in [0, 1, 2, *with_gaps]:
        alone = validated(kind).model.predict(NEW.values.iloc[[row]]).risk
        assert alone == pytest.approx(new_risks(kind)[row], abs=2e-9)


def test_saved_equals_reopened(kind):
    reopened = open_analysis(to_bytes(validated(kind))).model()
    assert reopened.model.predict(NEW.values).risk == pytest.approx(new_risks(kind), abs=2e-9)
    assert reopened.operating_point == validated(kind).operating_point


def test_a_planted_signal_is_found(kind):
    best = auroc(NEW.outcome, TRUE_RISK)
    assert auroc(NEW.outcome, new_risks(kind)) > 0.5 + 0.5 * (best - 0.5)


@pytest.mark.parametrize("weight", [1, 20])
def test_risks_are_calibrated_whatever_the_weighting(kind, weight):
    weighted = replace(validated(kind).model.recipe, weight=weight)
    risk = new_risks(kind) if weight == 1 else fit(COHORT, weighted).predict(NEW.values).risk
    assert risk.min() > 0
    for women in (risk < np.median(risk), risk >= np.median(risk)):
        assert risk[women].mean() == pytest.approx(TRUE_RISK[women].mean(), abs=0.05)


def test_the_default_threshold_flags_about_a_tenth_of_new_unaffected_women(kind):
    rule, model = DEFAULT_RULE, validated(kind).model
    flagged = new_risks(kind) >= rule.threshold(model.training_curve)
    assert flagged[NEW.outcome == 0].mean() == pytest.approx(rule.value, abs=0.06)


def test_noise_gives_about_a_half(kind):
    noise, _ = planted(600, seed=2, effect=0, base=-1)
    held_out = validate(noise, [recipe(kind)], CrossValidation(folds=2, repeats=1))[kind].held_out
    assert held_out.auroc.value == pytest.approx(0.5, abs=0.08)
