"""What the models lean on, and what their fitting chose."""

import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.models.selection import Selection
from gravida.reporting.cohort_tables import titles_by_name
from gravida.reporting.models.model_figures import (
    elimination_figure,
    importance_figure,
    rank_table,
    settings_table,
)
from gravida.validation.analysis import Analysis
from gravida.validation.held_out_importance import held_out_importance
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.progress import show_job
from gravida_dashboard.widgets.results import offer_csv, show_figure, show_table


def show_details(analysis: Analysis) -> None:
    if context().may_start_heavy_work:
        fold("Which variables matter", lambda: _show_importance(analysis))
    fold("What tuning chose", lambda: show_table(settings_table(analysis)))
    if selection := analysis[analysis.ranking[0]].model.selection:
        with st.expander(f"Variables kept: {len(selection.kept)} of {len(selection.ranks)}"):
            _show_selection(selection, analysis.cohort)


def _show_importance(analysis: Analysis) -> None:
    space, simulated = workspace(), analysis.cohort.simulated
    st.caption(
        "Permutation importance: how far the AUROC of held-out women falls when one variable is shuffled. "
        "Variables that stand in for one another each look less important, and none is shown to be a cause."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox(
            "Variables of", analysis.ranking, 0, lambda k: analysis[k].model.recipe.label, width=300
        )
        validated = analysis[kind]
        if space.job("importance", validated) is None and st.button("Shuffle each variable"):
            space.start(
                "importance", validated, "Shuffling", lambda told: held_out_importance(validated, told)
            )
    if (falls := show_job(space.job("importance", validated))) is not None:
        falls = falls.rename(titles_by_name(analysis.cohort))
        show_figure(importance_figure(falls, simulated), "Permutation importance")
        table = falls.round(4).rename_axis("Variable").reset_index(name="Fall in AUROC")
        offer_csv("Download these figures", table, "importance", simulated)


def _show_selection(selection: Selection, cohort: Cohort) -> None:
    ranks, curve = st.columns([3, 2], gap="large")
    with ranks:
        show_table(rank_table(selection, cohort))
    with curve:
        show_figure(elimination_figure(selection, cohort.simulated), "Backward elimination")
        st.caption(
            "This curve is of the women who ranked the variables, so it flatters. The main table does not."
        )
