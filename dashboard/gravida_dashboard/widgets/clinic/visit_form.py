"""The form and its result, side by side. The browser sends what is typed, and shows what Python wrote."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from threading import Lock
from typing import Any, NamedTuple

import streamlit as st

from gravida.assessment.uncertainty import Jackknife
from gravida.assessment.visit import assess_locally, assess_visit
from gravida.clinical.policy import Policy
from gravida.errors import InputError
from gravida.matching.cell_memory import CellMemory
from gravida.reporting.clinic.form_layout import form_fields
from gravida.reporting.clinic.form_reading import FilledForm, in_same_units, read_form
from gravida.reporting.clinic.visit_pages import render_form, visit_pages
from gravida.reporting.clinic.visit_wording import visit_words
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.assets import asset
from gravida_dashboard.navigation import go_to
from gravida_dashboard.state import unit
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.clinic.policy_form import adopt, may_choose

KEY = "visit"
VISIT = st.components.v2.component(
    "visit",
    html=asset("templates/visit_frame.html"),
    css=asset("styles/visit.css") + asset("styles/visit_screen.css"),
    js=asset("scripts/visit.js"),
    isolate_styles=False,
)
# Side by side, results would all come late, and spend more time passing the interpreter's lock than using it.
_ONE_AT_A_TIME = Lock()


class LocalModel(NamedTuple):
    validated: ValidatedModel
    refits: Jackknife | None
    version: int | None
    """Where it is the unit's published one."""


@st.fragment
def show_visit(policy: Policy, models: Sequence[LocalModel], decided: object) -> None:
    """A fragment, so that a keystroke redraws nothing else. `decided` is from `decisions`."""
    space, form = workspace(), workspace().form
    if decisions() != decided:
        st.rerun()
    action = _receive(policy)
    cohorts = tuple(model.validated.model.cohort for model in models)
    fields, markup = space.keep(
        "form", (cohorts, policy), lambda: (found := form_fields(cohorts, policy.units), render_form(found))
    )
    # A model of her own may have to be trained first, and nobody else should wait for that.
    turn = _ONE_AT_A_TIME if all(model.version for model in models) else nullcontext()
    with turn, space.keep("cells", None, CellMemory).in_use():
        filled = read_form(form.answers, fields, policy, cohorts, form.typing)
        table = filled.table if models else None
        local = [assess_locally(m.validated, table, m.refits, m.version) for m in models if table]
        words = visit_words(assess_visit(filled.woman, policy), local, bool(form.invented))
        pages = visit_pages(words, not form.answers, may_choose(), form.typing)
    if action == "network":
        _place_on_network(filled)
    elif action:
        adopt(action, policy)
        st.rerun()
    data: dict[str, Any] = {
        **{name: getattr(form, name) for name in ("answers", "edition", "edits", "typing")},
        "form": markup,
        "hidden": filled.hidden,
        "faults": filled.faults,
        **pages,
    }
    VISIT(key=KEY, data=data, on_sent_change=lambda: None)


def decisions() -> object:
    """What a lead, or another tab, may have changed since this page was last drawn whole."""
    found: list[object] = []
    for read in (unit.current_policy, unit.publication):
        with suppress(InputError):
            found.append(read())
    return found


def _receive(policy: Policy) -> str:
    """Takes in what the browser sent, and gives the name of the button that was pressed, if any."""
    space, form, sent = workspace(), workspace().form, (widget_value(KEY) or {}).get("sent")
    before, action = form.answers, sent["action"] if sent and form.receive(sent) else ""
    if form.typed_under and (kept := in_same_units(form.answers, form.typed_under, policy)) != form.answers:
        form.fill(kept)
    form.typed_under = policy
    if form.answers != before:
        space.woman_to_place = None
    return action


def _place_on_network(filled: FilledForm) -> None:
    space = workspace()
    space.woman_to_place = filled.table
    if not (space.work.history or space.reading or space.unread or space.opening):
        space.load_example("us-births")
    go_to("network")
