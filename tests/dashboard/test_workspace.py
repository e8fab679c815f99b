"""No choice is dropped because another changed."""

from dataclasses import replace
from io import StringIO
from threading import Event

import pandas as pd
import pytest

from gravida import DateSplit, Exclusion, Rule, open_analysis
from gravida.reading.questions import Answer
from gravida.reporting.report.findings import all_findings
from gravida.reporting.report.predictions import predictions_csv
from gravida.spec import fits
from gravida.storage.saved.files import to_bytes
from gravida.validation.comparators import Comparators, OwnColumn
from gravida_dashboard.state import new_work
from gravida_dashboard.state.workspace import Workspace
from tests.dashboard.working import (
    COLUMNS,
    FILE,
    SECOND,
    THIRD,
    file_of,
    finish,
    fit,
    fitted_workspace,
    fitting,
    recalibrate,
    upload,
    women,
)

RULE = Rule("sensitivity", 0.7)
MARKER = Comparators(own=(OwnColumn("marker", "higher"),))


@pytest.fixture
def space():
    space = fitted_workspace("logistic", "graph")
    space.choose(chosen="logistic")
    space.flag(rule=RULE)
    return space


@pytest.fixture
def held_up(monkeypatch):
    """No fit ends until this is set."""
    released, validate_each = Event(), fits.validate_each
    monkeypatch.setattr(fits, "validate_each", lambda *given: released.wait(60) and validate_each(*given))
    yield released
    released.set()


def answer(space, *parts):
    space.answer(Answer("", *parts))
    finish(space)


def test_naming_a_columns_unit_keeps_the_fit_and_tells_it_the_unit(space):
    before = space.work.chosen
    answer(space, "measure", "height:in", "mheight")
    after = space.work.chosen
    assert (after.held_out, after.rule) == (before.held_out, before.rule)
    assert [(v.measure, v.unit) for v in after.model.cohort.variables] == [("", ""), ("height", "in")]


def test_an_answer_that_changes_a_value_needs_a_new_fit_until_it_is_undone(space):
    before = space.work.chosen.held_out
    answer(space, "missing", ("58",), "mheight")
    assert space.work.cohort.women_with_gaps > 0
    assert space.work.chosen is None
    space.step(-1)
    assert finish(space).work.chosen.held_out is before
    space.step(1)
    assert finish(space).work.chosen is None


def test_naming_the_outcome_keeps_the_fit_and_is_saved_with_it(space):
    before = space.work.chosen
    answer(space, "label", "Pre-eclampsia", "ill")
    assert space.work.chosen.held_out is before.held_out
    cohort = open_analysis(to_bytes(space.work.run.results)).model().model.cohort
    assert (cohort.outcome_title, cohort.outcome_name) == ("Pre-eclampsia", "ill")


def test_naming_a_date_keeps_cross_validated_models(space):
    before = space.work.chosen.held_out
    space.select(date="seen")
    assert space.work.chosen.held_out is before


def test_her_rule_and_prevalence_wait_for_their_outcome(space):
    space.flag(prevalence=0.02)
    space.select(predictors=("marker",))
    assert (fit(space).work.chosen.chosen_rule, space.work.stated_prevalence) == (RULE, 0.02)
    space.select(event="0")
    assert (fit(space).work.chosen.chosen_rule, space.work.stated_prevalence) == (None, None)
    space.select(event=None)
    assert (space.work.chosen.chosen_rule, space.work.stated_prevalence) == (RULE, 0.02)


def test_a_recalibration_outlives_a_look_at_another_model_and_one_more_fit(space):
    recalibrate(space)
    adjustment = space.work.chosen.adjustment
    assert adjustment.recalibrated_to == "later.csv"
    space.choose(chosen="graph")
    assert space.work.chosen.adjustment not in (None, adjustment)
    space.choose(chosen="logistic")
    assert space.work.chosen.adjustment == adjustment
    assert fit(space, "graph", "logistic", "tree").work.chosen.adjustment == adjustment


