import json
from dataclasses import asdict

import numpy as np
import pytest

from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import Rule
from gravida.metrics.confusion import Confusion
from gravida.reporting.threshold_lookup import chosen_row, threshold_lookup
from gravida.validation.held_out import HeldOutPredictions


def held_out(women=600, centre=-2.5):
    random = np.random.default_rng(0)
    logit = random.normal(centre, 1, women)
    outcome = (random.random(women) < 1 / (1 + np.exp(-logit))).astype(float)
    risk = 1 / (1 + np.exp(-logit - random.normal(0, 0.3, (3, women))))
    return HeldOutPredictions(np.arange(women), outcome, np.zeros(risk.shape, int), risk, risk < 0, ())


def stops(lookup, slider):
    return np.array(lookup.rows.thresholds)[lookup.sliders[slider].rows]


def test_every_row_equals_a_direct_count_and_adds_up():
    women = held_out()
    rows, affected = threshold_lookup(women).rows, women.outcome == 1
    for row, threshold in enumerate(rows.thresholds):
        flagged = women.risk >= threshold
        count = {
            name: int(rows.texts[name][row]) for name in ("tp", "fp", "fn", "tn", "flagged", "unflagged")
        }
        assert count["tp"] == round(flagged[:, affected].sum() / 3)
        assert count["fp"] == round(flagged[:, ~affected].sum() / 3)
        assert count["tp"] + count["fn"] == affected.sum() == int(rows.captions["affected"])
        assert count["fp"] + count["tn"] == (~affected).sum() == int(rows.captions["unaffected"])
        assert count["flagged"] == count["tp"] + count["fp"] == 600 - count["unflagged"]
        assert rows.markers["roc"].x[row] == pytest.approx(100 * flagged[:, ~affected].mean(), abs=0.006)
        assert rows.markers["roc"].y[row] == pytest.approx(100 * (~flagged[:, affected]).mean(), abs=0.006)


def test_round_values_are_stops_and_low_risks_have_room():
    lookup = threshold_lookup(held_out())
    assert {0.9, 0.5, 0.1, 0.01, 0.001} <= set(stops(lookup, "shift"))
    assert {1 / 2, 1 / 11, 1 / 101, 1 / 1001} <= set(stops(lookup, "cost-ratio"))
    for slider in lookup.sliders:
        assert (np.diff(stops(lookup, slider)) < 0).all()
        assert (stops(lookup, slider) <= 0.1).mean() > 0.5


def test_the_sliders_reach_lower_for_a_very_rare_outcome():
    assert stops(threshold_lookup(held_out(5000, centre=-6)), "shift").min() == 0.0001


def test_a_thumb_stays_on_its_own_stop_and_ticks_name_theirs():
    lookup = threshold_lookup(held_out())
    for name, slider in lookup.sliders.items():
        assert [lookup.rows.thumbs[name][row] for row in slider.rows] == list(range(len(slider.rows)))
        for tick in slider.ticks:
            row = slider.rows[round(tick.percent / 100 * (len(slider.rows) - 1))]
            assert lookup.rows.texts[name][row] == tick.label


def test_the_curve_rises_from_corner_to_corner():
    points = np.array(
        [pair.split(",") for pair in threshold_lookup(held_out()).charts["roc"].curve.split()], float
    )
    assert points[[0, -1]].tolist() == [[0, 100], [100, 0]]
    assert (np.diff(points, axis=0) * [1, -1] >= 0).all()


def test_a_large_cohort_sends_little_more_than_a_small_one():
    small, large = (
        len(json.dumps(asdict(threshold_lookup(held_out(n))), allow_nan=False)) for n in (600, 60_000)
    )
    assert large < 1.25 * small


def test_a_preset_shows_its_own_counts_and_says_so():
    point = OperatingPoint(Rule("youden"), 0.0437, Confusion(30.0, 100.0, 10.0, 460.0))
    row = chosen_row(held_out(), point)
    assert (row.texts["sensitivity"], row.texts["shift"]) == (["75.0%"], ["+45.63%"])
    assert row.captions["basis"].startswith("Cross-fitted")
    assert threshold_lookup(held_out()).rows.captions["basis"].startswith("Apparent")
