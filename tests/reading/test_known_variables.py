import pytest

from gravida import ReadingChoices, read_table
from gravida.reading.questions import OpenQuestion
from gravida.variables.known import MEASURES
from tests.matching.women import read_women
from tests.reading.small import table_of
from tests.shared_files import shared

BIRTHS = [MEASURES["parity"].variable("parity")]


def test_a_parity_that_is_never_zero_is_not_taken_for_previous_births():
    file = shared("data/cambridge_baby_growth.xlsx")
    table = read_table(file)
    assert table.variable("Parity").measure == ""
    with pytest.raises(OpenQuestion, match="never 0") as asked:
        read_women(table, BIRTHS)
    for answer, less in zip(asked.value.question.answers, (1, 0), strict=False):
        settled = read_table(file, choices=ReadingChoices().answer(answer))
        assert settled.variable("Parity").measure == "parity"
        assert read_women(settled, BIRTHS).values["parity"].equals(table.values["Parity"] - less)


def test_a_parity_with_zeros_explains_itself():
    assert table_of({"Parity": [*"012"] * 5}).variable("Parity").measure == "parity"


def test_hypertension_is_only_suggested_to_be_chronic():
    columns = {"Hypertension": ["yes", "no", "no"]}
    table = table_of(columns)
    assert table.variable("Hypertension").measure == ""
    confirmed = table_of(columns, ReadingChoices().answer(table.suggestions[0].answers[0]))
    assert (confirmed.variable("Hypertension").measure, confirmed.suggestions) == ("chronic_hypertension", ())


def test_a_column_that_the_user_names_as_previous_births_is_asked_about_too():
    named = ReadingChoices().with_column("total_kids", measure="parity")
    with pytest.raises(OpenQuestion, match="never 0"):
        read_women(table_of({"total_kids": [*"123"] * 5}, named), BIRTHS)
