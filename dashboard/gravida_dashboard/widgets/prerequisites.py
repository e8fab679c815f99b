"""For a page that lacks its input: what to do, and the way there."""

import streamlit as st

from gravida.cohorts.cohort import Cohort
from gravida.storage.autosave import kept
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.context import context
from gravida_dashboard.navigation import link_to
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.progress import show_until_done
from gravida_dashboard.widgets.text import plain, show_simulated


def need_cohort() -> Cohort | None:
    workspace().wait_for_reading()
    cohort = workspace().work.cohort
    if cohort is None and not context().may_use_real_data:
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
        offer_earlier_work()
    return cohort


def offer_earlier_work() -> None:
    """To a visitor with nothing in hand."""
    show_until_done(workspace().reading)
    if workspace().work.history is None:
        if kept.listing():
            link_to("start", "Carry on with earlier work")
        link_to("library", "Open a saved analysis")


def show_waiting() -> None:
    space = workspace()
    if waiting := space.work.waiting:
        lacking = "columns" if len({choice.column for choice in waiting}) > 1 else "a column"
        st.warning(
            f"This file lacks {lacking} that you chose: {plain('; '.join(map(str, waiting)))}. "
            "Such a choice is left out for now, and applies again with a file that has the column."
        )
        st.button("Drop these choices", on_click=space.edit, args=(lambda _: space.work.run.applied, True))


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
            index=kinds.index(chosen.model.recipe.name),
            format_func=lambda kind: analysis[kind].model.recipe.label,
            key=key,
            on_change=lambda: space.choose(chosen=widget_value(key)),
            label_visibility="collapsed",
            width=260,
        )
        st.caption(f"Outcome: {plain(analysis.cohort.outcome_title)}", width="content")
        show_simulated(analysis.cohort.simulated)
    if problem := space.work.run.refusal("recalibration"):
        st.warning(f"This model is not recalibrated. {plain(str(problem))}")
    return chosen


def explain_stopped_fit() -> None:
    if workspace().stopped_fit and workspace().work.analysis is None:
        st.info("The fit that was running has stopped, because the cohort changed.")


def offer_last_fitted() -> None:
    space = workspace()
    last = space.work.history and space.work.history.fitted
    if last and last.source and not (space.work.analysis or space.work.asked):
        outcome, file = plain(last.columns.outcome or ""), plain(last.source.name)
        label = f"Return to the fitted models of “{outcome}”, in {file}"
        st.button(label, on_click=space.return_to_fitted, type="tertiary", icon=":material/undo:", wrap=True)
