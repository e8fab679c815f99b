"""What is in hand, and Undo."""

import streamlit as st

from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.widgets.window import mend_controls


def show_work_in_hand(in_clinic: bool) -> None:
    """In clinic the model may be a saved one, so the cohort in hand would mislead."""
    work = workspace().work
    with st.sidebar:
        with st.container():
            if not in_clinic:
                _offer_undo()
            if (cohort := work.cohort) is not None and not in_clinic:
                st.caption(
                    f"**{plain(cohort.name)}**  \n{plain(cohort.outcome_title)}  \n"
                    f"{cohort.events:,} affected, of {cohort.labelled.sum():,} followed up"
                )
            if work.autosave and work.autosave.problem:
                st.warning(f"Your work is not being kept on disk. {plain(work.autosave.problem)}")
        st.caption(f"Gravida is not a certified medical device. {context().about_data}")
        mend_controls()


def _offer_undo() -> None:
    space = workspace()
    if (history := space.work.history) is None or len(history.specs) == 1:
        return
    with st.container(horizontal=True, gap="small"):
        for label, steps in (("Undo", -1), ("Redo", 1)):
            subject = history.subject(steps)
            st.button(
                label,
                key=label,
                help=f"{label} the change to {subject}" if subject else None,
                on_click=space.step,
                args=(steps,),
                type="tertiary",
                icon=f":material/{label.lower()}:",
                disabled=history.neighbour(steps) is None,
            )
