from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.api import Logit, add_constant

from gravida.cohorts.building import make_cohort
from gravida.cohorts.columns import Exclusion
from gravida.cohorts.examples import EXAMPLES
from gravida.errors import InputError
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import OpenQuestion
from gravida.reading.table import read_table
from gravida.reporting.models.evaluation_tables import external_table
from gravida.reporting.models.model_wording import describe_external
from gravida.validation.analysis import validate
from gravida.validation.external import recalibrate
from gravida.validation.findings import external_findings
from gravida.validation.held_out_importance import held_out_importance
from gravida.validation.screeners import model_screener
from gravida.validation.second_cohort import second_cohort
from gravida.validation.subgroups import subgroups
from tests.invented import planted, validate_externally


def women(count, seed, **truth):
    cohort, risk = planted(count, seed, **truth)
    return cohort.values.assign(outcome=cohort.outcome), risk


def table_of(frame):
    return read_table(frame.to_csv(index=False).encode(), "second.csv")


def fitted(**options):
    cohort = make_cohort(table_of(women(1500, 0)[0]), "outcome", ["a", "b", "c"], **options)
    return validate(cohort, ["logistic"], CrossValidation(3, 1))["logistic"]


@pytest.fixture(scope="module")
def model():
    return fitted()


def test_recalibration_recovers_the_second_populations_true_risks(model):
    second, truth = women(6000, 1, base=-1.0, effect=0.7)
    external = validate_externally(model, table_of(second))
    held_out = external.screener.held_out
    assert held_out.auroc.value == pytest.approx(roc_auc_score(second["outcome"], truth), abs=0.01)
    assert held_out.calibration.observed_expected > 1.5
    recalibration = recalibrate(external)
    adjusted = model.adjusted(recalibration.adjustment)
    risk = adjusted.model.predict(external.cohort.values).risk
    assert np.abs(risk - truth).mean() < 0.025
    # Calibration on the rows that fitted it would have a slope of exactly 1.
    assert 1e-4 < 1 - recalibration.screener.held_out.calibration.slope < 0.05
    for before in (adjusted, model.at_prevalence(0.01)):
        assert (
            recalibrate(validate_externally(before, table_of(second))).adjustment == recalibration.adjustment
        )


def test_women_who_would_get_no_estimate_are_counted(model):
    second = women(400, 1)[0].astype({"a": object})
    second.loc[0, "a"], second.loc[1, "b"], second.loc[2, "outcome"] = "lost", 40.0, np.nan
    external = validate_externally(model, table_of(second))
    assert (len(external.screener.held_out.rows), external.unreadable) == (399, 1)
    assert external.screener.held_out.unlike[0, 1]
    assert "1 with no outcome" in describe_external(external)


def test_the_first_cohorts_exclusions_apply_where_they_can():
    model, second = fitted(exclusions=[Exclusion("clinic", "is", "east")]), women(400, 1)[0]
    assert len(validate_externally(model, table_of(second)).cohort) == (second["clinic"] != "east").sum()
    content = second.rename(columns={"clinic": "site"}).to_csv(index=False).encode()
    [step] = validate_externally(model, read_table(content)).unapplied
    assert str(step.exclusion) == "clinic is east"
    matched = read_table(content, choices=ReadingChoices().with_column("site", stands_for="clinic"))
    assert len(validate_externally(model, matched).cohort) == (second["clinic"] != "east").sum()


def test_a_second_cohorts_own_names_can_be_matched(model):
    second, names = women(400, 1)[0], {"b": "b_value", "outcome": "outcome_2014"}
    content, choices = second.rename(columns=names).to_csv(index=False).encode(), ReadingChoices()
    for _ in names:
        with pytest.raises(OpenQuestion, match="Say which column holds") as asked:
            validate_externally(model, read_table(content, choices=choices))
        choices = choices.answer(asked.value.question.answers[0])
    matched = validate_externally(model, read_table(content, choices=choices))
    assert (
        matched.screener.held_out.auroc
        == validate_externally(model, table_of(second)).screener.held_out.auroc
    )
    assert '"b_value" as "b"' in describe_external(matched)


def test_the_1_of_another_coding_is_not_taken_for_the_event(model):
    second = women(400, 1)[0]
    table = table_of(second.assign(outcome=second["outcome"] + 1))
    with pytest.raises(OpenQuestion, match="which value is the event"):
        validate_externally(model, table)
    assert validate_externally(model, table, event="2").cohort.events == second["outcome"].sum()


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (women(1500, 0)[0], "would flatter it"),
        (women(400, 1)[0].drop(columns="b"), "no column"),
        (women(80, 1)[0], "Too few events to recalibrate"),
        (women(400, 1, effect=-1.2)[0], "not shown to beat chance"),
    ],
)
def test_refusals(model, second, message):
    with pytest.raises(InputError, match=message):
        recalibrate(validate_externally(model, table_of(second)))


def test_held_out_importance_finds_the_planted_order(model):
    falls = held_out_importance(model)["value"]
    assert list(falls.index) == ["a", "b", "c"]
    assert falls["c"] == pytest.approx(0, abs=0.005)


