"""The work that was kept, to carry on with or to delete."""

from collections.abc import Callable

import streamlit as st

from gravida.storage.autosave import kept
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.text import plain

MOST_SHOWN = 3


def show_kept_work(carry_on: Callable[[kept.Kept], None]) -> None:
    if not (works := kept.listing()):
        return
    st.header("Your work", anchor=False)
    st.caption("It is kept on this computer as you go, without identifiers, until you delete it.")
    for work in works[:MOST_SHOWN]:
        _show(work, carry_on)
    if earlier := works[MOST_SHOWN:]:
        with st.expander(f"Earlier work ({len(earlier)})", key="earlier-work"):
            for work in earlier:
                _show(work, carry_on)


def is_in_hand(work: kept.Kept) -> bool:
    autosave = workspace().work.autosave
    return bool(autosave and autosave.name == work.name)


def _show(work: kept.Kept, carry_on: Callable[[kept.Kept], None]) -> None:
    about, actions = st.container(border=True).columns([5, 2], vertical_alignment="center")
    when = f"{work.used:%d %B %Y at %H:%M}".lstrip("0")
    about.markdown(f"{_describe(work.summary)} :gray[Last used on {when}.]")
    with actions.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        if work.summary and st.button("Carry on", key=f"carry-on-{work.name}"):
            carry_on(work)
        with st.popover("Delete", key=f"deleting-{work.name}"):
            st.button("Delete it for good", key=f"delete-{work.name}", on_click=_delete, args=(work,))


def _describe(summary: kept.Summary | None) -> str:
    if summary is None:
        return "This work is damaged, or was kept by a newer Gravida."
    fitted = {0: "no model fitted", 1: "1 model fitted"}.get(
        summary.models, f"{summary.models} models fitted"
    )
    state = f"{plain(summary.outcome)}, with {'a fit begun' if summary.is_fitting else fitted}"
    return f"**{plain(summary.file)}**  \n{state if summary.outcome else 'No outcome is chosen yet'}."


def _delete(work: kept.Kept) -> None:
    if is_in_hand(work):
        workspace().put_away()
    kept.delete(work.name)
