"""What is the plan for this woman, and what are her risks?"""

from functools import partial

import streamlit as st

from gravida.assessment.uncertainty import Jackknife, jackknife
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.context import context
from gravida_dashboard.state.jobs import Job
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.clinic.invented_women import offer_invented_women
from gravida_dashboard.widgets.clinic.local_model import (
    choose_local_model,
    policy_models,
    ready_model,
    units_model,
)
from gravida_dashboard.widgets.clinic.policy_form import offer_policy, policy_in_force
from gravida_dashboard.widgets.clinic.visit_form import LocalModel, decisions, show_visit
from gravida_dashboard.widgets.progress import redraw_when_done
from gravida_dashboard.widgets.unit.versions import show_versions


def show() -> None:
    decided = decisions()
    # Whatever comes and goes has a container, so that the form keeps its place, and with it the cursor.
    with st.container(gap="xsmall"):
        bar, notices = st.container(horizontal=True, vertical_alignment="center"), st.container(key="notices")
        with notices:
            policy, units = policy_in_force(), units_model()
        with bar:
            st.title("Assess", anchor=False)
            show_versions(policy, units)
            choice = choose_local_model()
            offer_policy(policy)
        with bar if context().may_use_real_data else notices:
            offer_invented_women(folded=context().may_use_real_data)
        with notices:
            models = [*policy_models(policy, choice), *filter(None, [ready_model(choice)])]
        jobs = [_refits(place, validated) for place, validated in enumerate(models)]
        local = [LocalModel(validated, job.result, None) for validated, job in zip(models, jobs, strict=True)]
        if units:
            jobs.append(units.refits)
            local.insert(0, LocalModel(units.validated, units.refits.result, units.publication.version))
        awaited = next((job for job in jobs if job.awaited and job.result is None), None)
        show_visit(policy, local, decided)
    if awaited:
        redraw_when_done(awaited)


def _refits(place: int, validated: ValidatedModel) -> Job[Jackknife]:
    """Those behind her interval, made while the form is being filled in."""
    space, model = workspace(), (validated.unadjusted or validated).model
    name = f"refits-{place}" if place else "refits"
    return space.job(name, model) or space.start(
        name, model, "Working out the interval", partial(jackknife, model)
    )
