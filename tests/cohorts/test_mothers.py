"""Repeated women are found from the values, and women who are merely alike are left alone."""

import numpy as np
import pandas as pd
import pytest

from gravida import EXAMPLES, CrossValidation, Exclusion, make_cohort, read_table, simulate
from gravida.cohorts.mothers.grouping import found_mothers
from gravida.study_names import STUDY_NAMES
from tests.shared_files import shared

REAL = (
    *("opt_trial.csv", "cambridge_baby_growth.xlsx", "visceral_fat_study.csv", "lupus_gse108497.csv"),
    *("us_births_2014.csv.gz", "us_births_2022.csv.gz", "us_births_2024.csv.gz"),
    *("us_first_births_2022.csv.gz", "brfss2015_5050.csv.zip"),
)


def visits(women=150, each=4, seed=0):
    """Shuffled, and indexed by the true woman. Her age and height repeat, and her weight drifts."""
    rng = np.random.default_rng(seed)
    means, spreads = [30, 164, 70], [5.5, 6.5, 13]
    frame = pd.DataFrame(rng.normal(means, spreads, (women, 3)).round(), columns=["Wiek", "Wzrost", "Waga"])
    frame = frame.assign(PE=1 * (rng.random(women) < 0.25)).loc[np.repeat(np.arange(women), each)]
    frame["Waga"] += rng.normal(0, 1.5, len(frame)).round(1)
    return frame.sample(frac=1, random_state=seed)


def cohort_of(frame, **more):
    return make_cohort(read_table(frame.reset_index(drop=True)), "PE", ["Waga"], **more)


def found(table):
    return found_mothers(table, table.values[[]], np.zeros(len(table))).codes


def together(codes, women):
    return (pd.Series(codes).groupby(np.asarray(women)).nunique() == 1).all()


@pytest.mark.parametrize(
    "written",
    [
        "K-{}".format,
        lambda woman: 7 * woman + 11,
        lambda woman: "Anna " + "".join(chr(97 + int(digit)) for digit in str(woman)),
    ],
)
def test_an_identifier_under_any_header(written):
    frame = visits(600, np.arange(600) % 3 + 1)
    cohort = cohort_of(frame.assign(编号=frame.index.map(written)))
    assert cohort.distinct_mothers == 600
    assert together(cohort.mothers, frame.index)


def test_a_stand_in_for_an_unknown_identifier_joins_nobody():
    frame = pd.concat([visits(), visits(80, 1, seed=1).set_axis([-1] * 80)])
    assert cohort_of(frame.assign(Kod=frame.index + 1)).distinct_mothers == 150 + 80


@pytest.mark.parametrize(("women", "each"), [(30, 4), (70, 2), (300, 4), (100, 11)])
def test_visits_with_no_identifier(women, each):
    frame = visits(women, each)
    cohort = cohort_of(frame.assign(BMI=frame["Waga"] / (frame["Wzrost"] / 100) ** 2))
    assert together(cohort.mothers, frame.index)
    assert cohort.distinct_mothers > 0.7 * women


def test_a_birthday_between_visits_parts_nobody():
    frame = visits()
    frame["Wiek"] += np.random.default_rng(1).random(len(frame)) < 0.15
    assert together(cohort_of(frame).mothers, frame.index)


def test_the_order_of_the_rows_changes_no_fold():
    frame = visits()
    forwards, backwards = (CrossValidation().assign(cohort_of(f), 0) for f in (frame, frame[::-1]))
    assert (forwards == backwards[:, ::-1]).all()


def test_women_whose_other_rows_are_excluded_do_not_repeat():
    frame = visits()
    frame["Visit"] = frame.groupby(level=0).cumcount() + 1
    first_only = [Exclusion("Visit", "above", "1")]
    assert cohort_of(frame.assign(Kod=frame.index), exclusions=first_only).mothers is None


@pytest.mark.parametrize("copied", [823, 3])
def test_the_opt_trial_pasted_again(copied):
    trial = pd.read_csv(shared("data/opt_trial.csv"))
    pasted = pd.concat([trial, trial[:copied]])
    codes = found(read_table(pasted.assign(PID=range(len(pasted))).reset_index(drop=True)))
    assert len(set(codes)) == 823
    assert together(codes, pasted.index)


def test_a_file_of_few_columns_pasted_twice():
    once = visits(500, 1)[["Wiek", "PE"]]
    assert set(np.bincount(found(read_table(pd.concat([once, once], ignore_index=True))))) == {2}


@pytest.mark.parametrize("women", [100, 400, 3000])
def test_what_different_women_share_makes_no_mother(women):
    rng, frame = np.random.default_rng(women), visits(women, 1)
    midwife, by_hand = rng.integers(women // 6, size=women), rng.random(women) < 0.5
    booked = pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(700, size=women), "D")
    pressures = rng.multivariate_normal([115, 70], [[144, 80], [80, 100]], women).T
    systolic, diastolic = np.where(by_hand, pressures.round(-1), pressures.round())
    frame = frame.assign(
        Midwife=[f"MW{number:03}" for number in midwife],
        Ward=midwife // 3,
        Booked=booked,
        Month=booked.month,
        BMI=frame["Waga"] / (frame["Wzrost"] / 100) ** 2,
        Systolic=systolic,
        Diastolic=diastolic,
        Platelets=rng.normal(250, 60, women).round(),
    )
    assert cohort_of(frame).mothers is None


@pytest.mark.parametrize("file", REAL)
def test_no_public_cohort_repeats_its_women(file):
    assert found(read_table(shared(f"data/{file}"))) is None


def test_no_example_or_simulated_cohort_repeats_its_women():
    tables = [e.table() for e in EXAMPLES.values()] + [read_table(simulate(n).women) for n in STUDY_NAMES]
    assert [table.name for table in tables if found(table) is not None] == []


def test_a_row_whose_identifier_was_left_blank_stays_with_her_others():
    frame = visits()
    written = np.where(np.arange(len(frame)) % 3, frame.index.map("K-{}".format), "")
    cohort = cohort_of(frame.assign(Kod=written))
    assert together(cohort.mothers, frame.index)
    assert cohort.distinct_mothers > 130


@pytest.mark.parametrize("repeated", [True, False])
def test_an_identifier_beside_a_questionnaire_with_no_measurement(repeated):
    """Otherwise the same numbers are those of midwives, with three women each."""
    rng, women = np.random.default_rng(0), np.repeat(np.arange(200), 3)
    answers = (
        pd.DataFrame(rng.integers(1, 6, (600, 10))).add_prefix("F").iloc[women if repeated else slice(None)]
    )
    codes = found(
        read_table(answers.reset_index(drop=True).assign(Besuch=[1, 2, 3] * 200, Kod=3 * women + 101))
    )
    assert (len(set(codes)) == 200 and together(codes, women)) if repeated else codes is None


@pytest.mark.parametrize("repeated", [0, 15])
def test_a_few_repeated_women_are_found_without_an_identifier(repeated):
    rng = np.random.default_rng(0)
    values = rng.normal((30, 164, 70, 115), (5, 7, 12, 10), (400 - repeated, 4))
    frame = pd.DataFrame(values, columns=list("abcd")).round({"a": 0, "b": 0, "c": 1, "d": 0})
    frame = pd.concat([frame, frame[:repeated]], ignore_index=True).assign(y=rng.random(400) < 0.3)
    assert make_cohort(read_table(frame), "y", list("abcd")).distinct_mothers == 400 - repeated
