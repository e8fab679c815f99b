"""The unit's model, in the Library. Everyone sees which is in use, and a lead changes it."""

from collections.abc import Callable

import streamlit as st

from gravida.storage import library, publications
from gravida.storage.publications import Publication
from gravida_dashboard.context import context
from gravida_dashboard.state import unit_model
from gravida_dashboard.widgets.clinic.local_model import open_entry
from gravida_dashboard.widgets.progress import show_job
from gravida_dashboard.widgets.text import plain

PUBLISHING = "publishing"


def show_unit_model() -> None:
    register, is_lead = publications.register(), context().is_lead
    st.header("The unit's model", anchor=False)
    if in_use := register.in_use:
        actions = _row(in_use, "In use")
        if is_lead:
            with actions.popover("Withdraw", key=f"withdrawing-{in_use.version}"):
                st.markdown("Assess and Clinic list will stop using it at once, for everyone.")
                _button("Withdraw it", publications.withdraw, in_use)
        show_job(unit_model.opening())
    else:
        how = "Choose **Publish** beside a saved analysis." if is_lead else "A lead can publish one."
        st.markdown(f"The unit has no model of its own in use. {how}")
    if is_lead and (earlier := [one for one in reversed(register.publications) if one != in_use]):
        with st.expander(f"Other versions ({len(earlier)})", key="other-versions"):
            for publication in earlier:
                with _row(publication):
                    _button(f"Go back to version {publication.version}", publications.go_back_to, publication)
                    with st.popover("Delete", key=f"deleting-version-{publication.version}"):
                        _button("Delete it for good", publications.delete, publication)


def offer_publishing(entry: library.Entry) -> None:
    if not (context().is_lead and entry.contents):
        return
    with st.popover("Publish", key=f"publishing-{entry.name}-{publications.register().last_version}"):
        st.markdown("Everyone's Assess and Clinic list will use this model and its threshold at once.")
        if entry.contents.simulated:
            st.warning("It is of simulated women, so its risks must not guide care.")
        if st.button("Publish it to the unit", key=f"publish-{entry.name}", type="primary"):
            st.session_state[PUBLISHING] = entry


def publish_if_asked(entry: library.Entry) -> None:
    """Once it has been opened, and so checked."""
    if st.session_state.get(PUBLISHING) == entry and (saved := open_entry(entry)):
        del st.session_state[PUBLISHING]
        publications.publish(entry.name, saved.model(accept_change=True))
        st.rerun()


def _row(publication: Publication, state: str = "") -> st.delta_generator.DeltaGenerator:
    about, actions = st.container(border=True).columns([5, 3], vertical_alignment="center")
    badges = [f":green-badge[{state}]"] if state else []
    badges += [":orange-badge[Simulated data: not for care]"] if publication.simulated else []
    about.markdown(
        f"**Version {publication.version}: {plain(publication.name)}** {' '.join(badges)}  \n"
        f"{plain(publication.outcome)}. Published by {plain(publication.by)} on {publication.on}."
    )
    return actions.container(horizontal=True, horizontal_alignment="right", gap="xsmall")


def _button(label: str, change: Callable[[int], None], publication: Publication) -> None:
    st.button(
        label,
        key=f"{change.__name__}-version-{publication.version}",
        on_click=change,
        args=(publication.version,),
    )
