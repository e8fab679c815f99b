"""For a page that lacks its input: what to do, and the way there."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from gravida_dashboard.classroom import is_classroom
from gravida_dashboard.navigation import link_to
from gravida_dashboard.widgets.progress import show_until_done
from gravida_dashboard.widgets.text import plain, show_simulated
from gravida_dashboard.workspace import widget_value, workspace

if TYPE_CHECKING:
    from gravida.cohorts.cohort import Cohort
    from gravida.validation.analysis import ValidatedModel
    from gravida_dashboard.work import Work


def need_cohort() -> Cohort | None:
    workspace().wait_for_reading()
    cohort = workspace().work.cohort
    if cohort is None and is_classroom():
        st.info("This page shows one of the examples.")
        link_to("start", "Pick an example")
    elif cohort is None and (table := workspace().work.table) is not None:
        waiting = "has a problem to settle" if workspace().work.problem else "has no outcome chosen yet"
        st.info(f"{plain(table.name)} {waiting}.")
        link_to("cohort", "Back to the cohort")
        offer_last_fitted()
    elif cohort is None:
        st.info("This page needs a cohort, with an outcome and predictors.")
        link_to("cohort", "Upload a file or pick an example")
        offer_last_fitted()
        explain_refresh()
    return cohort


def explain_refresh() -> None:
    """To a visitor with nothing in hand, who may have had something a moment ago."""
    if workspace().work.table is None and workspace().work.cohort is None:
        link_to("library", "Open a saved analysis")
        st.caption(
            "Was your work here? Refreshing or closing the tab clears it, so that no patient data linger. "
            "Upload the file again, and save the model in the Library to keep it."
        )


def need_model() -> ValidatedModel | None:
    space = workspace()
    space.wait_for_reading()
    if space.fitting and space.fitting.awaited:
        show_until_done(space.fitting)
    elif space.work.chosen is None and need_cohort():
        st.info("This page needs a fitted model.")
        link_to("models", "Fit the models")
        offer_last_fitted()
    return choose_model()


def choose_model() -> ValidatedModel | None:
    """The chosen model, under a control that chooses another."""
    space = workspace()
    analysis, chosen = space.work.analysis, space.work.chosen
    if analysis is None or chosen is None:
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        kinds, key = list(analysis.models), f"model-{space.edition}-{space.model_edition}"
        st.selectbox(
            "Model",
            kinds,
            index=kinds.index(chosen.model.recipe.kind),
            format_func=lambda kind: analysis[kind].model.recipe.label,
            key=key,
            on_change=lambda: space.choose_model(widget_value(key)),
            label_visibility="collapsed",
            width=260,
        )
        st.caption(f"Outcome: {plain(analysis.cohort.outcome_title)}", width="content")
        show_simulated(analysis.cohort.simulated)
    return chosen


def explain_stopped_fit() -> None:
    if workspace().stopped_fit and workspace().work.analysis is None:
        st.info("The fit that was running has stopped, because the cohort changed.")


def offer_last_fitted() -> None:
    space = workspace()
    last = space.last_fitted
    if last and last.analysis is not space.work.analysis and (cohort := last.cohort):
        label = f"Return to the fitted models of “{plain(cohort.outcome_title)}”, in {plain(cohort.name)}"
        _offer_return(label, last, "undo")
    if (aside := space.set_aside) and aside.upload and not aside.has_cohort_of(space.work):
        label = f"Return to the cohort that you had not yet fitted, in {plain(aside.upload.name)}"
        _offer_return(label, aside, "redo")


def _offer_return(label: str, work: Work, icon: str) -> None:
    go = workspace().return_to
    st.button(label, on_click=go, args=(work,), type="tertiary", icon=f":material/{icon}:", wrap=True)
