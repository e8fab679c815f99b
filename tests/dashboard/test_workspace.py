from dataclasses import replace
from io import StringIO
from threading import Event

import pandas as pd
import pytest

from gravida import Columns, CrossValidation, Exclusion, Recipe, Rule, open_analysis
from gravida.cohorts.questions import Answer
from gravida.reporting.report.document import predictions_csv
from gravida.reporting.report.subject import Subject
from gravida.storage.saved import to_bytes
from gravida.validation.adjustment import Adjustment
from gravida.validation.comparators import Comparators
from gravida_dashboard.jobs import Job, Pending
from gravida_dashboard.workspace import Workspace

FILE = b"mheight,site,ward,ill\n" + b"".join(
    b"%d,%d,w%d,%d\n" % (58 + n % 13, n % 7, n % 4, n % 3 == 0) for n in range(200)
)
COLUMNS = Columns("ill", None, ("mheight", "ward"), exclusions=(Exclusion("site", "above", "5"),))


def finish(space):
    for job in filter(None, (space.reading, space.fitting)):
        job.wait(60)
    try:
        space.collect()
    except Pending as pending:
        pending.job.wait(60)
        space.collect()


@pytest.fixture
def space():
    space = Workspace()
    space.read_upload(FILE, "ward.csv")
    finish(space)
    space.select(COLUMNS)
    space.fit([Recipe("logistic")], CrossValidation(2, 1), 0)
    finish(space)
    space.choose_rule(Rule("sensitivity", 0.7))
    return space


def test_naming_a_columns_unit_keeps_the_fit_and_tells_it_the_unit(space):
    before = space.work.chosen
    space.answer(Answer("In inches", "measure", "height:in", "mheight"))
    finish(space)
    after = space.work.chosen
    assert (after.held_out, after.rule) == (before.held_out, before.rule)
    assert [(v.measure, v.unit) for v in after.model.cohort.variables] == [("height", "in"), ("", "")]


def test_an_answer_that_changes_a_value_drops_the_fit(space):
    space.answer(Answer("58 is unknown", "missing", ("58",), "mheight"))
    finish(space)
    assert space.work.cohort.women_with_gaps > 0
    assert space.work.chosen is None


@pytest.mark.parametrize("name", ["ward.csv", "another.csv"])
def test_a_saved_analysis_fills_in_its_own_file_and_no_other(space, name):
    cohort, saved = space.work.cohort, open_analysis(to_bytes(space.work.chosen))
    later = Workspace()
    later.take_up(saved.model(), saved.choices)
    later.read_upload(FILE, name)
    finish(later)
    if name == "another.csv":
        assert (later.work.cohort, later.work.chosen) == (None, None)
    else:
        later.select(COLUMNS)  # as the Cohort page does, which leaves an obvious event unnamed
        assert later.work.table is not None
        assert later.work.cohort.fits_alike(cohort)
        assert later.work.chosen.operating_point.threshold == space.work.chosen.operating_point.threshold


def test_a_saved_analysis_claims_row_numbers_only_once_it_has_its_file(space):
    def predictions(work):
        return pd.read_csv(StringIO(predictions_csv(Subject(work.analysis, work.chosen))))

    saved, later = open_analysis(to_bytes(space.work.chosen)), Workspace()
    later.take_up(saved.model(), saved.choices)
    assert predictions(later.work).columns[0] == "saved_woman"
    later.read_upload(FILE, "ward.csv")
    finish(later)
    rows = predictions(later.work)
    assert (rows["outcome"] == ((rows["row"] - 2) % 3 == 0)).all()


def test_a_corrected_unit_ends_the_test_on_a_second_cohort_and_its_recalibration(space):
    space.adjust(Adjustment(0.5, 1.0, 0.2, "second.csv"))
    under_test = space.work.model_under_test
    space.answer(Answer("In inches", "measure", "height:in", "mheight"))
    finish(space)
    assert space.work.model_under_test != under_test
    assert space.work.chosen.adjustment is None


@pytest.mark.parametrize(("change", "kept"), [({"predictors": ("mheight",)}, True), ({"event": "0"}, False)])
def test_her_rule_and_prevalence_last_as_long_as_the_outcome(space, change, kept):
    space.state_prevalence(0.02)
    space.select(replace(COLUMNS, **change))
    space.fit([Recipe("logistic")], CrossValidation(2, 1), 0)
    finish(space)
    flagging = (space.work.chosen.chosen_rule, space.work.stated_prevalence)
    assert flagging == ((Rule("sensitivity", 0.7), 0.02) if kept else (None, None))


def test_returning_to_the_last_fit_can_be_undone(space):
    space.read_upload(FILE, "next.csv")
    finish(space)
    space.select(COLUMNS)
    space.return_to(space.last_fitted)
    assert space.work.upload.name == "ward.csv"
    space.return_to(space.set_aside)
    assert (space.work.upload.name, space.work.columns) == ("next.csv", COLUMNS)


def test_a_cohort_is_no_longer_set_aside_once_it_is_fitted(space):
    narrower = replace(COLUMNS, predictors=("ward",))
    space.select(narrower)
    space.return_to(space.last_fitted)
    assert space.set_aside.columns == narrower
    space.select(narrower)
    space.fit([Recipe("logistic")], CrossValidation(2, 1), 0)
    finish(space)
    assert space.set_aside is None


def test_a_fit_that_ended_unseen_outlives_a_change_of_cohort(space):
    space.fit([Recipe("graph")], CrossValidation(2, 1), 0)
    space.fitting.wait(60)
    space.select(replace(COLUMNS, exclusions=()))
    assert (space.work.analysis, space.stopped_fit) == (None, False)
    assert [*space.last_fitted.analysis.models] == ["graph"]


def test_a_fit_that_a_change_of_cohort_stops_is_not_dropped_in_silence(space):
    assert not space.stopped_fit
    released = Event()
    space.fitting = Job("Fitting", lambda _: released.wait(60))
    space.select(replace(COLUMNS, predictors=("ward",)))
    released.set()
    assert space.stopped_fit


def test_naming_the_outcome_keeps_the_fit_and_is_saved_with_it(space):
    before = space.work.chosen
    space.answer(Answer("Name it", "label", "Pre-eclampsia", "ill"))
    finish(space)
    assert space.work.chosen.held_out is before.held_out
    cohort = open_analysis(to_bytes(space.work.chosen)).model().model.cohort
    assert (cohort.outcome_title, cohort.outcome_name) == ("Pre-eclampsia", "ill")


@pytest.mark.parametrize("matched", ["NICE NG3 rule", None], ids=["chosen", "reopened"])
def test_a_threshold_that_matches_a_guideline_follows_it(matched):
    rows = (b"%d,%d,%d,%d\n" % (n, 35 if n % 10 == 0 else 25, n % 5 == 1, n % 3 == 0) for n in range(300))
    space = Workspace()
    space.read_upload(b"x,BMI (kg/m2),fhx,ill\n" + b"".join(rows), "ward.csv")
    finish(space)
    space.select(Columns("ill", None, ("x",)))
    space.fit([Recipe("logistic")], CrossValidation(2, 1), 0)
    finish(space)
    space.choose_comparators(Comparators(("nice_gdm",)))
    space.choose_rule(Rule("flagged-share", 0.1), matched)
    finish(space)
    space.answer(Answer("", "measure", "relative_with_diabetes:", "fhx"))
    finish(space)
    assert space.work.chosen.rule == Rule("flagged-share", 0.3)
    space.choose_rule(Rule("youden"))
    space.collect()
    assert space.work.chosen.rule == Rule("youden")
