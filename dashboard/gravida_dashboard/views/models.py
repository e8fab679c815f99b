"""Which model predicts best, and is the difference real?"""

import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.cohorts.examples import EXAMPLES
from gravida.cohorts.findings import repeat_findings
from gravida.progress import Progress
from gravida.reporting.models.model_wording import describe_held_out, describe_prevalence, headline_verdict
from gravida.validation.findings import analysis_findings, comparator_findings
from gravida.validation.screeners import Screener, all_screeners
from gravida.validation.standing import Standing, standing_of
from gravida_dashboard.context import context
from gravida_dashboard.navigation import link_to
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.models.comparators import choose_comparators, comparators
from gravida_dashboard.widgets.models.comparison_table import show_comparison_table
from gravida_dashboard.widgets.models.details import show_details
from gravida_dashboard.widgets.models.evidence import show_evidence
from gravida_dashboard.widgets.models.fit_form import show_fit_form
from gravida_dashboard.widgets.prerequisites import (
    explain_stopped_fit,
    need_cohort,
    offer_last_fitted,
    show_waiting,
)
from gravida_dashboard.widgets.progress import show_until_done, waiting
from gravida_dashboard.widgets.results import show_findings
from gravida_dashboard.widgets.text import plain, show_simulated
from gravida_dashboard.widgets.window import load_charts


def show() -> None:
    st.title("Models", anchor=False)
    if not (cohort := need_cohort()):
        return
    space = workspace()
    with st.container(key="notices"):
        show_simulated(cohort.simulated and not space.work.analysis)
        show_waiting()
        explain_stopped_fit()
        show_until_done(space.fitting)
        if space.fitting and space.fitting.running and not space.work.analysis:
            load_charts()
        if cohort.variables and not (space.work.analysis or space.fitting):
            st.info(
                "No model is fitted to the cohort as it now stands. Choose the models below, and fit them."
            )
    results, problems = st.container(), st.container()
    fold("Compare with a guideline, or your own risk or marker", choose_comparators, not cohort.variables)
    with results, waiting():
        with problems:
            others = comparators()
        if space.work.analysis or others:
            _show_results(cohort, others)
        elif not cohort.variables:
            st.info("With no predictors, you can test a guideline, or a risk or marker that your file holds.")
    with st.container():
        if space.work.analysis:
            show_details(space.work.analysis)
    if not context().may_start_heavy_work:
        return
    if space.work.analysis:
        fold("Fit other models, or in another way", show_fit_form)
    elif cohort.variables:
        with st.container(border=True):
            show_fit_form()
    else:
        link_to("cohort", "Choose predictors, to fit a model")
    offer_last_fitted()


def _show_results(cohort: Cohort, others: list[Screener]) -> None:
    space = workspace()
    analysis, prevalence = space.work.analysis, space.work.stated_prevalence
    models = list(analysis.models.values()) if analysis else []

    def compare(_: Progress) -> Standing:
        return standing_of(all_screeners(analysis, others, prevalence))

    standing = space.wait_for("standing", (analysis, *others, prevalence), "Comparing the models", compare)
    with st.container(gap="xxsmall", key="verdict"):
        st.header(plain(headline_verdict(standing)), anchor=False)
        with st.container(horizontal=True, vertical_alignment="center"):
            show_simulated(cohort.simulated and bool(analysis))
            if space.work.example:
                st.caption(EXAMPLES[space.work.example].women)
    show_evidence(standing, cohort)
    source = (
        describe_held_out(models[0]) if models else "No model is fitted: these scores are tested as given."
    )
    with st.container():
        show_comparison_table(standing, cohort, f"{source} {describe_prevalence(prevalence)}")
    of_models = analysis_findings(analysis) if analysis else []
    show_findings([*repeat_findings(cohort), *of_models, *comparator_findings(others)])
    if analysis:
        link_to("threshold", "Choose whom to flag")
