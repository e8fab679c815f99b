import json
import re
from dataclasses import asdict, replace

import numpy as np
import pytest

from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import Rule
from gravida.metrics.confusion import Confusion
from gravida.reporting.threshold.lookup import Exploration
from gravida.validation.held_out import HeldOutPredictions
from gravida.validation.screeners import Screener


def held_out(women=600, centre=-2.5):
    random = np.random.default_rng(0)
    logit = random.normal(centre, 1, women)
    outcome = (random.random(women) < 1 / (1 + np.exp(-logit))).astype(float)
    risk = 1 / (1 + np.exp(-logit - random.normal(0, 0.3, (3, women))))
    return HeldOutPredictions(np.arange(women), outcome, np.zeros(risk.shape, int), risk, risk < 0, ())


def explored(women, *others):
    return Exploration([Screener("model", "Model", "risk", women), *others])


def threshold_lookup(women):
    return explored(women).lookup


def points_of(series):
    return np.array([pair.split(",") for pair in series.points.split()], float)


def read_axis(ticks, percent):
    """The value at a position, as a reader would take it from the labels."""
    values = [float(tick.label.replace("−", "-").removesuffix("%")) for tick in ticks]
    return np.polyval(np.polyfit([tick.percent for tick in ticks], values, 1), percent)


def drawn_bars(path):
    """The left edge, the right edge and the height of each."""
    found = re.findall(r"M(\S+) [\d.]+v-?([\d.]+)H([-\d.]+)", path)
    return np.array(found, float)[:, [0, 2, 1]].T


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
        cells = (flagged & affected, ~flagged & affected, flagged & ~affected)
        assert rows.women[row] == pytest.approx([1000 * cell.mean() for cell in cells], abs=0.501)
        assert rows.markers["roc"].x[row] == pytest.approx(100 * flagged[:, ~affected].mean(), abs=0.006)
        assert rows.markers["roc"].y[row] == pytest.approx(100 * (~flagged[:, affected]).mean(), abs=0.006)


@pytest.mark.parametrize(("centre", "round_risks"), [(-2.5, {0.02, 0.05, 0.1, 0.2}), (-6, {0.001, 0.01})])
def test_the_axis_spans_the_risks_that_occur_and_stops_at_round_ones(centre, round_risks):
    lookup = threshold_lookup(held_out(20_000, centre))
    rows, missed = lookup.rows, np.array(lookup.rows.markers["roc"].y)
    assert round_risks <= set(rows.thresholds)
    assert (np.diff(rows.thresholds) > 0).all()
    assert rows.markers["roc"].x[0] > 98
    assert missed[-1] > 98
    assert ((missed > 3) & (missed < 95)).mean() > 0.5
    # A thumb is drawn within half a step of the hand that holds it.
    assert rows.stops == list(range(len(missed)))
    assert rows.at == pytest.approx(np.linspace(0, 100, len(missed)), abs=50 / (len(missed) - 1) + 0.01)
    assert len(lookup.ticks) >= 4
    for tick in lookup.ticks:
        assert rows.texts["risk"][rows.at.index(tick.percent)] == tick.label


def test_the_bars_beyond_the_cut_are_the_women_flagged():
    women = held_out(5000)
    lookup = threshold_lookup(women)
    for path, outcome in ((lookup.bars.affected, 1), (lookup.bars.unaffected, 0)):
        left, right, height = drawn_bars(path)
        for at, threshold in zip(lookup.rows.at, lookup.rows.thresholds, strict=True):
            coloured = ((right - at) / (right - left)).clip(0, 1) @ height / height.sum()
            assert coloured == pytest.approx(
                (women.risk[:, women.outcome == outcome] >= threshold).mean(), abs=0.015
            )


@pytest.mark.parametrize("risk", [0.0, 0.08, 0.9999, 1.0])
def test_one_risk_for_everyone_still_gives_an_axis(risk):
    women = held_out()
    rows = threshold_lookup(replace(women, risk=np.full_like(women.risk, risk))).rows
    assert (np.diff([0, *rows.thresholds, 1]) > 0).all()


def test_a_threshold_beyond_the_axis_keeps_its_own_figures_and_says_so():
    exploration = explored(held_out())
    row = exploration.chosen_row(OperatingPoint(Rule("risk", 0.95), 0.95, Confusion(0.0, 0.0, 40.0, 560.0)))
    assert (row.thresholds, row.texts["risk"], row.women) == ([0.95], ["95%"], [[0, 67, 0]])
    assert 100 < row.at[0] < 103
    assert row.texts["beyond"] != [""]
    assert set(exploration.lookup.rows.texts["beyond"]) == {""}


