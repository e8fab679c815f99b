import re

import numpy as np
import pandas as pd
import pytest

from gravida import Exclusion, InputError, make_cohort, read_table
from gravida.cohorts.exclusions import usual_exclusions
from gravida.reporting.cohort_tables import flow_table
from gravida.storage.saved.cohort_layout import restore_cohort, store_cohort
from tests.cli.commands import gravida
from tests.invented import planted
from tests.reading.small import table_of
from tests.shared_files import shared

WOMEN = {
    "Twins": ["Y", "N", "", "N", "N", "Y"],
    "Years": ["17", "30", "41", "", "25", "45"],
    "Clinic": ["Hull", "York", "York", "Leeds", "", "York"],
    "Booked": [f"202{year}-03-01" for year in range(6)],
    "Hb": ["<7", "12", "11", "13", "12.5", "11"],
    "Outcome": ["1", "0", "1", "", "0", "1"],
}
TWINS = Exclusion("twins", "is", "yes")


@pytest.mark.parametrize(
    ("exclusion", "rows", "unknown"),
    [
        (("Twins", "is", "Y"), [3, 4, 5, 6], 1),
        (("Twins", "is not", "no"), [3, 4, 5, 6], 1),
        (("Years", "above", "41"), [2, 3, 4, 5, 6], 1),
        (("Years", "below", "25,5"), [3, 4, 5, 7], 1),
        (("Years", "is missing"), [2, 3, 4, 6, 7], 0),
        (("Clinic", "is not", "york"), [3, 4, 6, 7], 1),
        (("Booked", "below", "2022-01-01"), [4, 5, 6, 7], 0),
    ],
)
def test_an_unknown_value_stays_and_is_counted(exclusion, rows, unknown):
    cohort = make_cohort(table_of(WOMEN), "Outcome", None, exclusions=[Exclusion(*exclusion)])
    assert list(cohort.values.index) == rows
    assert (cohort.excluded[0].women, cohort.excluded[0].unknown) == (6 - len(rows), unknown)


def test_the_flow_counts_each_woman_once_and_is_saved():
    exclusions = [TWINS, Exclusion("Years", "above", "40")]
    table = table_of(WOMEN | {"Outcome": ["1", "0", "1", "", "1", "1"]})
    cohort = make_cohort(table, "Outcome", ["Years"], exclusions=exclusions)
    flow = flow_table(cohort)
    assert list(flow["Left out"]) == ["", "2", "1", "1", ""]
    assert list(flow["Women"]) == ["6", "4", "3", "2", "2"]
    assert flow_table(restore_cohort(store_cohort(cohort))).equals(flow)


def test_excluded_women_take_their_bad_cells_and_categories_with_them():
    with pytest.raises(InputError, match="<7"):
        make_cohort(table_of(WOMEN), "Outcome", ["Hb"])
    cohort = make_cohort(table_of(WOMEN), "Outcome", ["Hb", "Clinic"], centre="Clinic", exclusions=[TWINS])
    assert cohort.variables[1].levels == ("Leeds", "York")
    assert list(cohort.take([1, 2]).centres) == ["York", "Leeds"]


@pytest.mark.parametrize(
    ("exclusion", "message"),
    [
        (("Clinic", "is", "Yrok"), '"York"'),
        (("Clinic", "above", "York"), "cannot be compared"),
        (("Years", "above", "old"), "plain number"),
        (("Years", "above", "1,234"), "plain number"),
        (("Booked", "above", "01/02/2022"), "2024-01-31"),
        (("Site", "is", "north"), "leaves no women"),
        (("Years", "over", "3"), '"above"'),
    ],
)
def test_a_bad_exclusion_names_its_remedy(exclusion, message):
    with pytest.raises(InputError, match=message):
        make_cohort(table_of(WOMEN), "Outcome", None, exclusions=[Exclusion(*exclusion)])


def test_the_usual_exclusions_of_the_birth_file_agree_with_pandas():
    file = shared("data/us_births_2022.csv.gz")
    table, births = read_table(file), pd.read_csv(file)
    usual = usual_exclusions(table)
    exclusions = [usual["No chronic hypertension"], usual["Singletons only"]]
    kept = births[(births.hbp_pre != "Y") & (births.plurality == 1)]
    assert list(make_cohort(table, "hbp_gest", None, exclusions=exclusions).values.index) == list(
        kept.index + 2
    )


def test_a_report_never_quotes_a_value_that_picks_out_one_woman(tmp_path):
    cohort, _ = planted(200)
    women = cohort.values.assign(ill=cohort.outcome, Akte=np.arange(200) * 7 + 54321)
    women.to_csv(tmp_path / "w.csv", index=False)
    options = ("--outcome", "ill", "--predictors", "a", "--model", "logistic", "--repeats", "1")
    gravida(
        "validate", tmp_path / "w.csv", *options, "--exclude", "Akte", "is", "54321", "--report", tmp_path
    )
    report = (tmp_path / "report.html").read_text("utf-8")
    words = re.sub(r"<[^>]*>", "", report)
    assert "Akte" in words
    assert "54321" not in words