def test_the_first_cohorts_own_file_is_no_second_cohort_even_with_many_alike():
    example = EXAMPLES["opt-trial"]
    model = validate(example.cohort(), ["logistic"], CrossValidation(repeats=1))["logistic"]
    with pytest.raises(InputError, match="very values"):
        validate_externally(model, example.table())


def test_a_second_cohorts_gaps_and_other_event_rate_are_named(model):
    rarer, alike = women(3000, 1, base=-3.0)[0], women(3000, 1)[0]
    rarer.loc[rarer.index[:40], "a"] = None
    external = validate_externally(model, table_of(rarer))
    assert "Gaps, in 40 women" in describe_external(external)
    assert "too high" in external_findings(external)[0].message
    assert external_findings(validate_externally(model, table_of(alike))) == []


def booked(count, seed, start=0):
    rng = np.random.default_rng(seed)
    columns = {"age": (30, 5, 0), "height": (164, 7, 0), "weight": (70, 12, 1), "systolic": (115, 10, 0)}
    frame = pd.DataFrame({name: rng.normal(m, sd, count).round(d) for name, (m, sd, d) in columns.items()})
    return frame.assign(outcome=rng.random(count) < 0.3, **{"Patient ID": start + 1 + np.arange(count)})


def later(frame, *names):
    rng = np.random.default_rng(9)
    return frame.assign(**{name: frame[name] + rng.integers(1, 6, len(frame)) for name in names})


def check_second(first, second, with_identifiers=False):
    table = table_of(first)
    cohort = make_cohort(table, "outcome", ["age", "height", "weight", "systolic"])
    return second_cohort(cohort, table_of(second), first_table=table if with_identifiers else None)


@pytest.mark.parametrize(
    "second",
    [
        pd.concat([booked(400, 1), booked(400, 0)[:35]]),
        pd.concat([booked(400, 1), booked(400, 0)[:35]]).round(),
        pd.concat([booked(400, 1), booked(400, 0)[:35].round()]),
        pd.concat([booked(400, 1), later(booked(400, 0)[:35], "systolic")]),
        later(booked(400, 0), "weight", "systolic"),
    ],
)
def test_shared_women_are_found_though_few_or_rounded_or_changed(second):
    with pytest.raises(InputError, match="very values"):
        check_second(booked(400, 0), second)


def test_shared_women_are_found_by_their_numbers_at_a_later_visit():
    again = later(booked(400, 0)[:20], "age", "weight", "systolic")
    with pytest.raises(InputError, match=r"^20 women .* record numbers"):
        check_second(booked(400, 0), pd.concat([booked(400, 1, start=1000), again]), with_identifiers=True)


@pytest.mark.parametrize("order", ["Patient ID", "age"])
def test_two_hospitals_that_both_count_from_1_share_no_women(order):
    first, second = (
        booked(2000, seed).round().sort_values(order).assign(**{"Patient ID": range(1, 2001)})
        for seed in (0, 1)
    )
    assert len(check_second(first, second, with_identifiers=True).cohort) == 2000


def test_importance_fits_nothing_again_and_equals_that_from_fresh_fits(monkeypatch):
    model = fitted()
    refitted = held_out_importance(replace(model, held_out=replace(model.held_out, fits=())))
    monkeypatch.setattr("gravida.validation.held_out_importance.fit", None)
    pd.testing.assert_frame_equal(held_out_importance(model), refitted)


def test_a_model_of_complete_cases_is_tested_on_the_second_cohorts_complete_cases():
    cohort = make_cohort(table_of(women(600, 0, gaps=0.1)[0]), "outcome", ["a", "b", "c"])
    recipe = Recipe("logistic", imputation="complete-cases")
    model, second = validate(cohort, [recipe], CrossValidation(2, 1))["logistic"], women(600, 1, gaps=0.1)[0]
    external, whole = validate_externally(model, table_of(second)), second.dropna(subset=["a", "b", "c"])
    assert 0 < external.incomplete == len(second) - len(whole)
    expected = roc_auc_score(whole["outcome"], model.model.risk(whole))
    assert external.screener.held_out.auroc.value == pytest.approx(expected)


def test_the_second_cohorts_calibration_slope_has_its_interval(model):
    external = validate_externally(model, table_of(women(3000, 1)[0]))
    tested = external.screener.held_out
    wald = Logit(tested.outcome, add_constant(np.log(tested.risk[0] / (1 - tested.risk[0])))).fit(disp=0)
    cell = external_table(external).set_index("Measure").iloc[:, 0]["Calibration slope"]
    limits = [float(limit) for limit in cell.rstrip(")").split("(")[1].split(" to ")]
    assert limits == pytest.approx(wald.conf_int()[1], abs=0.03)


def test_no_subgroup_is_one_woman(model):
    cohort = model.model.cohort
    groups = pd.Series(["rare", None, *["usual"] * (len(cohort) - 2)], cohort.values.index)
    assert [(g.name, g.women) for g in subgroups(model_screener(model), groups, cohort)] == [("usual", 1498)]
