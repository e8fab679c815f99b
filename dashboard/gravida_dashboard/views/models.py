"""Which model predicts best, and is the difference real?"""

import streamlit as st

from gravida.reporting.model_figures import (
    elimination_figure,
    rank_table,
    roc_figure,
    settings_table,
)
from gravida.reporting.model_tables import model_table
from gravida.reporting.wording import describe_split, verdict
from gravida.validation.analysis import Analysis
from gravida.validation.contenders import model_contender
from gravida.validation.findings import analysis_findings
from gravida_dashboard.navigation import link_to
from gravida_dashboard.widgets.fit_form import show_fit_form
from gravida_dashboard.widgets.needs import need_cohort, offer_last_fitted
from gravida_dashboard.widgets.progress import show_job
from gravida_dashboard.widgets.results import show_figure, show_findings, show_table
from gravida_dashboard.widgets.text import plain, show_simulated
from gravida_dashboard.workspace import workspace


def show() -> None:
    st.title("Models")
    if not (cohort := need_cohort()):
        return
    space = workspace()
    with st.container():
        show_simulated(cohort.simulated)
        show_job(space.fitting)
    with st.container():
        if space.work.analysis:
            _show_results(space.work.analysis)
    show_fit_form()
    offer_last_fitted()


def _show_results(analysis: Analysis) -> None:
    best = analysis[analysis.ranking[0]]
    st.markdown(f"#### {plain(verdict(analysis))}", anchors=False)
    contenders = [model_contender(validated) for validated in analysis.models.values()]
    show_table(model_table(contenders))
    curves, notes = st.columns([3, 2], gap="large")
    with curves:
        show_figure(
            workspace().keep("roc", analysis, lambda: roc_figure(contenders, analysis.cohort.simulated)),
            "ROC curves",
        )
    with notes:
        st.caption(
            f"From {len(best.held_out.outcome):,} women whom the models had not seen, "
            f"{best.held_out.outcome.sum():,.0f} of them affected, by {describe_split(best.split)}. "
            f"Of these, {best.held_out.unlike_women} are unlike anyone else and would get no estimate."
        )
        st.caption(
            "AUROC is the chance that an affected woman gets a higher risk than an unaffected one: 0.5 is a "
            "coin toss. Risks are true to their word when observed / expected and the slope are near 1."
        )
        show_findings(analysis_findings(analysis))
        link_to("threshold", "Choose whom to flag")
        with st.expander("What tuning chose"):
            show_table(settings_table(analysis))
    if selection := best.model.selection:
        with st.expander(f"{len(selection.kept)} of {len(selection.ranks)} variables were kept"):
            ranks, curve = st.columns([3, 2], gap="large")
            with ranks:
                show_table(rank_table(selection))
            with curve:
                show_figure(elimination_figure(selection, analysis.cohort.simulated), "Backward elimination")
                st.caption(
                    "This curve is of the women who ranked the variables, so it flatters. The table above does not."
                )
