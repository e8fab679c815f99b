import numpy as np
import pandas as pd
import pytest

from gravida import Exclusion, make_cohort, read_table
from gravida.validation.comparators import Comparators
from tests.invented import compare

WOMEN = 200


def compared(published, **columns):
    rng = np.random.default_rng(0)
    usual = {"Age (years)": rng.integers(20, 42, WOMEN), "BMI (kg/m²)": rng.integers(20, 40, WOMEN)}
    usual |= {"Previous births": np.arange(WOMEN) % 2, "ill": rng.random(WOMEN) < 0.3}
    table = read_table(pd.DataFrame(usual | {name: np.resize(v, WOMEN) for name, v in columns.items()}))
    return compare(table, make_cohort(table, "ill", None), Comparators((published,)))[0]


@pytest.mark.parametrize(
    ("published", "question"),
    [
        ("nice_gdm", "Previous gestational diabetes"),
        ("acog", "Previous pre-eclampsia"),
        ("competing_risks", "Previous pre-eclampsia"),
    ],
)
def test_first_pregnancies_do_not_hide_a_question_that_the_file_lacks(published, question):
    assert question in compared(published).note
    assert question not in compared(published, **{question: ["no", "no", "no", "yes"]}).note


def test_a_guideline_counts_the_factors_that_the_file_has():
    assert compared("nice_gdm").factors == (1, 5)


def test_bands_and_a_babys_weight_are_not_taken_for_her_measurements():
    plain = compared("competing_risks")
    beside = compared("competing_risks", interval=["first", "24-35", "first", "60-71"], weight=[3200, 2900])
    assert beside.held_out.risk.tolist() == plain.held_out.risk.tolist()


def test_an_unreadable_column_costs_no_woman_her_place_and_an_obstacle_is_named():
    columns = {"Time since the last pregnancy (years)": ["2", "soon"], "Number of fetuses": [1, 1, 1, 2]}
    found = compared("competing_risks", **columns)
    assert len(found.held_out.rows) == 150
    assert found.note.startswith("50 of the 200 women have no value")
    assert "single fetus" in found.note
    assert "Time from the last birth to this conception, in 100 women" in found.note


def test_a_factor_that_an_exclusion_took_away_is_named():
    women = {"Age (years)": 30, "BMI (kg/m²)": np.resize([25, 40], WOMEN), "Previous births": 0}
    women |= {"Chronic hypertension": np.resize(["no", "no", "yes"], WOMEN), "ill": np.arange(WOMEN) % 5 == 0}
    table, left_out = read_table(pd.DataFrame(women)), [Exclusion("Chronic hypertension", "is", "yes")]
    cohorts = (make_cohort(table, "ill", None, exclusions=exclusions) for exclusions in ([], left_out))
    notes = [compare(table, cohort, Comparators(("nice_preeclampsia",)))[0].note for cohort in cohorts]
    assert ["would flag for: Chronic hypertension." in note for note in notes] == [False, True]