def test_a_recalibration_belongs_to_its_own_file(space):
    recalibrate(space)
    adjustment = space.work.chosen.adjustment
    for content, expected in ((THIRD, None), (SECOND, adjustment)):
        space.add_second(content, "later.csv", space.work.spec.second.choices)
        assert space.work.chosen.adjustment == expected
    space.choose(second=None)
    assert space.work.chosen.adjustment is None


def test_after_a_recalibration_the_predictions_fit_the_threshold_and_no_finding_asks_for_one(space):
    space.add_second(SECOND, "later.csv", space.work.spec.source.choices)
    asking = {finding.code for finding in all_findings(space.work.run.results)}
    recalibrate(space)
    results = space.work.run.results
    assert {finding.code for finding in all_findings(results)} < asking
    rows = pd.read_csv(StringIO(predictions_csv(results)))
    first, second = (rows[rows["cohort"] == name] for name in ("first", "second"))
    # A logistic recalibration makes the expected events the observed ones.
    assert second["logistic"].sum() == pytest.approx(second["outcome"].sum(), abs=0.01)
    flagged = first["logistic"] >= results.chosen.operating_point.threshold
    assert flagged[first["outcome"] == 1].mean() == pytest.approx(RULE.value, abs=0.05)


def test_a_predictor_that_comes_and_goes_drops_nothing(space):
    recalibrate(space)
    space.choose(comparators=MARKER)
    before = space.work.run.results
    space.select(predictors=(*COLUMNS.predictors, "-other"))
    assert space.work.analysis is None
    space.select(predictors=COLUMNS.predictors)
    assert space.work.run.results is before


def test_returning_to_the_fitted_models_keeps_later_choices_and_can_be_undone(space):
    space.select(predictors=("-other",))
    space.choose(comparators=MARKER)
    space.return_to_fitted()
    assert (space.work.chosen.rule, len(space.work.run.comparators)) == (RULE, 1)
    space.step(-1)
    assert space.work.columns.predictors == ("-other",)


def test_a_corrected_file_keeps_her_choices_and_names_those_that_wait(space):
    answer(space, "missing", ("58",), "mheight")
    corrected = women().drop(columns=["site", "marker"])
    work = upload(space, file_of(corrected), "ward v2.csv").work
    assert [choice.column for choice in work.waiting] == ["marker", "site"]
    assert (len(work.cohort), work.cohort.women_with_gaps) == (240, (corrected["mheight"] == 58).sum())
    work = upload(space, file_of(women(250)), "ward v3.csv").work
    assert (work.waiting, work.columns, work.rule) == ((), COLUMNS, RULE)


def test_a_correction_that_changes_none_of_the_models_values_keeps_them(space):
    before = space.work.chosen.held_out
    assert upload(space, file_of(women().assign(**{"-other": 1.5}))).work.chosen.held_out is before


def test_another_kind_of_file_inherits_nothing(space):
    space.select(date="seen")
    fit(space, split=DateSplit())
    spec = upload(space, b"a,b,ill\n1,2,0\n3,4,1\n", "other.csv").work.spec
    assert spec == type(spec)(spec.source)


@pytest.mark.parametrize("whole", [True, False], ids=["analysis", "one model"])
def test_a_saved_split_by_date_stays_fitted_with_its_file_and_only_then_claims_row_numbers(space, whole):
    space.select(date="seen")
    work = fit(space, split=DateSplit()).work
    later = Workspace()
    later.take_up(open_analysis(to_bytes(work.run.results if whole else work.chosen)))
    assert "saved_woman" in pd.read_csv(StringIO(predictions_csv(later.work.run.results)))
    assert upload(later, FILE).work.chosen.operating_point == work.chosen.operating_point
    rows = pd.read_csv(StringIO(predictions_csv(later.work.run.results)))
    assert rows["outcome"].tolist() == women()["ill"][rows["row"] - 2].tolist()


