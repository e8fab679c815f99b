"""Who on this list needs attention?"""

from functools import partial

import pandas as pd
import streamlit as st

from gravida.clinical.screening import blank_headers
from gravida.matching.columns import ALERTING
from gravida.reporting.clinic.list_wording import scored_list, screened_list
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.clinic.local_model import choose_local_model, ready_model
from gravida_dashboard.widgets.files.matching import ask_about_columns, show_matching
from gravida_dashboard.widgets.files.other_file import choose_file
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.results import offer_csv, show_table
from gravida_dashboard.widgets.text import plain, show_simulated

GUIDELINES = "The guidelines and published models"
LOCAL = "A local model"
LIST = "A list, with a row for each woman"
HOW_TO_FILL = (
    "Leave blank what you do not know. Answer her history with yes or no. Gestation is 12+3; "
    "diabetes is none, type 1 or type 2; ethnicity is Black, East Asian, mixed, South Asian, white or other. "
    "A list with your own headers will do too."
)


def show() -> None:
    st.title("Clinic list", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        way = st.radio(
            "Score it by",
            [GUIDELINES, LOCAL],
            horizontal=True,
            label_visibility="collapsed",
            key="list-by",
            persist_state="session",
        )
        choice = choose_local_model() if way == LOCAL else None
    model = ready_model(choice)
    if way == LOCAL and model is None:
        st.info("Choose a local model. They are fitted on the Models page, and kept in the Library.")
        return

    cohort = model.model.cohort if model else None
    if (file := choose_file(LIST, cohort)) is None:
        workspace().forget("list")
        headers = blank_headers(cohort.variables if cohort else ())
        offer_csv("Download a blank list", pd.DataFrame(columns=["id", *headers]), "clinic list")
        st.caption("Leave blank what you do not know." if model else HOW_TO_FILL)
        return
    matching, questions = file.matching(LIST)
    known = [*ALERTING, *(key for key in matching.known if key == "gestation" or not model)]
    summary, columns, results = st.container(), st.container(), st.container()
    with columns:
        label = "Match columns" + (" (as you matched these headers before)" if file.recalled else "")
        fold(label, partial(show_matching, matching, known, file.correct, more=not model), key="match-list")
    with summary, waiting():
        if questions:
            ask_about_columns(matching.table, questions, file.correct)
            return
        score = partial(scored_list, model, matching) if model else partial(screened_list, matching)
        scored = workspace().wait_for("list", (matching, model), "Scoring the list", lambda _: score())
        show_simulated(bool(cohort and cohort.simulated))
        st.markdown(f"## {plain(scored.headline)}", anchors=False)
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_csv("Download the scored list", scored.everyone, "scored list")
            st.caption(plain(scored.about_the_file))
        with results.container(key="clinic-list"):
            show_table(scored.shown)
        results.caption(scored.order)
