"""What the models lean on, and what their fitting chose."""

import streamlit as st
from plotly.graph_objects import Figure

from gravida.cohorts.cohort import Cohort
from gravida.models.effects import effects
from gravida.models.selection import Selection
from gravida.progress import Progress
from gravida.reporting.cohort_tables import titles_by_name
from gravida.reporting.models import explaining_figures as figures
from gravida.reporting.models.model_figures import (
    elimination_figure,
    rank_table,
    settings_table,
)
from gravida.reporting.models.odds_ratio_table import describe_odds_ratios, odds_ratio_table
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.validation.held_out_importance import held_out_importance
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.progress import show_job, waiting
from gravida_dashboard.widgets.results import offer_csv, show_figure, show_table


def show_details(analysis: Analysis) -> None:
    if context().may_start_heavy_work:
        fold("Which variables matter", lambda: _show_variables(analysis))
    fold("What tuning chose", lambda: show_table(settings_table(analysis)))
    if selection := analysis[analysis.ranking[0]].model.selection:
        with st.expander(f"Variables kept: {len(selection.kept)} of {len(selection.ranks)}"):
            _show_selection(selection, analysis.cohort)


def _show_variables(analysis: Analysis) -> None:
    kind = st.selectbox(
        "Variables of", analysis.ranking, 0, lambda k: analysis[k].model.recipe.label, width=300
    )
    for heading, show in (
        ("Each predictor's effect on risk", _show_effects),
        ("How much the model leans on each", _show_importance),
        ("Odds ratios", _show_odds_ratios),
    ):
        st.markdown(f"**{heading}**")
        with st.container(), waiting():
            show(analysis[kind], analysis.cohort)


def _show_effects(validated: ValidatedModel, cohort: Cohort) -> None:
    space = workspace()
    prevalence = space.work.stated_prevalence

    def draw(told: Progress) -> list[Figure]:
        return figures.effect_figures(effects(validated.at_prevalence(prevalence).model, told), cohort)

    plots = space.wait_for("effects", (validated, prevalence), "Drawing the effects", draw)
    st.caption(figures.EFFECTS)
    group = (
        st.selectbox("Predictors", range(len(plots)), 0, lambda at: f"Group {at + 1}", width=160)
        if plots[1:]
        else 0
    )
    for plot in plots[group : group + 1]:
        show_figure(plot, "Each predictor's effect on risk")


def _show_importance(validated: ValidatedModel, cohort: Cohort) -> None:
    space = workspace()
    st.caption(figures.IMPORTANCE)
    if space.job("importance", validated) is None and st.button("Shuffle each variable"):
        space.start("importance", validated, "Shuffling", lambda told: held_out_importance(validated, told))
    if (falls := show_job(space.job("importance", validated))) is not None:
        show_figure(figures.importance_figure(falls, cohort), "Permutation importance")
        table = falls.rename(titles_by_name(cohort)).round(4).reset_index()
        table.columns = ["Variable", "Fall in AUROC", "Lower 95% limit", "Upper 95% limit"]
        offer_csv("Download these figures", table, "importance", cohort.simulated)


def _show_odds_ratios(validated: ValidatedModel, cohort: Cohort) -> None:
    found = workspace().wait_for(
        "odds-ratios", validated, "Working out the odds ratios", validated.odds_ratios
    )
    st.caption(describe_odds_ratios(found))
    if len(table := odds_ratio_table(found, cohort)):
        picture, numbers = st.columns(2, gap="large")
        with picture:
            if any(not term.obstacle for term in found.terms):
                show_figure(figures.forest_figure(found, cohort), "Forest plot of the odds ratios")
        with numbers:
            show_table(table)
            offer_csv("Download the odds ratios", table, "odds-ratios", cohort.simulated)


def _show_selection(selection: Selection, cohort: Cohort) -> None:
    ranks, curve = st.columns([3, 2], gap="large")
    with ranks:
        show_table(rank_table(selection, cohort))
    with curve:
        show_figure(elimination_figure(selection, cohort.simulated), "Backward elimination")
        st.caption(
            "This curve is of the women who ranked the variables, so it flatters. The main table does not."
        )