@pytest.mark.parametrize("exclusion", [("seen", "above", "2018-07-31"), ("-ward", "is not", "east")])
def test_an_exclusion_by_date_or_hospital_does_not_block_a_second_cohort(space, exclusion):
    space.select(exclusions=(Exclusion(*exclusion),))
    elsewhere = women(seed=1, year=2022).assign(**{"-ward": ["north", "south"] * 120})
    fit(space).add_second(file_of(elsewhere), "later.csv", space.work.spec.source.choices)
    external = space.work.run.external
    assert (len(external.cohort), len(external.unapplied)) == (240, 1)


def test_a_fit_that_ended_unseen_outlives_a_change_of_cohort(space):
    space.fit(fitting("tree"))
    space.fitting.wait(60)
    space.select(exclusions=())
    assert (space.work.analysis, space.stopped_fit) == (None, False)
    space.return_to_fitted()
    assert [*space.work.analysis.models] == ["tree"]


def test_only_a_change_to_its_values_stops_a_fit_and_that_is_said(space, held_up):
    space.fit(fitting("tree"))
    job = space.fitting
    space.select(date="seen")
    assert (space.fitting, space.stopped_fit) == (job, False)
    space.select(predictors=("marker",))
    assert (space.fitting, space.stopped_fit, job.cancelled) == (None, True, True)


def test_a_cancelled_fit_leaves_the_results_in_hand_and_nothing_to_start_again(space, held_up):
    before = space.work.chosen
    space.fit(fitting("tree"))
    space.fitting.cancel()
    space.collect()
    assert (space.fitting, space.work.asked, space.work.chosen) == (None, None, before)


def test_a_fit_that_fails_says_why_and_leaves_the_results_in_hand(space):
    before = space.work.chosen
    fit(space, split=DateSplit())
    assert space.fitting.problem is not None
    assert space.work.chosen is before


def test_a_threshold_that_matches_a_guideline_follows_it():
    rows = (b"%d,%d,%d,%d\n" % (n, 35 if n % 10 == 0 else 25, n % 5 == 1, n % 3 == 0) for n in range(300))
    space = upload(Workspace(), b"x,BMI (kg/m2),fhx,ill\n" + b"".join(rows))
    space.choose(columns=replace(COLUMNS, predictors=("x",), exclusions=()))
    fit(space).choose(comparators=Comparators(("nice_gdm",)))
    space.flag(rule=Rule("flagged-share", 0.1), matched="NICE NG3 rule")
    answer(space, "measure", "relative_with_diabetes:", "fhx")
    assert space.work.chosen.rule == Rule("flagged-share", 0.3)
    space.flag(rule=Rule("youden"), matched=None)
    assert space.work.chosen.rule == Rule("youden")


def test_a_click_that_comes_while_the_file_is_read_again_drops_no_answer(space):
    space.answer(Answer("", "identifier", True, "-ward"))
    space.answer(Answer("", "label", "Illness", "ill"))
    space.flag(rule=RULE)
    work = finish(space).work
    assert "-ward" in work.table.identifiers
    assert (work.cohort.outcome_label, work.rule) == ("Illness", RULE)
    for _ in range(3):
        space.step(-1)
    assert "-ward" not in finish(space).work.table.identifiers


def test_a_large_cohort_is_made_as_a_job_and_cancelling_it_changes_nothing(space, monkeypatch):
    released, settled = Event(), new_work._settled
    monkeypatch.setattr(new_work, "_settled", lambda work: released.wait(60) and settled(work))
    monkeypatch.setattr("gravida_dashboard.state.workspace.MOST_ROWS_AT_ONCE", 100)
    kept, everyone = int((women()["site"] <= 5).sum()), len(women())

    space.select(exclusions=())
    space.reading.cancel()
    assert len(finish(space).work.cohort) == kept
    assert space.work.chosen.rule == RULE

    space.select(exclusions=())
    space.select(centre="site")
    released.set()
    assert len(finish(space).work.cohort) == everyone
    assert space.work.columns.centre == "site"
