"""A cohort in pictures, and the tables that a paper gives about it. Only what is on show is computed."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.reporting import cohort_tables as tables
from gravida.reporting.distributions import distributions, distributions_html
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.results import offer_csv, show_picture, show_table

TABS = ("Flow", "Baseline", "Lost to follow-up", "Gaps", "Sample size")
LOST = "If the women who were lost differ from the rest, the results may not hold for them."
TESTS = "Each test is chosen to fit its variable. A group with under five values gets no summary."
MOST_IN_VIEW = 12


def show_distributions(cohort: Cohort) -> None:
    if not cohort.variables:
        return
    each = workspace().wait_for("distributions", cohort, "Drawing the women", lambda _: distributions(cohort))
    show_picture(distributions_html(each[:MOST_IN_VIEW]))
    if rest := each[MOST_IN_VIEW:]:
        fold(
            f"The other predictors ({len(rest)})", lambda: show_picture(distributions_html(rest)), key="rest"
        )


def show_details(cohort: Cohort) -> None:
    for name, tab in zip(TABS, st.tabs(TABS, key="cohort-details", on_change="rerun"), strict=True):
        if tab.open:
            with tab:
                _show_tab(name, cohort)


def _show_tab(name: str, cohort: Cohort) -> None:
    if name == "Flow":
        _show("flow", tables.flow_table, cohort)
    elif name == "Sample size":
        st.markdown(tables.describe_sample_size(cohort), width=760)
    elif not cohort.variables:
        st.markdown("Choose predictors to see this table.")
    elif name == "Baseline":
        st.caption(TESTS)
        _show("baseline", tables.baseline_table, cohort)
    elif name == "Gaps":
        each, together = st.columns([3, 2], gap="large")
        with each:
            _show("predictors", tables.predictor_table, cohort)
        with together:
            _show("gaps", tables.gap_table, cohort)
    elif cohort.unknown_outcomes:
        st.caption(f"{LOST} {TESTS}")
        _show("follow-up", tables.follow_up_table, cohort)
    else:
        st.markdown("Every woman's outcome is known.")


def _show(name: str, make: Callable[[Cohort], pd.DataFrame], cohort: Cohort) -> None:
    table = workspace().wait_for(f"cohort-{name}", cohort, "Making the table", lambda _: make(cohort))
    show_table(table)
    offer_csv(f"Download the {name} table", table, name, cohort.simulated)
