"""Which model predicts best, and is the difference real?"""

import pandas as pd
import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.cohorts.findings import repeat_findings
from gravida.progress import Progress
from gravida.reporting.models.model_tables import model_table
from gravida.reporting.models.model_wording import (
    comparison_verdict,
    describe_held_out,
    describe_makeups,
    describe_prevalence,
)
from gravida.validation.findings import analysis_findings, comparator_findings
from gravida.validation.screeners import Screener, all_screeners
from gravida_dashboard.context import context
from gravida_dashboard.navigation import link_to
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.models.comparators import choose_comparators, comparators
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
from gravida_dashboard.widgets.results import load_charts, show_findings, show_table
from gravida_dashboard.widgets.text import plain, show_simulated

AUROC = "AUROC is the chance that an affected woman is ranked above an unaffected one: 0.5 is a coin toss."


def show() -> None:
    st.title("Models", anchor=False)
    if not (cohort := need_cohort()):
        return
    space = workspace()
    with st.container():
        show_simulated(cohort.simulated)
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

    def compare(_: Progress) -> tuple[tuple[Screener, ...], str, pd.DataFrame]:
        screeners = all_screeners(analysis, others, prevalence)
        return screeners, comparison_verdict(screeners), model_table(screeners)

    screeners, verdict, table = space.wait_for(
        "screeners", (analysis, *others, prevalence), "Comparing the models", compare
    )
    st.markdown(f"## {plain(verdict)}", anchors=False, help=AUROC)
    show_table(table)
    source = (
        describe_held_out(models[0]) if models else "No model is fitted: these scores are tested as given."
    )
    st.caption(f"{source} {describe_prevalence(prevalence)}")
    if analysis:
        st.caption(plain(describe_makeups(analysis)))
    show_evidence(screeners, cohort)
    of_models = analysis_findings(analysis) if analysis else []
    show_findings([*repeat_findings(cohort), *of_models, *comparator_findings(others)])
    if analysis:
        link_to("threshold", "Choose whom to flag")
