"""Who on this list needs attention?"""

from datetime import date
from functools import partial

import pandas as pd
import streamlit as st

from gravida.clinical.screening import blank_headers
from gravida.matching.columns import ALERTING
from gravida.reporting.clinic.list_wording import (
    scored_list,
    screened_list,
    unit_headers,
    unit_list,
    without_model,
)
from gravida.reporting.clinic.workbook import workbook
from gravida.reporting.templates import render
from gravida_dashboard.assets import asset
from gravida_dashboard.state import unit
from gravida_dashboard.state.form_state import LIST_BY
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.clinic.local_model import choose_local_model, ready_model, units_model
from gravida_dashboard.widgets.clinic.policy_form import offer_policy, policy_in_force
from gravida_dashboard.widgets.files.matching import ask_about_columns, show_matching
from gravida_dashboard.widgets.files.other_file import choose_file
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.results import offer_csv
from gravida_dashboard.widgets.text import plain, show_simulated

GUIDELINES = "The guidelines and published models"
LOCAL = "A local model"
WITH_UNITS = ("The guidelines and the unit's model", "The guidelines alone", "A model of your own")
LEFT_OUT = "The unit's model is left out until you answer a question about the file"
LIST = "A list, with a row for each woman"
HOW_TO_FILL = (
    "Leave blank what you do not know. Answer her history with yes or no. Give a gestation such as 12+3, or "
    "a last period or crown-rump length. Age is her age on the due date, which a birth date gives exactly. "
    "Diabetes is none, type 1 or type 2; ethnicity is Black, East Asian, mixed, South Asian, white or other. "
    "A list with your own headers will do too."
)


def show() -> None:
    st.html(f"<style>{asset('styles/clinic_list.css')}</style>")
    bar = st.container(horizontal=True, vertical_alignment="center")
    units = units_model()
    ways = WITH_UNITS if units else (GUIDELINES, LOCAL)
    with bar:
        st.title("Clinic list", anchor=False)
        way = st.radio(
            "Score it by",
            ways,
            horizontal=True,
            label_visibility="collapsed",
            key=LIST_BY,
            persist_state="session",
        )
        is_local, units = way == ways[-1], units if way == ways[0] else None
        choice = choose_local_model() if is_local else None
        offer_policy(policy := policy_in_force())
    model = ready_model(choice)
    if is_local and model is None:
        st.info("Choose a local model. They are fitted on the Models page, and kept in the Library.")
        return

    scoring = units.validated if units else model
    cohort = scoring.model.cohort if scoring else None
    with st.container(key="list-file"):
        file = choose_file(LIST, cohort)
    if file is None:
        workspace().forget("list", "list-alone")
        headers = (
            unit_headers(cohort) if cohort and units else blank_headers(cohort.variables if cohort else ())
        )
        offer_csv("Download a blank list", pd.DataFrame(columns=["id", *headers]), "clinic list")
        st.caption("Leave blank what you do not know." if model else HOW_TO_FILL)
        return
    matching, questions = file.matching(LIST)
    known = [*ALERTING, *(key for key in matching.known if key == "gestation" or not model)]
    summary, columns = st.container(gap="xsmall"), st.container()
    with columns:
        label = "Match columns" + (" (as you matched these headers before)" if file.recalled else "")
        fold(label, partial(show_matching, matching, known, file.correct, more=not model), key="match-list")
    with summary, waiting():
        if units:
            alone = workspace().keep("list-alone", matching, partial(without_model, matching))
            if questions and not alone.questions:
                # An urgent alert must not wait for a column that only the model needs.
                with st.expander(LEFT_OUT, icon=":material/warning:"):
                    ask_about_columns(matching.table, questions, file.correct)
                matching, units, scoring, cohort = alone, None, None, None
            questions = alone.questions
        if questions:
            ask_about_columns(matching.table, questions, file.correct)
            return
        score = partial(scored_list, model) if model else screened_list
        if units:
            score = partial(unit_list, units.validated, units.publication.version)
        inputs = (matching, scoring, policy, date.today())
        scored = workspace().wait_for("list", inputs, "Scoring the list", lambda _: score(matching, policy))
        show_simulated(bool(cohort and cohort.simulated))
        with st.container(horizontal=True, vertical_alignment="center", key="list-headline"):
            st.markdown(f"## {plain(scored.headline)}", anchors=False, width="stretch")
            st.download_button(
                "Download the workbook",
                partial(workbook, scored),
                "scored list.xlsx",
                on_click="ignore",
                icon=":material/download:",
            )
        st.html(render("clinic_list.html", women=scored.shown))
        versions = scored.stamp if unit.is_shared() else ""
        st.caption(plain(f"{scored.about_the_file} {scored.order} {versions}"))
