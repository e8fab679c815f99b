import io
import json

import numpy as np
import pandas as pd
import pytest

from gravida.cohorts.building import make_cohort
from gravida.errors import InputError
from gravida.reading.choices import ReadingChoices
from gravida.reading.table import read_table
from gravida.variables.variable import Variable
from tests.cli.commands import gravida
from tests.matching.women import read_women

CHOICES = ReadingChoices().with_sum("Illness", ["cold", "Fever"])
FILE = "Cold,Fever,Site,Weight (kg),Defect\nyes,2,a,60,1\nno,0,b,70,0\n,1,a,65,0\nyes,0,b,80,0\n"


def read(text, choices=CHOICES):
    return read_table(text.encode(), choices=choices)


def listed(text, choices=CHOICES):
    return read_women(read(text, choices), [Variable("Illness", "number")])


def test_yes_counts_one_and_a_gap_leaves_a_gap():
    cohort = make_cohort(read(FILE), "Defect", ["Illness"])
    assert cohort.values["Illness"].tolist() == pytest.approx([3, 0, np.nan, 1], nan_ok=True)


def test_sums_are_saved_and_can_be_taken_away():
    assert ReadingChoices.from_json(json.loads(json.dumps(CHOICES.to_json()))) == CHOICES
    assert CHOICES.with_sum("illness", []) == ReadingChoices()
    with pytest.raises(InputError, match="damaged"):
        ReadingChoices.from_json({"sums": {"Illness": "Cold"}})


@pytest.mark.parametrize(
    ("name", "items", "message"),
    [
        ("Illness", ["Cold"], "two or more"),
        ("Illness", ["Cold", "COLD"], "twice"),
        ("Site", ["Cold", "Fever"], "already has"),
        ("Illness", ["Cold", "Rash"], 'no column "Rash"'),
        ("Illness", ["Cold", "Site"], "neither numbers"),
        ("Illness", ["Cold", "Weight (kg)"], "is a measurement"),
    ],
)
def test_a_sum_that_cannot_be_made_says_why(name, items, message):
    with pytest.raises(InputError, match=message):
        make_cohort(read(FILE, ReadingChoices().with_sum(name, items)), "Defect", [name])


def test_a_doubtful_item_blocks_its_sum():
    with pytest.raises(InputError, match="often"):
        make_cohort(read(FILE + "no,often,a,60,0\n"), "Defect", ["Illness"])


def test_in_a_new_list_a_bad_item_stops_that_woman_alone():
    women = listed("Fever,Cold\n2,yes\noften,no\n1,no\n", CHOICES.with_column("Fever", stray_text="missing"))
    assert women.usable.tolist() == [True, False, True]
    assert women.values["Illness"][women.usable].tolist() == [3, 1]
    assert 'in "Fever"' in women.problems[1]


def test_a_new_list_needs_the_total_or_all_its_items():
    assert listed("Illness,Site\n4,a\n0,b\n").values["Illness"].tolist() == [4, 0]
    with pytest.raises(InputError, match="Fever"):
        listed("Cold,Site\nyes,a\nno,b\n")


def test_a_saved_analysis_adds_up_a_new_list_the_same_way(tmp_path):
    rng = np.random.default_rng(0)
    cold, fever = rng.integers(2, size=300), rng.integers(3, size=300)
    women = pd.DataFrame({"Cold": cold, "Fever": fever, "Defect": rng.random(300) < (1 + cold + fever) / 8})
    file, saved, items, totals = (tmp_path / name for name in ("a.csv", "a.gravida", "b.csv", "c.csv"))
    women.to_csv(file, index=False)
    items.write_text("Fever,Cold\n0,no\n2,yes\n1,no\n")
    totals.write_text("Illness,Site\n0,a\n3,a\n1,b\n")
    options = ["--outcome", "Defect", "--predictors", "Illness", "--model", "logistic", "--save", saved]
    assert gravida("validate", file, *options, "--sum", "Illness", "Cold", "Fever").code == 0
    summed, given = (pd.read_csv(io.StringIO(gravida("score", saved, f).out)).risk for f in (items, totals))
    assert summed.tolist() == given.tolist()
    assert summed[0] < summed[2] < summed[1]
    assert gravida("inspect", file, "--sum", "Illness", "Cold", "Fevr").code == 2
