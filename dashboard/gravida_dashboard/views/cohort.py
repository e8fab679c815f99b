"""Was my file read rightly, and is it big enough?"""

import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.cohorts.columns import ALL_DIFFERENT
from gravida.cohorts.findings import cohort_findings, exclusion_findings
from gravida.reading.questions import OpenQuestion
from gravida.reading.table import Table
from gravida.reporting.wording import percent
from gravida.wording import listed, quoted
from gravida_dashboard.navigation import go_to
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.cohort.choice import choose_columns, choose_source
from gravida_dashboard.widgets.cohort.details import show_details, show_distributions
from gravida_dashboard.widgets.files.questions import ask, choose_sums, confirm_known_variables, to_confirm
from gravida_dashboard.widgets.files.reading_choices import show_reading
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.prerequisites import (
    explain_stopped_fit,
    offer_earlier_work,
    offer_last_fitted,
    show_waiting,
)
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.results import show_findings
from gravida_dashboard.widgets.text import plain, show_error, show_simulated


def show() -> None:
    st.title("Cohort", anchor=False)
    space = workspace()
    # Once there is a file, its choices stand at the left, and what follows from them at the right.
    is_read = space.work.table is not None
    body = st.container(key="picture-first")
    choice, summary = body.columns([2, 3], gap="large") if is_read else (body.container(), body.container())
    with choice, st.container(key="cohort-source" if is_read else None):
        choose_source()
    if (table := space.work.table) is None:
        _explain_lacking_file()
        return
    with choice:
        with st.container(key="notices"):
            show_simulated(table.simulated)
            show_waiting()
            _explain_withheld(table)
        choose_columns(table)
        choose_sums(table)
    with summary:
        if isinstance(space.work.problem, OpenQuestion):
            ask(space.work.problem.question)
        elif space.work.problem:
            show_error(space.work.problem)
        elif space.work.cohort:
            _show_summary(space.work.cohort, table)
        else:
            st.info(f"{len(table):,} women were read. Choose the outcome, and what may predict it.")
        explain_stopped_fit()
        offer_last_fitted()
    with st.container():
        confirm_known_variables(table)
    # Below the questions and the findings, so that nobody passes them by unseen.
    unconfirmed = bool(to_confirm(table))
    with st.container() if unconfirmed else summary:
        label = "Go on to the models" + (" without confirming" if unconfirmed else "")
        if space.work.cohort and st.button(label, type="secondary" if unconfirmed else "primary"):
            go_to("models")
    with st.container(), waiting():
        if space.work.cohort:
            show_details(space.work.cohort)
    fold("How the file was read", lambda: show_reading(table))


def _explain_lacking_file() -> None:
    work = workspace().work
    if work.problem:
        show_error(work.problem)
    elif work.history and (source := work.spec.source):
        state = (
            "A saved analysis is open, without its file" if work.cohort else "This work's file is not at hand"
        )
        st.info(f"{state}. Upload {plain(source.name)} again, and your choices are filled in.")
    offer_earlier_work()


def _explain_withheld(table: Table) -> None:
    """The reader would say only that they hold free text."""
    names = [name for name, identifies in (table.untyped.withheld or {}).items() if not identifies]
    if names:
        st.caption(
            f"The values of {plain(listed([*map(quoted, names)]))} were not kept, since they might identify "
            "a woman. To use them, upload the file again."
        )


def _name_mother(mother: str | None) -> None:
    workspace().edit(lambda spec: spec.with_columns(mother=mother), redraw=True)


def _show_summary(cohort: Cohort, table: Table) -> None:
    counted = "rows" if cohort.distinct_mothers < len(cohort) else "women"
    share = f"{percent(cohort.prevalence)} of the {counted} with a known outcome were affected"
    st.header(f"{plain(cohort.outcome_title.rstrip('?:'))}: {share}", anchor=False)
    with st.container(horizontal=True, gap="medium", key="cohort-counts"):
        st.metric(counted.capitalize(), f"{len(cohort):,}", width="content")
        st.metric("Affected", f"{cohort.events:,}", width="content", help="The events.")
        lost = "They stay in the cohort, and are never counted as unaffected."
        st.metric("No outcome", f"{cohort.unknown_outcomes:,}", width="content", help=lost)
        gaps = "Women who lack a predictor. They stay, and it is filled in from the training women."
        st.metric("With gaps", f"{cohort.women_with_gaps:,}", width="content", help=gaps)
    with st.container(), waiting():
        show_distributions(cohort)
    with st.container(), waiting():
        check = "Checking the cohort"
        findings = workspace().wait_for(
            check, cohort, check, lambda _: cohort_findings(cohort, table) + exclusion_findings(cohort, table)
        )
        show_findings(findings)
    space = workspace()
    if cohort.mothers_sign:
        st.button("Every row is a different woman", on_click=_name_mother, args=(ALL_DIFFERENT,))
    elif space.work.columns.mother == ALL_DIFFERENT:
        st.caption("Every row is taken as a different woman, as you said.")
        st.button("Look for repeated women again", on_click=_name_mother, args=(None,))
    if not cohort.variables:
        st.caption(
            "Choose predictors to fit a model. Without any, you can test the guidelines or your own score."
        )
