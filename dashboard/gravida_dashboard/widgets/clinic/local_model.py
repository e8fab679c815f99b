"""Choosing a local model for the clinic: one that is in hand, or a saved one."""

import streamlit as st

from gravida.clinical.policy import Policy
from gravida.clinical.published.us_births import BIRTHS
from gravida.storage import library
from gravida.storage.saved.files import SavedAnalysis, open_analysis
from gravida.validation.analysis import ValidatedModel
from gravida.wording import quoted
from gravida_dashboard.context import context
from gravida_dashboard.state import unit, unit_model
from gravida_dashboard.state.unit_model import UnitModel
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.progress import redraw_when_done, waiting
from gravida_dashboard.widgets.text import plain

NONE = "No local model"
NONE_AT_HAND = f"{NONE} is fitted or saved"
BEING_FITTED = "A local model is being fitted…"


def choose_local_model() -> ValidatedModel | library.Entry | None:
    """Opens on the model in hand, unless a saved one was chosen.

    A model of simulated women must be asked for. So must one of the US births, which have their own rows.
    """
    space = workspace()
    offered: dict[str, ValidatedModel | library.Entry | None] = {NONE: None}
    default = NONE
    if space.work.analysis and (chosen := space.work.chosen):
        for kind, model in space.work.analysis.models.items():
            cohort, is_chosen = model.model.cohort, kind == chosen.model.recipe.name
            label = _marked(f"{model.model.recipe.label}: {cohort.outcome_title}", cohort.simulated)
            offered[label] = chosen if is_chosen else model
            is_local = not cohort.simulated and cohort.name != BIRTHS
            if is_chosen and (is_local or space.sent_to_clinic is space.work.analysis):
                default = label
    for entry in unit.saved_models().values():
        if entry.contents:
            offered[_marked(f"Saved: {entry.name}", entry.contents.simulated)] = entry
    lacking = NONE_AT_HAND
    if job := next((job for job in (space.fitting, space.reading) if job and job.awaited), None):
        lacking = BEING_FITTED if job is space.fitting else lacking
        redraw_when_done(job)
    if unit.is_shared() and len(offered) == 1:
        return None
    # Beside the unit's model, "no local model" would be untrue.
    shown = {NONE: "No model of your own"} if unit.is_shared() else {}
    shown |= {} if len(offered) > 1 or not context().may_use_real_data else {NONE: lacking}
    label = st.selectbox(
        "Local model",
        list(offered),
        index=list(offered).index(space.saved_for_clinic if space.saved_for_clinic in offered else default),
        format_func=lambda label: shown.get(label, label),
        key=f"local-model-{space.edition}-{space.model_edition}-{default}",
        persist_state="session",
        label_visibility="collapsed",
        disabled=len(offered) == 1,
        width=300,
    )
    space.saved_for_clinic = label if isinstance(offered[label], library.Entry) else ""
    return offered[label]


def units_model() -> UnitModel | None:
    """While it is being opened, or if it cannot be, the page says so and goes on without it."""
    with waiting():
        if unit.is_shared() and (job := unit_model.opening()):
            return job.outcome()
    return None


def policy_models(policy: Policy, chosen: object) -> list[ValidatedModel]:
    """The saved models that the unit gives every woman, apart from one that she has `chosen` herself."""
    saved, models = unit.saved_models() if policy.local_models else {}, []
    for name in policy.local_models:
        if name not in saved:
            st.warning(f"The policy's local model {plain(quoted(name))} is no longer in the Library.")
        elif saved[name] != chosen and (opened := open_entry(saved[name], f"policy-{name}")):
            models.append(opened.model(accept_change=True))
    return models


def ready_model(choice: ValidatedModel | library.Entry | None) -> ValidatedModel | None:
    space = workspace()
    if isinstance(choice, library.Entry):
        saved = open_entry(choice)
        return saved.model(accept_change=True) if saved else None
    if choice is None or (chosen := space.work.chosen) is None:
        return None
    return chosen if choice is chosen else space.keep("alike", (choice, chosen), lambda: choice.like(chosen))


def open_entry(entry: library.Entry, job: str = "opening") -> SavedAnalysis | None:
    """Opens in the background. One that has changed is withheld until the user has accepted that."""
    path = library.path_of(entry.name)
    saved = None
    with waiting():
        saved = workspace().wait_for(job, entry, "Opening the analysis", lambda _: open_analysis(path))
    if saved and saved.changed:
        accepted = st.checkbox("I accept this change", key=f"accept-{entry}", persist_state="session")
        st.warning(plain(saved.change_message))
        return saved if accepted else None
    return saved


def _marked(label: str, simulated: bool) -> str:
    return f"SIMULATED. {label}" if simulated else label
