"""What is this woman's risk, and what do the guidelines say?"""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gravida.assessment.uncertainty import Jackknife, jackknife
from gravida.assessment.visit import assess_locally, assess_visit
from gravida.reporting.clinic.visit_wording import visit_words
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.context import context
from gravida_dashboard.state.form_state import Entered
from gravida_dashboard.state.jobs import Job
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.clinic.invented_women import offer_invented_women
from gravida_dashboard.widgets.clinic.local_model import choose_local_model, ready_model
from gravida_dashboard.widgets.clinic.visit_form import choose_units, show_form, was_asked_for
from gravida_dashboard.widgets.clinic.visit_result import offer_print, show_result
from gravida_dashboard.widgets.progress import show_until_done
from gravida_dashboard.widgets.text import plain, show_simulated


def show() -> None:
    form = workspace().form
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        st.title("Assess", anchor=False)
        choice = choose_local_model()
    with st.container():
        validated = ready_model(choice)
    cohort = validated.model.cohort if validated else None
    if form.entered and was_asked_for(form.entered, cohort):
        if not context().may_use_real_data or form.invented:
            offer_invented_women()
        _show_result(bar, form.entered, validated)
        return
    if form.entered:
        form.entered, form.asked_more = None, True
    with bar if context().may_use_real_data else st.container():
        offer_invented_women(folded=context().may_use_real_data)
    with bar:
        choose_units()
        st.button("Next woman", on_click=form.next_woman)
    with st.container(horizontal=True):
        if form.invented:
            st.badge("An invented woman, for teaching", color="orange")
        if form.asked_more and cohort:
            st.badge("This model asks for more of her values. What you typed is kept.")
        show_simulated(bool(cohort and cohort.simulated))
    if entered := show_form(cohort):
        form.entered, form.asked_more = entered, False
        st.rerun()
    if validated:
        # Only now, or they would hold up the form.
        _refits(validated)


def _refits(validated: ValidatedModel) -> Job[Jackknife]:
    """Those behind her interval, made while the form is being filled in."""
    space, model = workspace(), (validated.unadjusted or validated).model
    return space.job("refits", model) or space.start(
        "refits", model, "Working out the interval", partial(jackknife, model)
    )


def _show_result(bar: DeltaGenerator, entered: Entered, validated: ValidatedModel | None) -> None:
    form, refits = workspace().form, _refits(validated) if validated else None
    refitted = refits.result if refits else None
    local = assess_locally(validated, entered.table, refitted) if validated else None
    words = visit_words(assess_visit(entered.woman), local, example=bool(form.invented))
    with bar:
        st.button("Change her values", on_click=form.withdraw_result)
        offer_print(words)
        st.button("Next woman", on_click=form.next_woman, type="primary")
    st.markdown(plain(words.summary))
    show_result(words, local)
    if not refitted:
        show_until_done(refits)
