import numpy as np
import pytest

from gravida.models.splits import CrossValidation
from gravida.storage.saved.files import open_analysis, to_bytes
from gravida.validation.analysis import validate
from tests.invented import planted


def test_a_case_control_model_gives_the_populations_risks_and_keeps_them_when_saved():
    everyone, true_risk = planted(40_000, base=-4.5)
    sample = everyone.take((everyone.outcome == 1) | (np.random.default_rng(0).random(40_000) < 0.05))
    plain = validate(sample, ["logistic"], CrossValidation(repeats=1))["logistic"]
    corrected = plain.at_prevalence(everyone.prevalence)
    risk = corrected.model.predict(everyone.values).risk
    assert plain.model.predict(everyone.values).risk.mean() > 5 * true_risk.mean()
    assert np.abs(risk - true_risk).mean() < 0.15 * true_risk.mean()
    assert corrected.held_out.calibration.observed_expected == pytest.approx(1, abs=0.05)
    assert corrected.operating_point.counts == plain.operating_point.counts

    reopened = open_analysis(to_bytes(corrected)).model()
    assert (reopened.model.predict(everyone.values).risk == risk).all()
    assert reopened.at_prevalence(None).operating_point == plain.operating_point
