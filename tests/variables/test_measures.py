"""What every measure must satisfy."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from gravida import read_table
from gravida.clinical.form import form_table, read_visit
from gravida.clinical.screening import TEMPLATE
from gravida.matching.columns import match_columns
from gravida.matching.match import field
from gravida.reading.headers import read_header
from gravida.variables.known import BOXES, MEASURES, on_form
from tests.clinical.lists import read_visits

NUMBERS = [key for key, measure in MEASURES.items() if measure.kind == "number"]


def usual(key):
    measure = MEASURES[key]
    return {"number": f"{measure.usual:g}", "binary": "yes", "date": str(date.today() - timedelta(70))}.get(
        measure.kind
    ) or measure.levels[0]


@pytest.mark.parametrize("key", MEASURES)
def test_its_names_lead_to_it_and_to_no_other(key):
    measure = MEASURES[key]
    for name in filter(None, (field(key).name, measure.header, *measure.aliases.split(","))):
        assert read_header(name, measure.unit).measure is measure, name


@pytest.mark.parametrize("key", MEASURES)
def test_it_refers_only_to_measures(key):
    measure = MEASURES[key]
    assert {*measure.sources, measure.stand_in, measure.other_form} <= {"", *MEASURES}
    assert MEASURES[measure.stand_in or key].unit == measure.unit


@pytest.mark.parametrize("key", NUMBERS)
def test_a_number_is_read_in_each_unit_and_refused_beyond_its_range(key):
    measure = MEASURES[key]
    assert measure.reason
    assert -np.inf < measure.low <= measure.usual <= measure.high < np.inf
    for unit in measure.units:
        typed = f"{measure.convert(measure.usual, measure.unit, unit):.4f} {unit}"
        assert read_visit({key: typed})[key][0] == pytest.approx(measure.usual, rel=1e-4)
    beyond = read_visits(form_table({key: f"{measure.high + 1:g} {measure.unit}"}))
    assert (beyond.is_faulty(key)[0], beyond.is_unknown(key)[0]) == (True, True)


@pytest.mark.parametrize("key", BOXES)
def test_the_form_can_ask_it(key):
    measure = MEASURES[key]
    assert not read_visit({key: usual(key)}).is_unknown(key)[0]
    assert read_visit({key: ""}).is_unknown(key)[0]
    assert BOXES[key].other_unit in ("", *measure.other_units)
    if key in on_form("history", "previous_pregnancy"):
        assert measure.kind == "binary" or key == "diabetes"


def test_the_blank_list_is_read_with_no_question():
    women = pd.DataFrame({header: [usual(key)] * 2 for header, key in TEMPLATE.items()})
    matching = match_columns(read_table(women.to_csv(index=False).encode()))
    assert {match.column: key for key, match in matching.known.items()} == TEMPLATE
    assert matching.questions == ()


@pytest.mark.parametrize("key", [key for key, measure in MEASURES.items() if measure.derivation])
def test_it_is_derived_from_all_of_its_sources_and_from_no_fewer(key):
    given = {source: usual(source) for source in MEASURES[key].sources}
    assert not read_visit(given).is_unknown(key)[0]
    for source in given:
        assert read_visit(given | {source: ""}).is_unknown(key)[0]


@pytest.mark.parametrize(
    ("answers", "key", "value"),
    [
        ({"height": 200, "weight": 100}, "bmi", 25),
        ({"height": 200, "weight": 100, "bmi": 31}, "bmi", 31),
        ({"height": 150, "weight": 100, "weight_before": 45}, "bmi_before", 20),
        ({"parity": 2, "nulliparous": "yes"}, "nulliparous", 0),
        ({"nulliparous": "no"}, "previous_pregnancy", 1),
        ({"parity": 0}, "previous_gdm", 0),
        ({"parity": 0, "previous_gdm": "yes"}, "previous_gdm", 1),
        ({"fetuses": 3, "twins": "no"}, "twins", 1),
        ({"twins": "yes"}, "fetuses", 2),
        ({"ethnicity": "mixed"}, "black", 0),
        ({"ethnicity": "south_asian"}, "high_diabetes_ethnicity", 1),
        ({"ethnicity": "white"}, "high_diabetes_ethnicity", 0),
        ({"ethnicity": "white", "high_diabetes_ethnicity": "yes"}, "high_diabetes_ethnicity", 1),
        ({"uterine_pi": "1.5 / 2.5"}, "uterine_pi", 2),
        ({"uterine_pi": "1,5 2,5"}, "uterine_pi", 2),
        ({"uterine_pi": "1,5"}, "uterine_pi", 1.5),
    ],
)
def test_derived_values(answers, key, value):
    assert read_visit(answers)[key][0] == value
