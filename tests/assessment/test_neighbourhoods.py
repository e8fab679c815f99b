from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from gravida.assessment.conditions import definition_of, name_of, plainly, questions_about
from gravida.assessment.neighbourhoods import find_neighbourhoods
from gravida.models.encoding import content_order
from gravida.reading.choices import ReadingChoices
from gravida.variables.variable import Variable
from tests.invented import cohort_of, planted


def found_in(cohort, learn=True):
    return find_neighbourhoods(cohort, learn, content_order(cohort))


def test_in_noise_the_shares_differ_only_by_chance_though_the_teaching_half_clusters():
    held_out, teaching = [], []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        cohort = cohort_of(rng.normal(size=(500, 25)), rng.random(500) < 0.15)
        found = found_in(cohort)
        held_out.append(found.p_value)
        table = pd.crosstab(found.of(cohort.values)[~found.counted], cohort.outcome[~found.counted])
        teaching.append(chi2_contingency(table).pvalue)
    # Of 30 uniform values, 5 or more fall under 0.05 once in 60 times, and their mean is 0.5 ± 0.053.
    assert (np.array(held_out) < 0.05).sum() < 5
    assert np.mean(held_out) == pytest.approx(0.5, abs=0.15)
    assert np.mean(teaching) < 0.25


def test_the_shares_match_a_planted_risk():
    cohort, risk = planted(12_000, unknown=0.1)
    found = found_in(cohort)
    homes = found.of(cohort.values)
    assert found.differ
    assert {question.variable.name for one in found.each for question, _ in one.path} == {"a", "b"}
    for at, one in enumerate(found.each):
        true = risk[homes == at].mean()
        assert one.women == (homes == at).sum()
        assert abs(one.share.value - true) < 3 * np.sqrt(true * (1 - true) / one.counted)
    assert found.each[0].share.value > 10 * found.each[-1].share.value


def test_a_mothers_pregnancies_stay_in_one_half_and_count_as_one():
    once = planted(400, effect=0)[0]
    mothers = np.repeat(np.arange(400), 6)
    found = found_in(replace(once.take(mothers), mothers=mothers))
    assert (np.ptp(found.counted.reshape(400, 6).astype(int), axis=1) == 0).all()
    assert not found.differ


def test_everyone_has_one_neighbourhood_though_values_are_missing():
    cohort, _ = planted(600, gaps=0.3)
    found = found_in(cohort)
    assert sum(one.women for one in found.each) == 600
    assert min(one.women for one in found.each) >= 20


def test_a_name_says_what_the_women_share():
    age, twins = Variable("Age (years)", "number", unit="years"), Variable("Twins", "binary")
    values = pd.DataFrame({age.name: np.tile(np.arange(20.0, 40), 5), twins.name: 1.0 * (np.arange(100) < 3)})
    from_age = {question.value: question for question in questions_about(age, values)}
    (has_twins,) = questions_about(twins, values)
    path = [(from_age[25], True), (has_twins, False), (from_age[35], False), (from_age[28], True)]
    assert name_of(path) == ["Age 28 to 34"]
    assert definition_of(path) == ["Age (years) 28 to 34", "Twins: no"]
    assert name_of([(has_twins, True)]) == ["Twins: yes"]
    named = plainly(from_age[28], ReadingChoices().with_column(age.name, label="Maternal age"))
    assert definition_of([(named, True)]) == ["Maternal age (years) 28 or more"]
