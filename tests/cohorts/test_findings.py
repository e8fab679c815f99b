import numpy as np
import pandas as pd
import pytest

from gravida import Exclusion, make_cohort, read_table, simulate
from gravida.cohorts.exclusions import usual_exclusions
from gravida.cohorts.findings import cohort_findings, exclusion_findings, table_findings
from gravida.cohorts.leaks import named_as_late
from gravida.cohorts.simulated import hypertension
from gravida.variables.variable import Variable
from tests.real_cohorts import BIRTHS_2014, BIRTHS_2022, CAMBRIDGE, OPT
from tests.shared_files import shared

WOMEN = 2000
RNG = np.random.default_rng(0)
ILL = RNG.random(WOMEN) < 0.1
NOISE, CHANCE = RNG.normal(size=WOMEN), RNG.random(WOMEN)


def codes(columns, predictors=("x",), **more):
    table = read_table(pd.DataFrame({"ill": ILL.astype(int), "x": NOISE, **columns}))
    return [f.code for f in cohort_findings(make_cohort(table, "ill", predictors, **more), table)]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (NOISE, []),
        (NOISE + 2 * ILL, []),  # an AUROC of 0.92, and an honest marker
        (NOISE - 4 * ILL, ["gives_away"]),
        ((ILL & (CHANCE < 0.2)).astype(int), ["gives_away"]),
        (np.where(ILL & (CHANCE < 0.2), "insulin", np.where(CHANCE < 0.5, "a", "b")), ["gives_away"]),
        ((~ILL & (CHANCE < 0.2)).astype(int), ["rules_out"]),
        (np.where(ILL & (CHANCE < 0.2), np.nan, NOISE), ["gaps_give_away"]),
        (np.where(np.where(ILL, 0.1, 0.8) > CHANCE, np.nan, NOISE), ["gaps_give_away", "many_gaps"]),
        (np.where(CHANCE < 0.3, np.nan, NOISE), []),
        (np.random.default_rng(1).permutation(WOMEN) + 1000, ["identifier_predictor"]),
    ],
)
def test_a_predictor_that_could_not_be_used_in_clinic(column, expected):
    assert codes({"x": column}) == expected


def test_too_few_women_for_many_predictors():
    many = {f"x{i}": np.roll(NOISE, i + 1) for i in range(20)}
    assert codes(many, list(many)) == ["few_events"]


def test_repeated_women():
    record = {"Patient ID": np.arange(WOMEN) % 1900}
    assert codes(record) == ["repeated_women"]
    assert codes(record, mother="Patient ID") == []
    assert codes({"Site ID": np.arange(WOMEN) % 300, "Surname": np.arange(WOMEN) % 900}) == []
    rich = pd.DataFrame(np.random.default_rng(2).normal(size=(WOMEN, 5)), columns=[*"xabcd"])
    rich["ill"] = ILL.astype(int)
    rich.iloc[:50] = rich.iloc[50:100].to_numpy()
    assert codes(rich) == ["repeated_women"]
    assert codes({"x": NOISE.round()}) == []


def test_aspirin():
    taken = np.where(CHANCE < 0.1, "yes", "no")
    assert codes({"Aspirin": taken}) == ["aspirin"]
    assert codes({"Arm": np.where(CHANCE < 0.5, "Aspirin 150 mg", "Placebo")}) == ["aspirin"]
    assert codes({"Aspirin": taken}, exclusions=[Exclusion("Aspirin", "is", "yes")]) == []
    assert codes({"Aspirin allergy": taken}) == []


def test_history_is_not_late():
    late = ["Birth weight (g)", "Apgar score", "GA at delivery", "modeOfDelivery", "Glucose at 28 weeks"]
    early = [
        "Previous preterm birth",
        "Maternal age at delivery",
        "Prior GDM",
        "Pre-eclampsia risk",
        "BW_prev",
    ]
    assert [name for name in late + early if named_as_late(Variable(name, "number"))] == late


def test_the_simulated_cohort_raises_no_alarm():
    table = read_table(simulate("hypertension").women)
    found = table_findings(make_cohort(table, hypertension.OUTCOME, None), table)
    assert {finding.code for finding in found} == {"few_events", "simulated"}


@pytest.mark.parametrize(
    ("source", "outcome", "late"),
    [
        (OPT, "Pre.eclamp", ["Birthweight", "Apgar5", "GA.at.outcome"]),
        (CAMBRIDGE, "Gestational diabetes?", ["Baby birth weight (kg)", "Premature birth?"]),
        (BIRTHS_2022, "hbp_gest", ["wt_delivery", "apgar5", "eclampsia"]),
        (BIRTHS_2014, "urf_eclam", ["dbwt", "combgest", "ab_nicu"]),
    ],
)
def test_real_cohorts_alarm_on_late_columns_alone(source, outcome, late):
    file, early = source
    table = read_table(shared(f"data/{file}"))
    found = {f.code for f in cohort_findings(make_cohort(table, outcome, early), table)}
    # Cambridge has no outcome for 304 of its 970 women.
    assert found - {"few_events"} == ({"many_lost"} if source == CAMBRIDGE else set())
    said = " ".join(f.message for f in table_findings(make_cohort(table, outcome, None), table))
    assert [name for name in [*early, *late] if f'"{name}"' in said] == late


def test_women_who_cannot_have_the_outcome_are_named_though_their_column_is_no_predictor():
    table = read_table(shared("data/us_births_2022.csv.gz"))
    left_out = usual_exclusions(table)["No chronic hypertension"]
    cohorts = (make_cohort(table, "hbp_gest", ["mage"], exclusions=given) for given in ([], [left_out]))
    assert [len(exclusion_findings(cohort, table)) for cohort in cohorts] == [1, 0]
