"""The tables that a paper gives about its cohort. Only the one on show is computed."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.reporting import cohort_tables as tables
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.results import offer_csv, show_table

TESTS = "Each test is chosen to fit its variable. A group with under five values gets no summary."


def show_details(cohort: Cohort) -> None:
    sections = {
        "Flow": _flow,
        "Baseline": _baseline,
        "Lost to follow-up": _follow_up,
        "Gaps": _gaps,
        "Sample size": _sample_size,
    }
    tabs = st.tabs(list(sections), key="cohort-details", on_change="rerun")
    for tab, show in zip(tabs, sections.values(), strict=True):
        if not tab.open:
            continue
        with tab:
            if cohort.variables or show in (_flow, _sample_size):
                show(cohort)
            else:
                st.markdown("Choose predictors to see this table.")


def _flow(cohort: Cohort) -> None:
    _show("flow", tables.flow_table, cohort)


def _baseline(cohort: Cohort) -> None:
    st.caption(TESTS)
    _show("baseline", tables.baseline_table, cohort)


def _follow_up(cohort: Cohort) -> None:
    if not cohort.unknown_outcomes:
        st.markdown("Every woman's outcome is known.")
        return
    st.caption(f"If the women who were lost differ from the rest, the results may not hold for them. {TESTS}")
    _show("follow-up", tables.follow_up_table, cohort)


def _gaps(cohort: Cohort) -> None:
    each, together = st.columns([3, 2], gap="large")
    with each:
        _show("predictors", tables.predictor_table, cohort)
    with together:
        _show("gaps", tables.gap_table, cohort)


def _sample_size(cohort: Cohort) -> None:
    st.markdown(tables.describe_sample_size(cohort), width=760)


def _show(name: str, make: Callable[[Cohort], pd.DataFrame], cohort: Cohort) -> None:
    table = workspace().wait_for(f"cohort-{name}", cohort, "Making the table", lambda _: make(cohort))
    show_table(table)
    offer_csv(f"Download the {name} table", table, name, cohort.simulated)
