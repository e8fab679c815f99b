"""What is in hand, and Undo."""

import streamlit as st

from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.text import plain


def show_work_in_hand() -> None:
    work = workspace().work
    if (cohort := work.cohort) is not None:
        st.caption(
            f"**{plain(cohort.name)}** · {plain(cohort.outcome_title)} · "
            f"{cohort.events:,} affected, of {cohort.labelled.sum():,} followed up",
            width="content",
        )
    _offer_undo()


def _offer_undo() -> None:
    space = workspace()
    if (history := space.work.history) is None or len(history.specs) == 1:
        return
    with st.container(horizontal=True, gap="small", width="content"):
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
