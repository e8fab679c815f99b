"""Choosing whom to leave out."""

import streamlit as st

from gravida.cohorts.columns import Exclusion
from gravida.cohorts.exclusions import COMPARISONS_FOR, usual_exclusions
from gravida.reading.table import Table
from gravida_dashboard.state.workspace import workspace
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
            own = _own_exclusion(table, f"exclusion-{space.edition}-{len(chosen)}")
            st.button("Exclude", disabled=own is None, on_click=_set, args=(*chosen, own))
        st.caption("A woman whose value is unknown stays, and is counted.")


def _own_exclusion(table: Table, key: str) -> Exclusion | None:
    names = [variable.name for variable in table.variables if variable.kind != "text"]
    name = st.selectbox("Leave out women whose", names, index=None, placeholder="Column", key=key)
    if name is None:
        return None
    variable, key = table.variable(name), f"{key}-{name}"
    comparison = st.selectbox("Comparison", COMPARISONS_FOR[variable.kind], key=f"{key}-how", width=120)
    if comparison == "is missing":
        return Exclusion(name, comparison)
    if variable.kind in ("binary", "category"):
        value = st.selectbox("Value", variable.levels or ("yes", "no"), key=f"{key}-value", width=120)
    else:
        hint = "2024-01-31" if variable.kind == "date" else variable.unit
        value = st.text_input("Value", placeholder=hint, key=f"{key}-value", width=120, live=True)
    return Exclusion(name, comparison, value) if value.strip() else None


def _set(*exclusions: Exclusion) -> None:
    space = workspace()
    waiting = [e for e in space.work.spec.columns.exclusions if e not in space.work.columns.exclusions]
    space.select(exclusions=tuple(dict.fromkeys([*exclusions, *waiting])))
