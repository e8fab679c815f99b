"""Choosing whom to leave out."""

import streamlit as st

from gravida.cohorts.columns import Exclusion
from gravida.cohorts.exclusions import usual_exclusions
from gravida.reading.table import Table
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.cohort.condition import choose_condition
from gravida_dashboard.widgets.text import plain


def choose_exclusions(table: Table) -> None:
    space = workspace()
    chosen = space.work.columns.exclusions
    with st.container(horizontal=True, gap="xsmall"):
        for exclusion in chosen:
            label, others = f"Excluded: {plain(str(exclusion))}", [e for e in chosen if e != exclusion]
            st.button(label, icon=":material/close:", help="Bring them back", on_click=_set, args=others)
    with st.expander("Exclude women"):
        if usual := space.keep("usual", table, lambda: usual_exclusions(table)):
            st.markdown("<small>Common rules for who stays in</small>", unsafe_allow_html=True)
        with st.container(horizontal=True):
            for label, exclusion in usual.items():
                if exclusion not in chosen:
                    leaves = plain(f"Leaves out: {exclusion}")
                    st.button(label, help=leaves, on_click=_set, args=(*chosen, exclusion))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            stated = choose_condition(
                table, "Leave out women whose", f"exclusion-{space.edition}-{len(chosen)}"
            )
            own = stated and Exclusion(**vars(stated))
            st.button("Exclude", disabled=own is None, on_click=_set, args=(*chosen, own))
        st.caption("A woman whose value is unknown stays, and is counted.")


def _set(*exclusions: Exclusion) -> None:
    space = workspace()
    waiting = [e for e in space.work.spec.columns.exclusions if e not in space.work.columns.exclusions]
    space.select(exclusions=tuple(dict.fromkeys([*exclusions, *waiting])))
