"""Every figure of every model, with its interval, in one table."""

from functools import partial

import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.parallel import apart
from gravida.reporting.models import model_tables as tables
from gravida.validation.standing import Standing
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.results import offer_csv, show_table
from gravida_dashboard.widgets.text import plain

IDEALLY = "Ideally the intercept is 0, and the slope and observed / expected are 1."
DIFFERENCES = "A difference whose interval includes 0 is not clear."


def show_comparison_table(standing: Standing, cohort: Cohort, source: str) -> None:
    """The figures stand without their resampled intervals until those are ready."""
    space, screeners = workspace(), standing.screeners
    place, table = st.container(key="comparison"), None
    notes = [source, DIFFERENCES if standing.gaps else ""]
    notes += [IDEALLY] if any(screener.scale == "risk" for screener in screeners) else []
    with st.container(key="resampling"), waiting():
        if context().may_start_heavy_work:
            table = space.wait_for(
                "intervals", standing, "Resampling", apart(partial(tables.interval_table, screeners))
            )
            notes.append(tables.INTERVALS)
    with place, waiting():
        st.subheader(f"All the figures for {plain(cohort.name or 'this cohort')}", anchor=False)
        if table is None:
            table = space.wait_for(
                "figures", standing, "Making the table", lambda _: tables.model_table(screeners)
            )
        show_table(table := tables.with_differences(table, standing))
        st.caption(" ".join(notes))
        offer_csv("Download the comparison", table, "models", cohort.simulated)
    if standing.gaps and not all(screener.fitted for screener in screeners):
        fold("Each guideline or marker against each of the others", partial(_show_pairs, standing, cohort))


def _show_pairs(standing: Standing, cohort: Cohort) -> None:
    screeners = standing.screeners
    with waiting():
        table = workspace().wait_for(
            "differences", standing, "Comparing each pair", lambda _: tables.difference_table(screeners)
        )
        show_table(table)
        st.caption(tables.describe_differences(screeners))
        offer_csv("Download the differences", table, "differences", cohort.simulated)
