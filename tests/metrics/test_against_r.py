"""Reference values are R's: see tests/reference."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gravida.metrics.calibration import calibration
from gravida.metrics.confusion import count_flags
from gravida.metrics.discrimination import auroc_difference, auroc_interval, roc_curve
from gravida.metrics.estimate import Z_95

REFERENCE = Path(__file__).parents[1] / "reference"
WOMEN = pd.read_csv(REFERENCE / "predictions.csv")
EXPECTED = json.loads((REFERENCE / "predictions.expected.json").read_text())
OUTCOME = WOMEN["outcome"].to_numpy(float)


@pytest.mark.parametrize("column", ["risk_a", "risk_b"])
def test_statistics_of_one_risk(column):
    risk = WOMEN[column].to_numpy()
    area, fit = auroc_interval(OUTCOME, risk), calibration(OUTCOME, risk)
    ours = {
        "auroc": area.value,
        "auroc_low": area.low,
        "auroc_high": area.high,
        "brier": fit.brier,
        "observed_expected": fit.observed_expected,
        "calibration_intercept": fit.intercept,
        "calibration_slope": fit.slope,
        "youden_j": roc_curve(OUTCOME, risk).counts.youden_j.max(),
        **vars(count_flags(OUTCOME, risk >= EXPECTED["threshold"])),
    }
    assert ours == pytest.approx({key: EXPECTED[column][key] for key in ours}, abs=1e-6)


def test_paired_difference():
    gap = auroc_difference(OUTCOME, WOMEN["risk_a"].to_numpy(), WOMEN["risk_b"].to_numpy())
    assert gap.value / ((gap.high - gap.value) / Z_95) == pytest.approx(EXPECTED["delong_z"], abs=1e-6)


def test_repeats_of_the_same_women_do_not_narrow_the_interval():
    repeated = auroc_interval(OUTCOME, np.tile(WOMEN["risk_a"], (50, 1)))
    assert repeated.low == pytest.approx(EXPECTED["risk_a"]["auroc_low"], abs=1e-6)
