import json
from dataclasses import asdict

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score, matthews_corrcoef

from gravida.reporting.style import line, places
from gravida.reporting.threshold.shift_lookup import shift_lookup
from gravida.studies.study import RawOutputs


def test_every_shift_from_minus_20_to_25_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    output = rng.random(200)
    raw = RawOutputs(1.0 * (rng.random(200) < output), output)
    texts = shift_lookup(raw).rows.texts
    assert [texts["shift"][stop] for stop in (0, 20, -1)] == ["−20%", "0%", "+25%"]
    for row, shift in enumerate(range(-20, 26)):
        flagged = output > 0.5 - shift / 100
        table = [int(texts[cell][row]) for cell in ("tn", "fp", "fn", "tp")]
        assert table == confusion_matrix(raw.outcome, flagged).ravel().tolist()
        assert float(texts["f1"][row]) == pytest.approx(f1_score(raw.outcome, flagged), abs=0.0051)
        assert float(texts["mcc"][row]) == pytest.approx(matthews_corrcoef(raw.outcome, flagged), abs=0.0051)


def test_a_network_that_flags_nobody_has_no_correlation():
    lookup = shift_lookup(RawOutputs(np.array([0.0, 1]), np.array([0.1, 0.2])))
    assert set(lookup.rows.texts["mcc"]) == {"–"}
    assert "NaN" not in json.dumps(asdict(lookup))


def test_the_curve_has_the_colour_of_its_own_model():
    curve = shift_lookup(RawOutputs(np.array([0.0, 1]), np.array([0.1, 0.2]))).charts["roc"].series[0]
    assert curve.color == line(places(["focused-network"])[0])["color"]
