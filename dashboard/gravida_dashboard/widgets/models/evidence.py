"""The evidence behind the table of models, one view at a time. Only the view on show is computed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.models.splits import CentreSplit
from gravida.reporting.cohort_tables import describe_recount
from gravida.reporting.models.model_figures import (
    calibration_figure,
    drawn_table,
    precision_recall_figure,
    risk_distribution_figure,
    roc_figure,
)
from gravida.reporting.models.model_tables import (
    INTERVALS,
    NO_GROUP_PREVALENCE,
    describe_differences,
    difference_table,
    interval_table,
    subgroup_table,
)
from gravida.validation.screeners import Screener, best_first
from gravida.validation.subgroups import grouping_columns
from gravida_dashboard.context import context, require
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.choice import switch
from gravida_dashboard.widgets.models.second_cohort import show_second_cohort
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.results import offer_csv, show_figure, show_table
from gravida_dashboard.widgets.text import plain

Screeners = tuple[Screener, ...]
HEAVY = ("Intervals", "Second cohort")


@dataclass(frozen=True)
class Chart:
    draw: Callable[[Sequence[Screener], bool], go.Figure]
    reading: str
    needs_risks: bool = False


CHARTS = {
    "ROC": Chart(
        roc_figure,
        "Each point of a curve is one threshold. The nearer the top left corner, the more affected women are "
        "found for the same false alarms. A guideline has no threshold, so it is one point.",
    ),
    "Precision-recall": Chart(
        precision_recall_figure,
        "How many of the flagged women are affected, as more of the affected are found. The grey line is "
        "flagging at random. The area under a curve is its average precision.",
    ),
    "Calibration": Chart(
        calibration_figure,
        "On the grey diagonal, risks are true to their word; above it they are too low. The band is the 95% "
        "interval, over the middle 98% of risks. Ideally the intercept is 0, and the slope and "
        "observed / expected are 1.",
        needs_risks=True,
    ),
    "Risks by outcome": Chart(
        risk_distribution_figure,
        "The risks that affected and unaffected women were given. Where they overlap, no threshold can part "
        "them. The last bars hold all higher risks too.",
        needs_risks=True,
    ),
}


def show_evidence(screeners: Screeners, cohort: Cohort) -> None:
    has_risks = any(screener.scale == "risk" for screener in screeners)
    views = [name for name, chart in CHARTS.items() if has_risks or not chart.needs_risks]
    views += (["Differences"] if len(screeners) > 1 else []) + ["Intervals", "Subgroups"]
    views += ["Second cohort"] if workspace().work.chosen else []
    allowed = [name for name in views if name not in HEAVY or context().may_start_heavy_work]
    view = switch("Evidence", allowed, "evidence", wrap=True)
    with st.container(), waiting():
        if view == "Differences":
            _show_differences(screeners, cohort)
        elif view == "Intervals":
            _show_intervals(screeners, cohort)
        elif view == "Subgroups":
            _show_subgroups(screeners, cohort)
        elif view == "Second cohort":
            show_second_cohort()
        else:
            _show_chart(view, screeners, cohort)


def _show_chart(name: str, screeners: Screeners, cohort: Cohort) -> None:
    space, chart = workspace(), CHARTS[name]
    plot = space.wait_for(
        name, screeners, "Drawing the chart", lambda _: chart.draw(screeners, cohort.simulated)
    )
    picture, notes = st.columns([2, 1], gap="large")
    with notes:
        st.caption(chart.reading)
        as_table = st.toggle("Show as a table", key="evidence-as-table")
    with picture:
        if as_table:
            _show_numbers(
                space.keep("drawn-table", (name, screeners), lambda: drawn_table(plot)), name, cohort
            )
        else:
            show_figure(plot, f"{name} chart")


def _show_differences(screeners: Screeners, cohort: Cohort) -> None:
    st.caption(describe_differences(screeners))
    table = workspace().wait_for(
        "differences", screeners, "Comparing each pair", lambda _: difference_table(screeners)
    )
    _show_numbers(table, "Differences", cohort)


def _show_intervals(screeners: Screeners, cohort: Cohort) -> None:
    st.caption(f"{INTERVALS} The models are not refitted.")
    require(context().may_start_heavy_work, "Resampling")
    table = workspace().wait_for("intervals", screeners, "Resampling", partial(interval_table, screeners))
    _show_numbers(table, "Intervals", cohort)


def _show_subgroups(screeners: Screeners, cohort: Cohort) -> None:
    space = workspace()
    table, chosen = space.work.table, space.work.chosen
    columns = grouping_columns(table, cohort)
    centre = space.work.columns.centre if chosen and isinstance(chosen.split, CentreSplit) else None
    with st.container(horizontal=True):
        start = columns.index(centre) if centre in columns else None
        key = f"subgroups-{space.edition}-{centre}"
        column = st.selectbox(
            "Group the women by", columns, start, key=key, persist_state="session", width=300
        )
        ranked = sorted(best_first(screeners), key=lambda screener: not screener.fitted)
        position = st.selectbox("Results of", range(len(ranked)), 0, lambda at: ranked[at].label, width=300)
    if column is None:
        return
    values = table.values[table.settled(column).name] if table else cohort.values[column]
    screener = ranked[position]
    found = space.wait_for(
        "subgroups",
        (screener, column),
        "Testing each group",
        lambda _: subgroup_table(screener, values, cohort),
    )
    _show_numbers(found, "Subgroups", cohort)
    alike = "Women within a group are more alike, so its AUROC is often lower than the whole cohort's."
    st.caption(plain(f"{describe_recount(table, column)} {alike}"))
    if screener.held_out.prevalence:
        st.caption(NO_GROUP_PREVALENCE)


def _show_numbers(table: pd.DataFrame, name: str, cohort: Cohort) -> None:
    show_table(table)
    offer_csv("Download this table", table, name.lower(), cohort.simulated)
