"""What is in hand, on every page."""

import streamlit as st

from gravida_dashboard.classroom import is_classroom
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.widgets.window import ask_before_leaving, mend_controls
from gravida_dashboard.workspace import workspace


def show_work_in_hand(in_clinic: bool) -> None:
    """In clinic the model may be a saved one, so the cohort in hand would mislead."""
    work = workspace().work
    with st.sidebar:
        if (cohort := work.cohort) is not None and not in_clinic:
            st.caption(
                f"**{plain(cohort.name)}**  \n{plain(cohort.outcome_title)}  \n"
                f"{cohort.events:,} affected, of {cohort.labelled.sum():,} followed up"
            )
        data = "In class, enter no real patient." if is_classroom() else "Your data stay on this computer."
        st.caption(f"Gravida is not a certified medical device. {data}")
        mend_controls()
        if work.upload:
            ask_before_leaving()
