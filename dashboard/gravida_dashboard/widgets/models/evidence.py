"""The evidence behind the verdict, one view at a time. Only the view on show is computed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.models.splits import CentreSplit
from gravida.reporting.cohort_tables import describe_recount
from gravida.reporting.interval_plot import auroc_plot
from gravida.reporting.models.evaluation_tables import group_table
from gravida.reporting.models.model_figures import (
    calibration_detail,
    drawn_table,
    precision_recall_figure,
    risk_distribution_figure,
    roc_figure,
)
from gravida.reporting.models.model_tables import NO_GROUP_PREVALENCE, subgroup_table
from gravida.reporting.models.model_wording import describe_makeups, describe_rules
from gravida.validation.screeners import Screener, best_first
from gravida.validation.standing import Standing
from gravida.validation.subgroups import grouping_columns
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.choice import switch
from gravida_dashboard.widgets.models.second_cohort import show_second_cohort
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.results import offer_csv, show_figure, show_picture, show_table
from gravida_dashboard.widgets.text import plain

Screeners = tuple[Screener, ...]


@dataclass(frozen=True)
class Chart:
    draw: Callable[[Sequence[Screener], bool], go.Figure]
    reading: str
    needs_risks: bool = False
    one_at_a_time: bool = False


CHARTS = {
    "ROC": Chart(
        roc_figure,
        "The nearer a curve is to the top left, the more affected women it finds for the same false alarms. "
        "AUROC is the area under it: 0.5 is a coin toss, and 1 is perfect.",
    ),
    "Precision-recall": Chart(
        precision_recall_figure,
        "How many of the flagged women are affected, as more of the affected are found. The grey line is "
        "flagging at random. The area under a curve is its average precision.",
    ),
    "Calibration": Chart(
        lambda screeners, simulated: calibration_detail(screeners[0], simulated),
        "On the grey diagonal, risks are true to their word; above it they are too low. Each dot is a group "
        "of women with similar risks. The band and the whiskers are 95% intervals.\n\n"
        "The bars show which risks were given, and the last holds all higher ones. Trust the curve where "
        "the bars are tall.",
        needs_risks=True,
        one_at_a_time=True,
    ),
    "Risks by outcome": Chart(
        risk_distribution_figure,
        "The risks that affected and unaffected women were given. Where they overlap, no threshold can part "
        "them. The last bars hold all higher risks too.",
        needs_risks=True,
    ),
}


def show_evidence(standing: Standing, cohort: Cohort) -> None:
    has_risks = any(screener.scale == "risk" for screener in standing.screeners)
    views = [*(name for name, chart in CHARTS.items() if has_risks or not chart.needs_risks), "Subgroups"]
    views += ["Second cohort"] if workspace().work.chosen and context().may_start_heavy_work else []
    view = switch("Evidence", views, "evidence", wrap=True)
    with st.container(), waiting():
        if view == "Subgroups":
            _show_subgroups(standing.screeners, cohort)
        elif view == "Second cohort":
            show_second_cohort()
        else:
            _show_chart(view, standing, cohort)


def _show_chart(name: str, standing: Standing, cohort: Cohort) -> None:
    space, chart, screeners = workspace(), CHARTS[name], standing.screeners
    picture, notes = st.columns(2 if name == "ROC" else [2, 1], gap="large")
    with notes:
        if name == "ROC":
            _show_aurocs(standing)
        if chart.one_at_a_time:
            screeners = (_choose([s for s in standing.ranked if s.scale == "risk"], f"{name} of"),)
        st.caption(chart.reading)
        as_table = st.toggle("Show as a table", key="evidence-as-table")
    with picture:
        plot = space.wait_for(
            name, screeners, "Drawing the chart", lambda _: chart.draw(screeners, cohort.simulated)
        )
        if as_table:
            _show_numbers(
                space.keep("drawn-table", (name, screeners), lambda: drawn_table(plot)), name, cohort
            )
        else:
            show_figure(plot, f"{name} chart")


def _show_aurocs(standing: Standing) -> None:
    analysis = workspace().work.analysis
    show_picture(auroc_plot(standing.screeners))
    if said := f"{describe_rules(standing)} {describe_makeups(analysis) if analysis else ''}".strip():
        st.markdown(plain(said))


def _choose(screeners: Sequence[Screener], label: str) -> Screener:
    return screeners[st.selectbox(label, range(len(screeners)), 0, lambda at: screeners[at].label, width=300)]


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
        screener = _choose(ranked, "Results of")
    if column is None:
        return
    values = table.values[table.settled(column).name] if table else cohort.values[column]
    # Only the chosen model has a threshold.
    flagging = chosen if chosen and screener.fitted and screener.name == chosen.model.recipe.name else None
    found = space.wait_for(
        "subgroups",
        (screener, column, flagging),
        "Testing each group",
        lambda _: (
            group_table(screener, flagging, values, cohort, column)
            if flagging
            else subgroup_table(screener, values, cohort)
        ),
    )
    _show_numbers(found, "Subgroups", cohort)
    alike = "Women within a group are more alike, so its AUROC is often lower than the whole cohort's."
    st.caption(plain(f"{describe_recount(table, column)} {alike}"))
    if screener.held_out.prevalence:
        st.caption(NO_GROUP_PREVALENCE)


def _show_numbers(table: pd.DataFrame, name: str, cohort: Cohort) -> None:
    show_table(table)
    offer_csv("Download this table", table, name.lower(), cohort.simulated)
