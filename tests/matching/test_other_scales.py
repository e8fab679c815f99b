"""A list under the model's own headers, whose numbers mean something else."""

import numpy as np
import pandas as pd
import pytest

from gravida import CrossValidation, ReadingChoices, make_cohort, read_table, score, validate
from gravida.reading.questions import OpenQuestion
from tests.matching.answering import first_answers


def women(count, seed):
    rng = np.random.default_rng(seed)
    columns = {
        "masa": rng.normal(68, 10, count).round(),
        "pali": rng.choice([1, 2], count),
        "Parity": rng.choice([1, 2, 3], count),
        "sFlt (ng/mL)": rng.lognormal(0.5, 0.6, count).round(2),
    }
    return pd.DataFrame(columns).assign(PE=1 * (rng.random(count) < 0.15 * columns["pali"]))


NEW = women(40, 1).drop(columns="PE")


@pytest.fixture(scope="module")
def model():
    table = read_table(women(400, 0), choices=ReadingChoices().with_column("Parity", from_one=True))
    return validate(make_cohort(table, "PE", list(NEW)), ["logistic"], CrossValidation(2, 1))["logistic"]


@pytest.mark.parametrize(
    "changed",
    [
        {"pali": NEW["pali"] - 1},
        {"pali": NEW["pali"].map({1: "no", 2: "yes"})},
        {"Parity": NEW["Parity"] - 1},
    ],
)
def test_other_codes_are_asked_about_and_then_give_her_own_risk(model, changed):
    table, asked = first_answers(NEW.assign(**changed), lambda table: score(model, table))
    assert asked == list(changed)
    assert score(model, table)["risk"].equals(score(model, NEW)["risk"])


def test_a_site_that_weighs_in_pounds_is_asked_about(model):
    with pytest.raises(OpenQuestion) as asked:
        score(model, NEW.assign(masa=NEW["masa"] * np.resize([1, 1, 2.2], len(NEW))))
    assert (asked.value.question.code, asked.value.question.column) == ("scale", "masa")


def test_units_that_cannot_be_converted_are_not_taken_for_the_same(model):
    renamed = NEW.rename(columns={"sFlt (ng/mL)": "sFlt (pmol/L)"})
    choices = ReadingChoices().with_column("sFlt (pmol/L)", stands_for="sFlt (ng/mL)")
    with pytest.raises(OpenQuestion) as asked:
        score(model, read_table(renamed, choices=choices))
    assert (asked.value.question.code, asked.value.question.column) == ("scale", "sFlt (pmol/L)")


@pytest.mark.parametrize("place", [0, 1])
def test_of_two_columns_under_one_header_she_says_which_is_the_models(model, place):
    twice = pd.concat([NEW[["masa"]] + 9, NEW][:: 1 if place else -1], axis=1).to_csv(index=False).encode()
    choices = ReadingChoices().with_column("Parity", from_one=True)
    with pytest.raises(OpenQuestion) as asked:
        score(model, read_table(twice, choices=choices))
    answered = read_table(twice, choices=choices.answer(asked.value.question.answers[place]))
    plain = score(model, read_table(NEW, choices=choices))
    assert score(model, answered)["risk"].tolist() == plain["risk"].tolist()
