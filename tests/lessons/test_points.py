"""Each lesson's picture shows its point, whatever the seed."""

import re
from itertools import islice

import numpy as np
import pytest
from scipy.stats import binomtest

from gravida.lessons import accuracy, cost, few_events, leakage, spreading, weights
from gravida.lessons.women import population


@pytest.fixture(scope="module", params=range(4))
def seed(request):
    return request.param


def shares(panel):
    return [bar.share for bar in panel.bars]


def women(panel):
    return [group.women for group in panel.groups]


def dots(panel):
    return {marks.key: len(marks.x) for marks in panel.marks if marks.key}


def test_flagging_nobody_beats_a_good_test_while_the_outcome_is_rare(seed):
    frames = dict(zip(accuracy.PERCENTAGES, accuracy.LESSON.frames(seed), strict=True))
    rng = np.random.default_rng(seed)
    for percentage, frame in frames.items():
        affected = rng.random(200_000) < percentage / 100
        flagged = rng.random(200_000) < np.where(affected, 0.9, 0.2)
        drawn = [(~affected).mean(), (flagged == affected).mean(), affected[flagged].mean()]
        assert shares(frame.panels[1]) == pytest.approx(drawn, abs=0.007)
        assert sum(women(frame.panels[0])) == 1000
        assert ("beats" in frame.takeaway) == (percentage < 20)
    assert women(frames[2.4].panels[0]) == [22, 2, 195, 781]
    assert "97.6%" in frames[2.4].takeaway
    assert "10.0%" in frames[2.4].takeaway


def test_a_dearer_miss_finds_more_women_and_each_threshold_suits_its_cost(seed):
    frames = cost.LESSON.frames(seed)
    found, missed, alarmed, reassured = np.transpose([women(frame.panels[0]) for frame in frames])
    assert set(found + missed + alarmed + reassured) == {1000}
    assert (np.diff(found) >= 0).all()
    assert (np.diff(alarmed) >= 0).all()
    assert found[0] <= 1
    assert missed[-1] <= 1

    points = [frame.panels[1].marks[-1] for frame in frames]
    x, y = np.transpose([(point.x[0], point.y[0]) for point in points])
    affected = found[0] + missed[0]
    assert y * affected == pytest.approx(found, abs=0.5)
    for stop, ratio in enumerate(cost.COST_RATIOS):
        costs = ratio * (1 - y) * affected + x * (1000 - affected)
        assert costs[stop] <= 1.05 * costs.min()


def test_weights_and_thresholds_flag_the_same_women_and_only_thresholds_keep_risks_true(seed):
    for frame in weights.LESSON.frames(seed):
        weighted, plain, truth = shares(frame.panels[1])
        assert plain == pytest.approx(truth, rel=0.25)
        assert weighted > 2 * truth
        flagged = dots(frame.panels[0])
        assert flagged["both"] + flagged["only one"] == weights.DRAWN
        said = int(re.search(r"(\d+)%", frame.takeaway)[1]) / 100
        assert flagged["both"] / weights.DRAWN == pytest.approx(said, abs=0.015)
    assert flagged["both"] > 10 * flagged["only one"]


def test_outcomes_reach_the_hidden_women_step_by_step_and_they_add_little(seed):
    frames = np.reshape(spreading.LESSON.frames(seed), (-1, len(spreading.STEPS)))
    for percentage, steps in zip(spreading.HIDDEN_PERCENTAGES, frames, strict=True):
        waiting = [dots(frame.panels[0])["not reached"] for frame in steps]
        assert waiting == sorted(waiting, reverse=True)
        assert (waiting[0], waiting[-1]) == (120 * percentage // 100, 0)
        with_them, without, coin = shares(steps[0].panels[1])
        assert min(with_them, without) > coin + 0.1
        assert abs(with_them - without) < 0.05
        assert ("add nothing" in steps[0].takeaway) == (with_them <= without)
    assert waiting[0] > waiting[1] > waiting[2]


def test_the_steps_end_at_the_models_own_solution(seed):
    sample = spreading.sample(population(seed).training, np.random.default_rng(seed))
    model = spreading.fit_network(sample.X, spreading.hide(sample, 80))
    last = next(islice(spreading.steps_of(model), spreading.STEPS[-1], None))
    hidden = model.labels_.sum(axis=1) == 0
    assert last[hidden] == pytest.approx(model.spreader_.spread(model.labels_)[hidden], rel=1e-3)


def test_only_the_wrong_way_finds_something_in_noise(seed):
    wrong, right, new = np.transpose([shares(frame.panels[1]) for frame in leakage.LESSON.frames(seed)])
    assert wrong[0] == right[0]
    assert (np.diff(wrong) > 0).all()
    assert wrong[-1] > 0.85
    # Three standard errors of a mean over the lesson's cohorts.
    assert np.abs(np.append(right, new) - 0.5).max() < 0.075


def test_sensitivity_swings_between_samples_and_the_interval_holds_the_truth(seed):
    frames = few_events.LESSON.frames(seed)
    found, missed = np.transpose([women(frame.panels[0]) for frame in frames])
    intervals, truth, samples, _ = frames[-1].panels[1].marks
    assert set(found + missed) == {11}
    assert samples.y == pytest.approx(found / 11)
    assert np.ptp(samples.y) > 0.35
    wilson = [binomtest(count, 11).proportion_ci(method="wilson") for count in found]
    assert intervals.y == pytest.approx(np.array(wilson))
    low, high = intervals.y.T
    assert ((low <= truth.y[0, 0]) & (truth.y[0, 0] <= high)).mean() >= 0.8
