from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gravida import make_cohort, read_table
from gravida.reporting.distributions import distributions, distributions_html

WOMEN = pd.DataFrame(
    {
        "ill": ["yes"] * 10 + ["no"] * 40 + [None] * 5,
        "<i>dose": [3] * 5 + [None] * 5 + [1] * 30 + [2] * 10 + [1] * 5,
        "treated": ["yes"] * 20 + ["no"] * 35,
        "ward": ["north"] * 25 + ["south"] * 27 + ["east"] * 2 + ["west"],
    }
)
COHORT = make_cohort(read_table(WOMEN), "ill", ["<i>dose", "treated", "ward"])


def test_shares_are_of_each_outcome_among_the_women_with_a_value():
    dose, treated, ward = distributions(COHORT)
    assert (dose.labels, dose.medians) == (["1", "2", "3"], ("3", "1"))
    assert dose.shares.tolist() == [[0, 0, 1], [0.75, 0.25, 0]]
    assert dose.missing_by_outcome == (0.5, 0)
    assert treated.shares.tolist() == [[1], [0.25]]
    assert ward.shares.tolist() == [[1, 0, 0], [15 / 40, 25 / 40, 0]]


def test_text_stays_text_and_a_rare_level_is_not_named():
    markup = distributions_html(distributions(COHORT))
    assert [text in markup for text in ("&lt;i&gt;dose", "north", "east", "west")] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "values",
    [np.full(55, np.nan), np.full(55, 0.3), np.linspace(-1e-5, 1e-5, 55), np.append(np.arange(54), 1e12)],
)
def test_any_numbers_are_drawn_in_a_few_bins_that_hold_everyone(values):
    (dose,) = distributions(replace(COHORT.only(["<i>dose"]), values=pd.DataFrame({"<i>dose": values})))
    assert len(dose.labels) <= 20
    assert dose.shares.sum(axis=1) == pytest.approx([not np.isnan(values).all()] * 2 * np.ones(2))
    assert "nan" not in distributions_html([dose])
