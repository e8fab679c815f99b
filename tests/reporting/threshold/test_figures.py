from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gravida.reporting.threshold.curves import NET_BENEFIT, curves
from gravida.reporting.threshold.figures import cost_figure, decision_figure, decision_table
from gravida.validation.held_out import HeldOutPredictions
from gravida.validation.screeners import Screener

# From `dca` in dcurves 1.1.7, on the reference predictions, with `prevalence` unset and at 0.02.
# It needs pandas 2, so it cannot be installed beside Gravida.
THRESHOLDS = np.array([0.01, 0.05, 0.1, 0.3])
DCURVES = {
    None: {
        "risk_a": [0.0521279461, 0.028245614, 0.0151851852, 0.0008571429],
        "risk_b": [0.0511784512, 0.0280350877, 0.0093333333, 0.0025714286],
        "rule": [0.0269090909, 0.0195087719, 0.0093333333, -0.0459047619],
        "Flag all": [0.0511784512, 0.0112280702, -0.0437037037, -0.3419047619],
        "Flag none": [0, 0, 0, 0],
    },
    0.02: {
        "risk_a": [0.0115673602, -0.0043096905, -0.0098478211, -0.0090964678],
        "risk_b": [0.0101010101, -0.0073838223, -0.0107197841, -0.001598983],
        "rule": [0.0076168828, -0.0001038191, -0.0107197841, -0.0683493086],
        "Flag all": [0.0101010101, -0.0315789474, -0.0888888889, -0.4],
        "Flag none": [0, 0, 0, 0],
    },
}


def screener(label, scale, outcome, scores):
    scores = np.array([scores], float)
    rows = np.arange(scores.size)
    held_out = HeldOutPredictions(rows, np.array(outcome, float), 0 * rows[None], scores, scores < 0, ())
    return Screener(label, label, scale, held_out)


EXTREME = screener("<b>own</b>", "risk", [0, 0, 1, 1], [0, 0.2, 0.2, 1])


@pytest.mark.parametrize("prevalence", DCURVES)
def test_net_benefit_agrees_with_dcurves_and_a_marker_has_none(prevalence):
    women = pd.read_csv(Path(__file__).parents[2] / "reference/predictions.csv")
    scores = [
        ("risk_a", "risk", women.risk_a),
        ("risk_b", "risk", women.risk_b),
        ("marker", "marker", women.risk_b),
        ("rule", "rule", women.risk_b >= 0.1),
    ]
    screeners = [screener(*names, women.outcome, values).weighted_to(prevalence) for *names, values in scores]
    ours = {curve.label: curve.values / 1000 for curve in curves(NET_BENEFIT, screeners, THRESHOLDS)}
    assert ours == {label: pytest.approx(values, abs=1e-9) for label, values in DCURVES[prevalence].items()}


@pytest.mark.parametrize(("draw", "at_a_fifth"), [(decision_figure, 437.5), (cost_figure, 250)])
def test_risks_of_0_and_1_give_finite_curves(draw, at_a_fifth):
    chart = draw([EXTREME], 0.2, True)
    assert [trace.name for trace in chart.data] == ["&lt;b&gt;own&lt;/b&gt;", "Flag all", "Flag none"]
    assert all(np.isfinite(trace.y).all() for trace in chart.data)
    assert np.interp(20, chart.data[0].x, chart.data[0].y) == pytest.approx(at_a_fifth)
    assert {note.text for note in chart.layout.annotations} == {"Simulated data", "Threshold 20.0%"}


def test_a_rare_outcome_is_zoomed_to_but_never_past_the_threshold():
    rare = [screener("rare", "risk", [1] + [0] * 99, np.linspace(0.02, 0, 100))]
    assert decision_figure(rare, None, False).layout.xaxis.range == (0, 5)
    assert decision_figure(rare, 0.12, False).layout.xaxis.range == (0, 15)


def test_the_table_says_when_a_comparator_is_of_fewer_women():
    table = decision_table([EXTREME, screener("Rule", "rule", [0, 1, 1], [0, 0, 1])])
    assert table.iloc[1, 0] == "Rule (in 3 women)"
    assert table["20%"].tolist() == ["437.5", "333.3", "375.0", "0.0"]
