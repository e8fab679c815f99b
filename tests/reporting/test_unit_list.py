import numpy as np
import pandas as pd
import pytest

from gravida import read_table
from gravida.clinical.policy import Policy
from gravida.matching.columns import match_columns
from gravida.reading.questions import OpenQuestion
from gravida.reporting.clinic.list_wording import scored_list, screened_list, unit_headers, unit_list
from gravida.storage.ready.examples import ready_example

POLICY = Policy("acog")
LIST = (
    "Age (years),BMI (kg/m²),Black,Chronic hypertension,Diabetes,Smoker,Previous pregnancy,BP (mmHg),{}\n"
    "24,22,no,no,no,no,yes,110/70,62\n"
    "38,41,yes,yes,no,no,no,170/112,110\n"
    "30,,,,,,,120/70,70\n"
)


@pytest.fixture(scope="module")
def model():
    return ready_example("opt-trial").fitted().chosen


def test_a_units_list_has_all_that_the_guidelines_and_its_model_each_give(model):
    table = read_table(LIST.format("Weight (kg)").encode(), "list.csv")
    matching = match_columns(table, model.model.cohort)
    both, alone = unit_list(model, 3, matching, POLICY), scored_list(model, matching, POLICY)
    guidelines = screened_list(match_columns(table), POLICY).everyone
    assert both.everyone[guidelines.columns[:-1]].equals(guidelines.iloc[:, :-1])
    (risks,) = [risks for header, risks in both.typed.items() if "version 3" in header]
    np.testing.assert_array_equal(risks, *alone.typed.values())
    assert np.isnan(risks).tolist() == [False, False, True]
    for note, *parts in zip(both.everyone["Note"], guidelines["Note"], alone.everyone["Note"], strict=True):
        assert all(part in note for part in parts)
    assert POLICY.version in both.stamp
    assert "version 3" in both.stamp


def test_a_doubt_that_matters_only_to_the_guidelines_is_still_asked_about(model):
    matching = match_columns(read_table(LIST.format("Weight").encode(), "list.csv"), model.model.cohort)
    assert matching.questions == ()
    with pytest.raises(OpenQuestion):
        unit_list(model, 3, matching, POLICY)


def test_the_blank_list_has_a_column_for_all_that_the_model_needs():
    cohort = ready_example("us-births").cohort
    headers = unit_headers(cohort)
    table = read_table(pd.DataFrame({"id": ["a"]}, columns=["id", *headers]))
    assert all(match.column or match.follows_from for match in match_columns(table, cohort).own.values())
