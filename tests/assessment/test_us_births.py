"""A woman from the clinic form, scored by a model of the shipped US births."""

import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gravida import EXAMPLES, CrossValidation, make_cohort, read_table, validate
from gravida.assessment.visit import assess_locally
from gravida.clinical.form import for_models, read_visit
from gravida.clinical.policy import Policy

BMI = "BMI before pregnancy (kg/m²)"
HERS = {"age": "40", "height": "160", "weight": "89.6", "parity": "1", "gestation": "12+0", "fetuses": "1"}


def logistic(cohort):
    return validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"]


@pytest.fixture(scope="module")
def births():
    example = EXAMPLES["us-births"]
    first = b"".join(gzip.decompress(example.source()).splitlines(True)[:1500])
    return logistic(replace(example, source=lambda: first).cohort())


def assessed(model, **changes):
    answers = HERS | changes
    return assess_locally(model, for_models(answers, read_visit(answers), Policy()), None).assessment


@pytest.mark.parametrize(
    ("changes", "bmi", "is_said"),
    [({}, 35, True), ({"weight_before": "76.8"}, 30, False), ({"gestation": "20+0"}, np.nan, False)],
)
def test_todays_weight_stands_in_early_in_pregnancy_and_that_is_said(births, changes, bmi, is_said):
    hers = assessed(births, **changes)
    assert hers.values[BMI].item() == pytest.approx(bmi, nan_ok=True)
    assert ("stood_in" in [note.code for note in hers.notes]) == is_said


@pytest.mark.parametrize("changes", [{"previous_gdm": "yes"}, {"hba1c": "6.8"}])
def test_it_refuses_whom_the_ready_made_model_refuses(births, changes):
    assert (assessed(births).risk > 0, assessed(births, **changes).risk) == (True, None)


def test_a_model_gets_her_mean_pressure_and_alerts_by_her_worst():
    rng = np.random.default_rng(0)
    pressures = {"SBP (mmHg)": rng.normal(125, 15, 200), "DBP (mmHg)": rng.normal(70, 6, 200)}
    women = pd.DataFrame(pressures).round().assign(ill=rng.random(200) < 0.3)
    hers = assessed(logistic(make_cohort(read_table(women), "ill", [*pressures])), systolic="162/80 110/70")
    assert (hers.values.iloc[0].tolist(), hers.alerts) == ([136, 75], ("severe_hypertension",))
