"""Who on this list needs attention?"""

from functools import partial

import pandas as pd
import streamlit as st

from gravida.clinical.screening import blank_headers
from gravida.cohorts.choices import ReadingChoices
from gravida.reporting.list_wording import scored_list, screened_list
from gravida_dashboard.widgets.local_model import choose_local_model, ready_model
from gravida_dashboard.widgets.other_file import answers_about, use_file
from gravida_dashboard.widgets.reading import match_columns
from gravida_dashboard.widgets.results import offer_csv, show_table
from gravida_dashboard.widgets.text import plain, show_simulated

GUIDELINES, LOCAL = "The guidelines and the competing-risks model", "A local model"
LIST = "A list, with a row for each woman"
HOW_TO_FILL = (
    "Leave blank what you do not know. Answer her history with yes or no. Gestation is 12+3; "
    "diabetes is none, type 1 or type 2; ethnicity is Black, East Asian, mixed, South Asian, white or other. "
    "A list with your own headers will do too."
)


def show() -> None:
    st.title("Clinic list")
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
    local = ready_model(choice)
    if way == LOCAL and local is None:
        st.info("Choose a local model. They are fitted on the Models page, and kept in the Library.")
        return

    choices, model = (local.choices, local.validated) if local else (ReadingChoices(), None)
    use = partial(scored_list, model) if model else screened_list
    if scored := use_file(LIST, choices, model, use):
        show_simulated(bool(model and model.model.cohort.simulated))
        st.markdown(f"## {plain(scored.headline)}", anchors=False)
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_csv("Download the scored list", scored.everyone, "scored list")
            st.caption(
                plain(f"{scored.about_the_file} {scored.unmatched.summary if scored.unmatched else ''}")
            )
        if unmatched := scored.unmatched:
            with st.expander("See what the file lacks, and match its columns"):
                st.caption(plain(unmatched.absent))
                if unmatched.matches:
                    match_columns(unmatched.matches, answers_about(LIST))
        with st.container(key="clinic-list"):
            show_table(scored.shown)
        st.caption(scored.order)
    else:
        headers = blank_headers(model.model.cohort.variables if model else ())
        offer_csv("Download a blank list", pd.DataFrame(columns=["id", *headers]), "clinic list")
        st.caption("Leave blank what you do not know." if model else HOW_TO_FILL)