def test_the_curve_rises_from_corner_to_corner():
    points = points_of(threshold_lookup(held_out()).charts["roc"].series[0])
    assert points[[0, -1]].tolist() == [[0, 100], [100, 0]]
    assert (np.diff(points, axis=0) * [1, -1] >= 0).all()


def test_a_large_cohort_sends_little_more_than_a_small_one():
    small, large = (
        len(json.dumps(asdict(threshold_lookup(held_out(n))), allow_nan=False)) for n in (600, 60_000)
    )
    assert large < 1.25 * small


def test_a_rule_shows_its_own_counts_and_says_so():
    point = OperatingPoint(Rule("youden"), 0.0437, Confusion(30.0, 100.0, 10.0, 460.0))
    row = explored(held_out()).chosen_row(point)
    assert (row.texts["sensitivity"], row.texts["shift"]) == (["75.0%"], ["+45.63%"])
    assert row.captions["basis"].count("cross-fitted")
    assert threshold_lookup(held_out()).rows.captions["basis"].count("apparent")


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_curves_points_and_words_agree_with_the_axes_and_the_definitions(prevalence):
    women = replace(held_out(), prevalence=prevalence)
    lookup, affected = threshold_lookup(women), women.outcome == 1
    row, share = lookup.rows.thresholds.index(0.05), prevalence or affected.mean()
    flagged = women.risk >= 0.05
    found, alarms = (
        1000 * share * flagged[:, affected].mean(),
        1000 * (1 - share) * flagged[:, ~affected].mean(),
    )
    expected = {"decision": found - alarms / 19, "cost": alarms + 19 * (1000 * share - found)}
    for name, value in expected.items():
        chart, marker = lookup.charts[name], lookup.rows.markers[name]
        if not marker.outside[row]:
            assert read_axis(chart.y_ticks, 100 - marker.y[row]) == pytest.approx(value, abs=0.1)
        assert read_axis(chart.x_ticks, marker.x[row]) == pytest.approx(5, abs=0.01)
        far = OperatingPoint(Rule("risk", 0.9), 0.9, Confusion(0.0, 0.0, 40.0, 560.0))
        assert explored(women).chosen_row(far).markers[name].outside == [True]
        on_curve = np.interp(marker.x[row], *points_of(chart.series[0]).T)
        assert read_axis(chart.y_ticks, 100 - on_curve) == pytest.approx(value, rel=0.03)
    texts = {name: column[row].replace("−", "-") for name, column in lookup.rows.texts.items()}
    assert texts["net-benefit"] == f"{expected['decision']:.1f}"
    assert texts["ppv"] == f"{found / (found + alarms):.1%}"
    assert texts["flagged-per-1000"] == f"{found + alarms:.0f}"
    assert texts["tp"] == f"{flagged[:, affected].sum() / 3:.0f}"


@pytest.mark.parametrize("prevalence", [None, 0.01])
def test_a_guideline_is_a_point_and_a_rule_flags_as_many_in_the_population(prevalence):
    women = replace(held_out(4000, centre=0), prevalence=prevalence)
    flags = 1.0 * (np.arange(4000) % 5 == 0)[None]
    rule = Screener("rule", "Rule", "rule", replace(women, risk=flags))
    silent = Screener("silent", "Silent", "rule", replace(women, risk=0 * flags))
    exploration = explored(women, rule, silent)
    (matched,) = (setting for setting in exploration.settings(Rule()) if "share" in setting.request)
    matching = Rule("flagged-share", matched.request["share"])
    assert [setting.label for setting in exploration.settings(matching) if setting.active] == [matched.label]
    flagged = women.risk >= matching.threshold(women.curve)
    share = prevalence or women.outcome.mean()
    weights = np.where(
        women.outcome == 1, share / women.outcome.sum(), (1 - share) / (1 - women.outcome).sum()
    )
    assert flagged.mean(axis=0) @ weights == pytest.approx(flags[0] @ weights, abs=0.002)
    point = exploration.lookup.charts["roc"].series[1]
    assert point.shape
    assert points_of(point)[0] == pytest.approx([20, 80], abs=2)


@pytest.mark.parametrize("threshold", [0.0, 1.0, np.nextafter(1, 2)])
def test_own_risks_of_0_and_1_leave_every_figure_finite(threshold):
    risk = np.array([[0, 0.2, 0.2, 1]])
    exploration = explored(
        HeldOutPredictions(np.arange(4), np.array([0.0, 0, 1, 1]), 0 * risk, risk, risk < 0, ())
    )
    row = exploration.chosen_row(
        OperatingPoint(Rule("sensitivity"), threshold, Confusion(2.0, 2.0, 0.0, 0.0))
    )
    sent = json.dumps([asdict(row), asdict(exploration.lookup)], allow_nan=False)
    assert "nan" not in sent
    assert "inf" not in sent
