import numpy as np
import pandas as pd
import pytest

from gravida import make_cohort, read_table
from gravida.cohorts.baseline import compare_groups
from gravida.reporting import cohort_tables as tables
from gravida.variables.variable import Variable
from tests.invented import cohort_of
from tests.real_cohorts import OPT, real_cohort

SLEEP = (
    [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0],
    [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
)


@pytest.mark.parametrize(
    ("kind", "first", "second", "test", "p"),
    [
        ("number", *SLEEP, "Welch", 0.07939),  # R's t.test on Student's sleep data
        ("number", [1, 2, 3], [4, 5, 6], "Mann-Whitney", 2 / 20),
        ("binary", [1, 1, 1, 0], [1, 0, 0, 0], "Fisher", 34 / 70),  # the lady tasting tea
        ("binary", [1] * 30 + [0] * 20, [1] * 20 + [0] * 30, "Chi-square", 0.0455),  # chi-square is 4
        ("category", [*"aabb"], [*"cccc"], "Fisher (Monte Carlo)", 2 / 70),
    ],
)
def test_each_variable_gets_the_test_that_fits(kind, first, second, test, p):
    difference = compare_groups(Variable("x", kind), pd.Series(first), pd.Series(second))
    assert difference.test == test
    assert difference.p == pytest.approx(p, abs=0.005 if "Monte" in test else 1e-5)


def test_the_tables_of_the_opt_trial():
    cohort = real_cohort(OPT, "Pre.eclamp")
    baseline = tables.baseline_table(cohort).set_index("Variable")
    assert baseline.loc["Hypertension, n (%)", "Affected (n = 52)"] == "6 (11.5%)"
    assert list(tables.follow_up_table(cohort))[1:3] == ["Followed (n = 795)", "Lost (n = 28)"]
    assert list(tables.flow_table(cohort)["Women"]) == ["823", "795", "795"]
    assert "7 parameters" in tables.describe_sample_size(cohort)


def test_patterns_of_gaps_add_up_to_the_women():
    gaps = {f"x{i}": np.where(np.arange(64) >> i & 1, np.nan, 1.0) for i in range(4)}
    patterns = tables.gap_table(cohort_of(gaps, np.arange(64) % 3 == 0))
    assert list(patterns["Women"]) == ["4"] * 10 + ["24"]


def test_one_lost_woman_is_not_described():
    cohort = cohort_of({"x": np.arange(20.0)}, [np.nan, *[0, 1] * 9, 0])
    assert list(tables.follow_up_table(cohort)["Lost (n = 1)"]) == ["–"]
    assert tables.follow_up_table(cohort.take(cohort.labelled)).empty


def test_bands_stand_in_order_and_equal_quartiles_show_their_means():
    women = {"band": ["12-17", "4-11"] * 50, "twins": [1] * 90 + [2] * 10, "ill": [0] * 50 + [1] * 50}
    table = tables.baseline_table(make_cohort(read_table(pd.DataFrame(women)), "ill", ["band", "twins"]))
    assert [label.strip() for label in table["Variable"][1:3]] == ["4-11", "12-17"]
    assert table.iloc[3, 1:4].tolist() == ["1 (1 to 1); 1.10", "1 (1 to 1); 1.00", "1 (1 to 1); 1.20"]
