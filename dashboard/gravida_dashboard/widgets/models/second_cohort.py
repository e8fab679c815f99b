"""The chosen model, tested on a second cohort and recalibrated to it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.matching.columns import match_columns
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import Answer, OpenQuestion
from gravida.reporting.models.model_figures import calibration_figure, drawn_table
from gravida.reporting.models.model_tables import model_table
from gravida.reporting.models.model_wording import (
    describe_external,
    describe_recalibration,
    describe_unapplied,
    external_verdict,
)
from gravida.spec.spec import Source, Spec
from gravida.storage.matchings import recall, remember
from gravida.validation.analysis import ValidatedModel
from gravida.validation.external import ExternalValidation, Recalibration, recalibrate
from gravida.validation.findings import external_findings
from gravida.validation.screeners import Screener
from gravida.validation.second_cohort import second_cohort
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.files.matching import ask_about_columns, show_matching
from gravida_dashboard.widgets.files.other_file import choose_file
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.prerequisites import choose_model
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.results import offer_csv, show_figure, show_findings, show_table
from gravida_dashboard.widgets.text import plain, show_error, show_simulated

LABEL = "A second cohort, with the same outcome and predictors"
TESTING = "Testing the model"


def show_second_cohort() -> None:
    space = workspace()
    if (chosen := choose_model()) is None:
        return
    if (second := space.work.spec.second) is None:
        _offer_upload(chosen.model.cohort)
    else:
        st.button(f"Remove {plain(second.name)}", on_click=partial(space.choose, second=None))
        _offer_matching(second, chosen.model.cohort)
    _offer_undo(chosen)
    if external := external_test():
        _show_results(external, chosen)


def external_test() -> ExternalValidation | None:
    """The chosen model's, or none and the reason."""
    try:
        return workspace().result("external", TESTING)
    except InputError as error:
        show_error(InputError(f"The second cohort cannot test this model. {error}"))
        return None


def _offer_upload(cohort: Cohort) -> None:
    space = workspace()
    if (file := choose_file(LABEL, cohort)) is None:
        return
    with waiting():
        matching, _ = file.matching(LABEL, cohort.outcome_name)
        try:
            space.wait_for(
                "second", matching, "Checking the cohort", lambda _: second_cohort(cohort, matching.table)
            )
        except OpenQuestion as asked:
            ask_about_columns(matching.table, (asked.question, *asked.others), file.correct)
            fold("Match columns", partial(show_matching, matching, (), file.correct))
            return
        upload = space.other_files.pop(LABEL)
        assert upload is not None
        space.add_second(upload.getvalue(), upload.name, file.own_choices)
        st.rerun()


def _offer_matching(second: Source, cohort: Cohort) -> None:
    space = workspace()
    try:
        table = space.result("second_table", "Reading the file")
    except InputError:
        # The test itself shows it.
        return
    if table is None:
        return

    def correct(answers: Sequence[Answer]) -> None:
        remember(table, cohort, [*recall(table, cohort), *answers])
        choices = reduce(ReadingChoices.answer, answers, second.choices).lenient()
        space.choose(second=replace(second, choices=choices))

    def show() -> None:
        matching = space.keep(
            "matching", (table, cohort.variables), lambda: match_columns(table, cohort, cohort.outcome_name)
        )
        show_matching(matching, (), correct)

    try:
        space.result("external", TESTING)
    except OpenQuestion as asked:
        ask_about_columns(table, (asked.question, *asked.others), correct)
    except InputError:
        pass
    fold("Match columns", show)


def _show_results(external: ExternalValidation, chosen: ValidatedModel) -> None:
    space, simulated = workspace(), external.cohort.simulated or chosen.model.cohort.simulated
    recalibration = space.wait_for(
        "recalibration", external, "Recalibrating", lambda _: _recalibration(external)
    )
    # Under the model's own name, it keeps its colour.
    screeners: Sequence[Screener] = [replace(external.screener, name=chosen.model.recipe.name)]
    if isinstance(recalibration, Recalibration):
        screeners = [*screeners, recalibration.screener]
    table, plot = space.wait_for(
        "external-results",
        external,
        "Drawing the chart",
        lambda _: (model_table(screeners), calibration_figure(screeners, simulated)),
    )
    show_simulated(external.cohort.simulated)
    st.markdown(f"**{plain(external_verdict(external))}**")
    if unapplied := describe_unapplied(external):
        st.warning(plain(unapplied))
    show_table(table)
    if not chosen.adjustment:
        show_findings(external_findings(external))
    picture, notes = st.columns([2, 1], gap="large")
    with picture:
        show_figure(plot, "Calibration in the second cohort")
    with notes:
        st.caption(plain(describe_external(external)))
        if isinstance(recalibration, InputError):
            st.caption(plain(str(recalibration)))
        elif chosen.adjustment != recalibration.adjustment:
            st.button(
                "Recalibrate to this cohort",
                on_click=space.edit,
                args=(lambda spec: spec.recalibrated(chosen.model.recipe.name),),
                help="Threshold and Assess then give risks for this population. It must be an ordinary "
                "cohort: in a case-control sample the risks would be too high.",
            )
        offer_csv("Download the curves", drawn_table(plot), "second cohort calibration", simulated)


def _recalibration(external: ExternalValidation) -> Recalibration | InputError:
    try:
        return recalibrate(external)
    except InputError as error:
        return error


def _offer_undo(chosen: ValidatedModel) -> None:
    if chosen.adjustment and chosen.adjustment.recalibrated_to:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(plain(describe_recalibration(chosen.adjustment)))
            st.button("Undo the recalibration", on_click=workspace().edit, args=(Spec.not_recalibrated,))
