import numpy as np
import pytest

from gravida.metrics.discrimination import auroc
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation, random_test
from gravida.validation.analysis import validate
from tests.invented import cohort_of, planted
from tests.real_cohorts import BIRTHS_2014, real_cohort

WEIGHTED = ["weighted-svm", "weighted-forest"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", WEIGHTED)
def test_two_events_in_a_hundred_with_a_constant_predictor_give_two_per_cent(kind, seed):
    cohort = cohort_of({"constant": np.ones(100)}, np.arange(100) < 2)
    assert fit(cohort, Recipe(kind, seed)).predict(cohort.values).risk == pytest.approx(0.02, abs=0.003)


def test_youdens_model_flags_from_about_the_prevalence():
    """For a calibrated risk, that is where sensitivity plus specificity peaks."""
    cohort, _ = planted(8000)
    model = validate(cohort, ["youden-logistic"], CrossValidation(2, 1))["youden-logistic"]
    assert model.operating_point.threshold == pytest.approx(cohort.prevalence, abs=0.04)


@pytest.fixture(scope="module")
def eclampsia():
    return real_cohort(BIRTHS_2014, "urf_eclam")


@pytest.mark.parametrize("kind", WEIGHTED)
def test_the_weighted_models_give_calibrated_risks_of_real_eclampsia(kind, eclampsia):
    assert (len(eclampsia), eclampsia.events) == (100_000, 260)
    trains = random_test(eclampsia, 0.25, np.random.default_rng(0))
    others = eclampsia.take(~trains & eclampsia.labelled)
    risk = fit(eclampsia.take(trains), Recipe(kind)).predict(others.values).risk
    assert risk.mean() == pytest.approx(others.prevalence, rel=0.15)
    assert auroc(others.outcome, risk) > 0.5
