"""The prevalence that a case-control sample's figures are corrected to."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from gravida.decisions.rescaling import Rescaling, rescaling
from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.reporting.threshold.wording import describe_rescaling, in_force, risk_words, typed_prevalence
from gravida.reporting.wording import percent
from gravida.spec.run import Run
from gravida.spec.spec import Spec
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.text import plain, show_error


def show_correction() -> None:
    if (prevalence := _prevalence()) is not None:
        words = in_force(prevalence, _recalibrated_to(), risks_corrected=workspace().work.chosen is not None)
        st.markdown(f"**{plain(words)}.** The 2 × 2 table counts this cohort's own women.")


def show_rescaling() -> None:
    """Straight after a prevalence or a recalibration has moved the risks under a threshold placed by hand."""
    if (change := _rescaling()) is not None:
        st.warning(describe_rescaling(change))
        st.button(
            f"Flag the same women as before, from {risk_words(change.same_women)}",
            on_click=workspace().flag,
            kwargs={"rule": Rule("risk", change.same_women)},
        )


def choose_prevalence() -> None:
    space, stated = workspace(), None if _recalibrated_to() else _prevalence()
    assert space.work.cohort is not None
    key = f"prevalence-{space.edition}-{stated}"

    def state() -> None:
        with suppress(InputError):
            prevalence = typed_prevalence(widget_value(key))
            space.edit(lambda spec: spec.not_recalibrated().with_flagging(prevalence=prevalence))

    with st.expander("Prevalence, for a case-control sample"):
        typed = st.text_input(
            "Prevalence in your population, per cent",
            f"{100 * stated:g}" if stated else "",
            key=key,
            on_change=state,
            width=300,
        )
        try:
            typed_prevalence(typed)
        except InputError as error:
            show_error(InputError(f"{error} Nothing has changed."))
        st.caption(
            f"In this cohort {percent(space.work.cohort.prevalence)} are affected. Leave this blank unless "
            "women were sampled by their outcome. It corrects a model's risks, here and on Assess, and all "
            "predictive values, figures per 1,000 and net benefit. A comparator's risks stay as given."
        )
        if _recalibrated_to():
            st.caption("A prevalence typed here takes the place of the recalibration.")
            st.button("Remove the recalibration", on_click=space.edit, args=(Spec.not_recalibrated,))


def _rescaling() -> Rescaling | None:
    work = workspace().work
    now, last = work.chosen, work.history and work.history.neighbour(-1)
    if not (now and last and now.rule.name == "risk" and last.flagging.rule == now.rule):
        return None
    # Any other change could make the last spec slow to run, and its women other than these.
    if replace(last, by_outcome=work.spec.by_outcome, chosen=work.spec.chosen) != work.spec:
        return None
    before = Run(last, work.run.store).attempt("chosen")
    if before is None or before.model.recipe.name != now.model.recipe.name:
        return None
    return rescaling(now.rule.value, now.held_out.outcome, before.held_out.risk, now.held_out.risk)


def _prevalence() -> float | None:
    work = workspace().work
    return work.chosen.held_out.prevalence if work.chosen else work.stated_prevalence


def _recalibrated_to() -> str:
    chosen = workspace().work.chosen
    return chosen.adjustment.recalibrated_to if chosen and chosen.adjustment else ""
